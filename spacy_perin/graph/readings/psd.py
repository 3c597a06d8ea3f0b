"""Prague semantic dependencies: PTG reduced to words, with Penn Treebank tags."""

from typing import TYPE_CHECKING

from .ptg import Ptg

if TYPE_CHECKING:
    from .._view import NodeView


class Psd(Ptg):
    def is_verb(self, node: NodeView) -> bool:
        return str(node.properties.get("pos")).startswith("V")
