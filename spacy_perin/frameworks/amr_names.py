"""Named entities in a parsed AMR, whose ids are its nodes' positions."""

import re

from spacy_perin.frameworks.editing import add_node, follow, merged
from spacy_perin.graph import Edge, Graph, Node

NAME = "name"
_PART = re.compile(r"op(\d+)")
_REACH = 1000
"""How many characters from its node a name is sought, so that time is linear in a long text."""


def complete_names(graph: Graph) -> Graph:
    """A name belongs to an entity, which has all the other edges, and is spelled as in the text.

    The entity is a `thing`, AMR's most general type, if the parser has found none.
    """
    owners: dict[int, Edge] = {}
    for edge in sorted(graph.edges, key=lambda edge: edge.score or 0):
        if edge.label == graph.nodes[edge.target].label == NAME != graph.nodes[edge.source].label:
            owners[edge.target] = edge
    names = [node for node in graph.nodes if node.label == NAME and _parts(node)]
    for name in names:
        if name.id not in owners:
            entity = add_node(graph, Node(label="thing"))
            owners[name.id] = Edge(entity, name.id, NAME)
        _spell(name, graph.input or "")
        follow(graph, graph.nodes[owners[name.id].source], name)

    entities = {name: edge.source for name, edge in owners.items()}
    for edge in graph.edges:
        edge.source = entities.get(edge.source, edge.source)
        if edge is not owners.get(edge.target):
            edge.target = entities.get(edge.target, edge.target)
    graph.edges += owners.values()
    graph.tops = [entities.get(top, top) for top in graph.tops]
    return merged(graph, {i: entities[i] for i in entities.keys() - {name.id for name in names}})


def _parts(name: Node) -> list[str]:
    """The keys of a name's words, in their order."""
    return sorted(filter(_PART.fullmatch, name.properties), key=lambda key: int(key[2:]))


def _spell(name: Node, text: str) -> None:
    """Number the words from 1. Those in lower case, as MRP files have them, get the text's case."""
    words = [str(name.properties.pop(key)) for key in _parts(name)]
    near = name.anchors[0][0] if name.anchors else 0
    if whole := _find(words, text, near):
        places = [whole.span(i + 1) for i in range(len(words))]
    else:
        places = [found.span() if (found := _find([w], text, near)) else (0, 0) for w in words]
    for i, (word, (start, end)) in enumerate(zip(words, places, strict=True), 1):
        name.properties[f"op{i}"] = text[start:end] if end and word.islower() else word
    name.anchors = sorted({place for place in places if place[1]}) or name.anchors


def _find(words: list[str], text: str, near: int) -> re.Match[str] | None:
    """The nearest place where these words stand in a row, in any case."""
    row = r"\W*".join(f"({re.escape(word)})" for word in words)
    pattern = re.compile(rf"(?<!\w){row}(?!\w)", re.IGNORECASE)
    found = pattern.finditer(text, max(near - _REACH, 0), near + _REACH)
    return min(found, key=lambda match: abs(match.start() - near), default=None)
