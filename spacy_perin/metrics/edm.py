"""Elementary Dependency Match (Dridan and Oepen 2011), which knows a node by its character span."""

from collections.abc import Iterator

from ..graph import Graph, Node
from ._places import Statement, placed
from .matching import Facts

COMPONENTS = ("tops", "names", "arguments", "properties", "constants")


def tuples(graph: Graph) -> Facts:
    return placed(graph, _statements(graph), _span)


def _span(node: Node) -> tuple[int, int] | None:
    if not node.anchors:
        return None
    return min(start for start, _ in node.anchors), max(end for _, end in node.anchors)


def _statements(graph: Graph) -> Iterator[Statement]:
    for top in graph.tops:
        yield "tops", (top,), ()
    for node in graph.nodes:
        if node.label is not None:
            yield "names", (node.id,), (node.label.lower(),)
        for name, value in node.property_items():
            component = "constants" if name.lower() == "carg" else "properties"
            yield component, (node.id,), (name.lower(), str(value).lower())
    for edge in graph.edges:
        yield "arguments", (edge.source, edge.target), (edge.label and edge.label.lower(),)
