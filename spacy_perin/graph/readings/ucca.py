"""Universal Conceptual Cognitive Annotation: unlabelled units, of which some are scenes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._reading import NEGATIVE_ADVERBS, NEGATIVE_QUANTIFIERS, Frame, Reading, Role

if TYPE_CHECKING:
    from .._view import Link, NodeView

_MAIN_RELATIONS = ("P", "S")
_ROLES = ("A", "D", "T", "G")


class Ucca(Reading):
    modifiers_point_to_heads = False

    def lemma(self, node: NodeView) -> str:
        """UCCA has no labels, so this is the head word as it is written."""
        return node.label or node.view.forest.head_node(node).text

    def binds(self, link: Link) -> bool:
        return link.role != "U" and not link.edge.attributes.get("remote")

    def main_parts(self, node: NodeView) -> list[NodeView]:
        links = [it for it in node.outgoing if self.binds(it)]
        main = [it for role in ("C", *_MAIN_RELATIONS, "H") for it in links if it.role == role]
        return [it.target for it in main + links]

    def frames(self, node: NodeView) -> Iterable[Frame]:
        """A unit with two categories, such as `D` and `T`, takes the first in `_ROLES`."""
        for relation in node.children(*_MAIN_RELATIONS):
            names = {it: name for name in reversed(_ROLES) for it in node.children(name)}
            roles = [
                Role(name, unit, name == "A")
                for unit, name in names.items()
                if unit is not relation and unit.text.lower() not in NEGATIVE_ADVERBS
            ]
            yield Frame(relation, roles)

    def denies(self, node: NodeView) -> Iterable[NodeView]:
        word = node.text.lower()
        scenes = []
        if word in NEGATIVE_ADVERBS or word in NEGATIVE_QUANTIFIERS:
            for unit in (node, *node.parents("C", "E", "Q")):
                scenes += unit.parents("D", "T")
                if word in NEGATIVE_QUANTIFIERS:
                    scenes += unit.parents("A", *_MAIN_RELATIONS)
        return [it for scene in scenes for it in scene.children(*_MAIN_RELATIONS)]
