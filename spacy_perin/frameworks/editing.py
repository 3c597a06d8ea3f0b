"""Changes, in place, that several frameworks make to a parsed graph.

Its ids are its nodes' positions.
"""

import re
from collections.abc import Container, Mapping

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
    graph.nodes, graph.tops = nodes, [new[top] for top in graph.tops if top in new]
    graph.edges = [edge for edge in graph.edges if edge.source in new and edge.target in new]
    for node in nodes:
        node.id = new[node.id]
    for edge in graph.edges:
        edge.source, edge.target = new[edge.source], new[edge.target]
    return graph


def merged(graph: Graph, into: Mapping[int, int]) -> Graph:
    """Each node in `into` hands its edges to the node that it maps to, and goes."""
    edges: dict[tuple[int, int, str | None], Edge] = {}
    for edge in graph.edges:
        edge.source = into.get(edge.source, edge.source)
        edge.target = into.get(edge.target, edge.target)
        if edge.source != edge.target:
            edges.setdefault((edge.source, edge.target, edge.label), edge)
    graph.edges = list(edges.values())
    graph.tops = list(dict.fromkeys(into.get(top, top) for top in graph.tops))
    return without_nodes(graph, into)


def follow(graph: Graph, node: Node, leader: Node) -> None:
    """Give a node the anchors of another, unless its own words begin as its label does.

    An artificial anchor is arbitrary for a concept that no word spells.
    """
    stem, text = (node.label or "")[:3].lower(), graph.input or ""
    if not any(text[start:end].lower().startswith(stem) for start, end in node.anchors):
        node.anchors = list(leader.anchors)


def anchor_each_word(graph: Graph) -> Graph:
    """Split anchors at white space."""
    for node in graph.nodes:
        words = (_WORD.finditer(graph.input or "", *anchor) for anchor in node.anchors)
        node.anchors = [word.span() for found in words for word in found]
    return graph
