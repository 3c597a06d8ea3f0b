"""DELPH-IN's bi-lexical dependencies: EDS reduced to words, with its categories in `frame`."""

from typing import TYPE_CHECKING

from .eds import Eds

if TYPE_CHECKING:
    from .._view import NodeView

# SDP 2014 has no frames.
_CATEGORY_OF_TAG = {"VB": "v", "MD": "modal", "JJ": "a", "RB": "a", "IN": "p", "TO": "p"}


class Dm(Eds):
    def category(self, node: NodeView) -> str:
        if node.children("neg"):
            return "neg"
        if frame := str(node.properties.get("frame", "")).partition(":")[0]:
            return "modal" if frame == "v_modal" else frame.partition("_")[0]
        return _CATEGORY_OF_TAG.get(str(node.properties.get("pos"))[:2], "")

    def lemma(self, node: NodeView) -> str:
        return (node.label or node.text).replace("+", " ")

    def main_parts(self, node: NodeView) -> list[NodeView]:
        return []

    def modifiers(self, node: NodeView) -> list[NodeView]:
        return super().modifiers(node) + node.parents("loc", "manner", "subord")
