"""Enju's predicate-argument structures, whose labels name a word class and a role."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import MODIFIER, NEGATIVE_ADVERBS, NEGATIVE_QUANTIFIERS, Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import Link, NodeView

_ARGUMENTS = ("verb_ARG1", "verb_ARG2", "verb_ARG3", "verb_ARG4")
_MODIFIERS = ("adj_ARG1", "prep_ARG1", "conj_ARG1")
# These would draw an auxiliary, a comma, "which" or "by" into a noun's phrase.
_LOOSE = ("aux_ARG1", "punct_ARG1", "relative_ARG1", "lgs_ARG2")


class Pas(Reading):
    def lemma(self, node: NodeView) -> str:
        label = super().lemma(node)
        return (node.text or label) if label.startswith("-") else label  # -NUMBER-, -DOLLAR-

    def binds(self, link: Link) -> bool:
        return link.role not in _LOOSE

    def frames(self, node: NodeView) -> Iterable[Frame]:
        links = [it for it in node.outgoing if it.role in _ARGUMENTS]
        if roles := [Role(str(it.role).removeprefix("verb_"), it.target, True) for it in links]:
            modals = [it for it in node.parents("aux_ARG2") if it.properties.get("pos") == "MD"]
            others = [it for it in node.parents(*_MODIFIERS) if it.lemma != "not"]
            yield Frame(node, roles + [Role(MODIFIER, it, False) for it in modals + others])

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        word = node.lemma.lower()
        if word in NEGATIVE_ADVERBS:
            yield from node.children("adj_ARG1")
        if word in NEGATIVE_QUANTIFIERS:
            for noun in node.children("det_ARG1") or [node]:
                yield from noun.parents(*_ARGUMENTS)

    def passes_negation_to(self, node: NodeView) -> Iterable[NodeView]:
        return node.children("aux_ARG2", "coord_ARG1", "coord_ARG2")
