"""Abstract Meaning Representation, in English and in Chinese."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import NodeView

_SENSE = re.compile(r"-\d{2,3}$")
_CORE = re.compile(r"ARG\d", re.IGNORECASE)
_OPERAND = re.compile(r"op\d+")
_POSSIBILITY = ("possible-01", "possible")


class Amr(Reading):
    def lemma(self, node: NodeView) -> str:
        """A named entity goes by its name."""
        for name in (*node.children("name"), node):
            words = [str(v) for k, v in name.node.property_items() if _OPERAND.fullmatch(k)]
            if words and name.label == "name":
                return " ".join(words)
        return _SENSE.sub("", super().lemma(node))

    def frames(self, node: NodeView) -> Iterable[Frame]:
        if _SENSE.search(node.label or ""):
            roles = [
                Role(link.role, link.target, bool(_CORE.fullmatch(link.role)))
                for link in node.outgoing
                if link.role and link.role != "polarity"
            ]
            yield Frame(node, roles)

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        """Chinese AMR makes a node of the constant."""
        if "-" in (
            node.properties.get("polarity"),
            *(it.label for it in node.children("polarity")),
        ):
            yield node

    def passes_negation_to(self, node: NodeView) -> Iterable[NodeView]:
        if node.label in _POSSIBILITY:
            return node.children("ARG1", "domain")
        if node.label in ("and", "or"):
            return [it.target for it in node.outgoing if _OPERAND.fullmatch(it.role or "")]
        return ()
