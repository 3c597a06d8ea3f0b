"""A tally of what reading and writing could not keep."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..graph import Graph

_tallies: ContextVar[tuple[Counter[str], ...]] = ContextVar("losses", default=())
# These describe the file that held a graph, and not the graph.
STAMP_FIELDS = ("version", "time")


@contextmanager
def losses() -> Iterator[Counter[str]]:
    """Count, by kind, what the readers and writers that run inside the block leave out."""
    tally: Counter[str] = Counter()
    token = _tallies.set((*_tallies.get(), tally))
    try:
        yield tally
    finally:
        _tallies.reset(token)


def lose(kind: str, count: int = 1) -> None:
    """Note a loss. `kind` is a plural noun phrase, such as "anchors"."""
    if count:
        for tally in _tallies.get():
            tally[kind] += count


def lose_all(graph: Graph, *kinds: str) -> None:
    """Note the loss of every part of the graph that is of one of these kinds."""
    nodes, edges = graph.nodes, graph.edges
    counts = {
        "input texts": bool(graph.input),
        "graph fields": sum(key not in STAMP_FIELDS for key in graph.extra),
        "node labels": sum(node.label is not None for node in nodes),
        "node properties": sum(len(node.property_items()) for node in nodes),
        "node fields": sum(len(node.extra) for node in nodes),
        "anchors": sum(len(node.anchors) for node in nodes),
        "edge attributes": sum(len(edge.attribute_items()) for edge in edges),
        "edge fields": sum(key != "id" for edge in edges for key in edge.extra),
        "normal labels": sum(edge.normal is not None for edge in edges),
    }
    for kind in kinds:
        lose(kind, counts[kind])
