"""Elementary Dependency Structures, in the predicates of the English Resource Grammar."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import MODIFIER, Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import NodeView

_SURFACE = re.compile(r"_(.+?)_([a-z])(?:_(.*))?")
_CATEGORIES = {
    **dict.fromkeys(("loc_nonsp", "temp_loc_x", "unspec_manner", "with_p", "subord"), "p"),
    "implicit_conj": "c",
    "neg": "neg",
}
_NEGATIVE_QUANTIFIERS = ("no", "neither")
_ARGUMENTS = ("ARG", "ARG1", "ARG2", "ARG3", "ARG4")


class Eds(Reading):
    """Modifiers, modals and negations all take what they apply to as their `ARG1`."""

    def category(self, node: NodeView) -> str:
        """The ERG's part of speech, such as `v`, `a` or `p`; or `modal`, `neg` or `prefix`."""
        if match := _SURFACE.fullmatch(node.label or ""):
            if match[1].endswith("-"):
                return "prefix"
            return "modal" if match[3] == "modal" else match[2]
        return _CATEGORIES.get(node.label or "", "")

    def lemma(self, node: NodeView) -> str:
        if constant := node.properties.get("CARG", node.properties.get("carg")):
            return str(constant).replace("+", " ")
        if match := _SURFACE.fullmatch(node.label or ""):
            return match[1].replace("+", " ")
        return super().lemma(node)

    def main_parts(self, node: NodeView) -> list[NodeView]:
        if (node.label or "").startswith("_"):
            return []
        return [it for role in ("BV", *_ARGUMENTS) for it in node.children(role)]

    def frames(self, node: NodeView) -> Iterable[Frame]:
        if self._is_predicate(node):
            links = (it for it in node.outgoing if it.role in _ARGUMENTS)
            roles = [Role(str(it.role), it.target, True) for it in links]
            yield Frame(node, roles + [Role(MODIFIER, it, False) for it in self.modifiers(node)])

    def modifiers(self, node: NodeView) -> list[NodeView]:
        """An adjective with a tense is a clause of its own: "It is clear that ..."."""
        kinds = {it: self.category(it) for it in node.parents("ARG1")}
        return [
            it
            for it, kind in kinds.items()
            if kind == "modal" or (kind in ("a", "p", "x") and "TENSE" not in it.properties)
        ]

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        category, lemma = self.category(node), self.lemma(node)
        if category == "neg" or (category, lemma) == ("a", "never"):
            yield from node.children("ARG1", "neg")
        elif (category, lemma) == ("p", "without"):
            yield from node.children("ARG2")
        elif (category, lemma) == ("c", "nor"):
            yield node
            yield from self._taking(node) if node.parents("BV") else ()
        elif category == "c" and lemma.endswith(("not", "instead of", "rather than")):
            yield from node.children("ARG2")
        elif lemma in _NEGATIVE_QUANTIFIERS or node.label == "no_q":
            yield from (it for noun in node.children("BV") for it in self._taking(noun))

    def passes_negation_to(self, node: NodeView) -> Iterable[NodeView]:
        category = self.category(node)
        if category == "c":
            return node.children(*_ARGUMENTS, "L-INDEX", "R-INDEX", "L-HNDL", "R-HNDL")
        is_open = self._is_adverb(node) and self.lemma(node) not in ("only", "just", "merely")
        if is_open or category in ("modal", "prefix") or node.label == "nominalization":
            return node.children("ARG1")
        return ()

    def _taking(self, noun: NodeView) -> list[NodeView]:
        """The predicates of the clause that a noun is in, without those that modify the noun."""
        return [it for it in noun.parents(*_ARGUMENTS) if not noun.view.forest.holds(noun, it)]

    def _is_predicate(self, node: NodeView) -> bool:
        """Verbs, and the adjectives and prepositions that follow a copula."""
        category = self.category(node)
        if category not in ("a", "p") or not node.outgoing:
            return category == "v"
        if "TENSE" in node.properties:
            return True
        governors = ("v", "modal", "neg") if category == "a" else ("modal", "neg")
        governed = node.is_top or any(self.category(it) in governors for it in node.parents())
        return governed and not self._is_adverb(node)

    def _is_adverb(self, node: NodeView) -> bool:
        scope = (self.category(it) for it in node.children("ARG1") if not it.parents("BV"))
        return (
            self.category(node) == "a"
            and "TENSE" not in node.properties
            and any(it in ("v", "a", "c", "x", "modal", "neg", "prefix") for it in scope)
        )
