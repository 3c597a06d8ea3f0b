"""Changes to a parsed graph that several frameworks make. Its ids are its nodes' positions."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace

from spacy_perin.graph import Edge, Graph, Node

_WORD = re.compile(r"\S+")


def add_node(graph: Graph, node: Node) -> int:
    node.id = len(graph.nodes)
    graph.nodes.append(node)
    return node.id


def without_nodes(graph: Graph, unwanted: Container[int]) -> Graph:
    """The other nodes, numbered anew, with the edges among them."""
    kept = [node for node in graph.nodes if node.id not in unwanted]
    return renumbered(graph, kept)


def renumbered(graph: Graph, nodes: list[Node]) -> Graph:
    """The graph of these nodes, numbered in this order."""
    new = {node.id: i for i, node in enumerate(nodes)}
    return replace(
        graph,
        nodes=[replace(node, id=i) for i, node in enumerate(nodes)],
        edges=[
            replace(edge, source=new[edge.source], target=new[edge.target])
            for edge in graph.edges
            if edge.source in new and edge.target in new
        ],
        tops=[new[top] for top in graph.tops if top in new],
    )


def merged(graph: Graph, into: Mapping[int, int]) -> Graph:
    """Each node in `into` hands its edges to the node that it maps to, and goes."""
    edges: dict[tuple[int, int, str | None], Edge] = {}
    for edge in graph.edges:
        source, target = into.get(edge.source, edge.source), into.get(edge.target, edge.target)
        if source != target:
            moved = replace(edge, source=source, target=target)
            edges.setdefault((source, target, edge.label), moved)
    tops = list(dict.fromkeys(into.get(top, top) for top in graph.tops))
    return without_nodes(replace(graph, edges=list(edges.values()), tops=tops), into)


def anchor_each_word(graph: Graph) -> Graph:
    """Split anchors at white space."""
    for node in graph.nodes:
        words = (_WORD.finditer(graph.input or "", *anchor) for anchor in node.anchors)
        node.anchors = [word.span() for found in words for word in found]
    return graph
