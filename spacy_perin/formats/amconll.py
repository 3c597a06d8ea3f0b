"""DM, PAS and PSD graphs as AM dependency trees. `spacy_perin.am` has the trees themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from ..am import Report, format_tree, to_graph
from ..am.conll import decode_tree, scan_blocks
from ..graph import Graph
from ._entries import Block, Entry, graphs_in, new_graph
from ._input import Source
from ._losses import lose, lose_all

__all__ = ["dump", "load", "scan"]


def load(source: Source) -> Iterator[Graph]:
    """The graph that each tree evaluates to."""
    return graphs_in(scan(source))


def scan(source: Source) -> Iterator[Entry]:
    return (block.decode(_decode, str(at)) for at, block in enumerate(scan_blocks(source)))


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    """Write the tree of each graph. A graph that has none is counted among the losses."""
    for graph in graphs:
        report = Report()
        if tree := report.attempt(graph):
            file.write(format_tree(tree))
            lose_all(graph, "graph fields", "node fields", "edge attributes", "edge fields")
            names = (name for node in graph.nodes for name in node.properties)
            lose("node properties", sum(name not in ("pos", "frame") for name in names))
            lose("placements of a conjunction's own edges", len(report.lossy))
        for reason in report.failures:
            lose(f"graphs without a tree ({reason})")


def _decode(block: Block, fallback_id: str) -> Graph:
    graph = to_graph(decode_tree(block))
    stamped = new_graph(graph.id or fallback_id, graph.input, graph.framework, 0)
    return replace(stamped, nodes=graph.nodes, edges=graph.edges, tops=graph.tops)
