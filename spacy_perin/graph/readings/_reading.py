"""The questions that every framework answers, each about one node and its neighbours."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .._view import Link, NodeView

MODIFIER = "MOD"

# For frameworks in which a negation is a word like any other: English, German, French, Czech.
NEGATIVE_ADVERBS = frozenset(
    {"not", "n't", "n\u2019t", "nt", "never", "cannot", "no longer", "neither", "nor"}
    | {"nicht", "nie", "niemals", "ne", "n'", "n\u2019", "pas", "jamais", "nikdy"}
)
NEGATIVE_QUANTIFIERS = frozenset(
    {"no", "neither", "none", "nobody", "no one", "nothing", "nichts", "niemand", "aucun", "aucune"}
    | {f"kein{ending}" for ending in ("", "e", "em", "en", "er", "es")}
)


class Role(NamedTuple):
    name: str
    node: NodeView
    core: bool


class Frame(NamedTuple):
    """The node that names an event or state, and the roles around it."""

    node: NodeView
    roles: list[Role]


class Reading:
    """The answers for a graph of which nothing is known.

    Attributes:
        modifiers_point_to_heads: Whether a phrase takes in the nodes that point to its head.
    """

    modifiers_point_to_heads = True

    def lemma(self, node: NodeView) -> str:
        return node.label or node.text

    def binds(self, link: Link) -> bool:
        """Whether the link makes one of its ends part of the other's phrase."""
        return True

    def main_parts(self, node: NodeView) -> list[NodeView]:
        """For a node that stands for a whole phrase, the candidates for its head, best first."""
        return []

    def frames(self, node: NodeView) -> Iterable[Frame]:
        """The events or states that the node introduces."""
        return ()

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        """What is negated on account of the node."""
        return ()

    def passes_negation_to(self, node: NodeView) -> Iterable[NodeView]:
        """What is negated if the node is: the verb below a modal, say."""
        return ()
