"""Predicates and their arguments, in one shape for every framework."""

from dataclasses import dataclass

from ..errors import GraphError
from ._phrases import Phrase
from ._view import GraphView
from .readings import READINGS, Frame


@dataclass(frozen=True, slots=True, repr=False)
class Argument(Phrase):
    """A whole phrase in a role.

    Attributes:
        role: The framework's own name for it; `MOD` for a modifier that has none.
        core: Whether it is a participant, as opposed to a time, place, manner and so on.
    """

    role: str
    core: bool

    def __repr__(self) -> str:
        return f"<Argument {self.role}: {self.text!r}>"


@dataclass(frozen=True, slots=True, repr=False)
class Predicate(Phrase):
    """An event or state. Its `text` and `span` are the words that name it.

    Attributes:
        arguments: The core arguments, then the others.
    """

    negated: bool
    arguments: tuple[Argument, ...]

    @property
    def lemma(self) -> str:
        return self.node.lemma

    def get(self, *roles: str) -> Argument | None:
        """The first argument in any of these roles."""
        return next((it for it in self.arguments if it.role in roles), None)

    def __str__(self) -> str:
        arguments = ", ".join(f"{it.role}: {it.text}" for it in self.arguments)
        return f"{'not ' * self.negated}{self.lemma}({arguments})"

    def __repr__(self) -> str:
        return f"<Predicate {self}>"


def find_predicates(view: GraphView) -> list[Predicate]:
    graph = view.graph
    if len(view) and graph.framework not in READINGS:
        raise GraphError(
            f"cannot find the predicates of graph {graph.id!r}, whose framework is "
            f"{graph.framework!r}; set it to one of {', '.join(READINGS)}"
        )
    found = [_predicate(view, frame) for node in view for frame in view.reading.frames(node)]
    return sorted(found, key=_place)


def _predicate(view: GraphView, frame: Frame) -> Predicate:
    node, forest = frame.node, view.forest
    arguments = (
        Argument(target, forest.phrase(target, node).range, role, core)
        for role, target, core in dict.fromkeys(frame.roles)
    )
    ordered = sorted(arguments, key=_rank)
    return Predicate(node, forest.words(node).range, node.negated, tuple(ordered))


def _place(phrase: Phrase) -> tuple[bool, tuple[int, ...]]:
    return phrase.range is None, phrase.range or ()


def _rank(argument: Argument) -> tuple[object, ...]:
    return not argument.core, argument.role if argument.core else "", _place(argument)
