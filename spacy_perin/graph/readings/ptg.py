"""Prague tectogrammatical graphs: a dependency tree of content words, with extra edges."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import NEGATIVE_ADVERBS, NEGATIVE_QUANTIFIERS, Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import Link, NodeView

_ACTANTS = ("ACT", "PAT", "ADDR", "ORIG", "EFF", "CPHR", "DPHR")
_REFERENCES = ("coref", "bridging")
_NO_ARGUMENTS = ("#Neg", "#Gen", "#Unsp", "#Oblfm")


class Ptg(Reading):
    modifiers_point_to_heads = False

    def lemma(self, node: NodeView) -> str:
        label = super().lemma(node)
        return (node.text or label) if label.startswith("#") else label  # #PersPron, #Percnt

    def binds(self, link: Link) -> bool:
        return not (_is_reference(link) or link.edge.attributes.get("effective"))

    def is_verb(self, node: NodeView) -> bool:
        return node.properties.get("sempos") == "v"

    def frames(self, node: NodeView) -> Iterable[Frame]:
        if self.is_verb(node):
            yield Frame(node, self._roles(node))

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        word = node.lemma.lower()
        if node.label == "#Neg" or (word in NEGATIVE_ADVERBS and not _is_conjunction(node)):
            yield from (it.source for it in node.incoming if not _is_reference(it))
        elif word in NEGATIVE_QUANTIFIERS:
            for noun in node.parents("RSTR") or [node]:
                yield from (it.source for it in noun.incoming if _functor(it) in _ACTANTS)
        # English graphs may count "not" among the verb's function words.
        if self.is_verb(node) and not NEGATIVE_ADVERBS.isdisjoint(node.text.lower().split()):
            yield node

    def _roles(self, verb: NodeView) -> list[Role]:
        """A conjunction is passed over, since each conjunct has an effective edge of its own."""
        return [
            Role(name, _antecedent(link.target), name in _ACTANTS or "-arg" in (link.role or ""))
            for link in verb.outgoing
            if not _is_reference(link) and link.target.label not in _NO_ARGUMENTS
            if not _is_conjunction(link.target)
            for name in [_functor(link)]
        ]


def _functor(link: Link) -> str:
    return (link.role or "").partition(".")[0].removesuffix("-arg")


def _is_reference(link: Link) -> bool:
    return _functor(link) in _REFERENCES


def _is_conjunction(node: NodeView) -> bool:
    return any(it.edge.attributes.get("member") for it in node.outgoing)


def _antecedent(node: NodeView) -> NodeView:
    """What a relative pronoun or an understood subject stands for, by way of any others."""
    seen = set()
    while node not in seen:
        seen.add(node)
        node = next(iter(node.children("coref.gram")), node)
    return node
