"""Labelled F1 of SemEval 2015 Task 18 (Oepen et al. 2015), where a top counts as a dependency."""

from collections.abc import Hashable
from itertools import accumulate

from ..graph import Graph, Node
from ._places import Statement, placed
from .matching import Facts

COMPONENTS = ("tops", "edges")


def tuples(graph: Graph) -> Facts:
    """A token is known by its offsets, not counting white space, or else by its node's id."""
    text = graph.input or ""
    before = list(accumulate((not character.isspace() for character in text), initial=0))

    def token(node: Node) -> Hashable:
        if not (text and node.anchors):
            return node.id
        ends = [min(max(end, 0), len(text)) for anchor in node.anchors for end in anchor]
        return before[min(ends)], before[max(ends)]

    statements: list[Statement] = [("tops", (top,), ()) for top in graph.tops]
    statements += [("edges", (edge.source, edge.target), (edge.label,)) for edge in graph.edges]
    return placed(graph, dict.fromkeys(statements), token)
