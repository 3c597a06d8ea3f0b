"""A gold graph in the shape that the network learns: nodes anchored to tokens."""

import json
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.text import Tokens, tokenize

NONE = ""
"""Stands for the absent label of a node or an edge."""


class AlignedNode(NamedTuple):
    """`texts` are the values that rules rewrite; `features` is the JSON of the other properties."""

    anchor: tuple[int, ...]
    label: str
    texts: tuple[tuple[str, str], ...] = ()
    features: str = "{}"
    is_property: bool = False
    is_top: bool = False


class AlignedEdge(NamedTuple):
    source: int
    target: int
    label: str
    attributes: str = "{}"


@dataclass(slots=True)
class Aligned:
    tokens: Tokens
    nodes: list[AlignedNode]
    edges: list[AlignedEdge]

    def anchor_matrix(self) -> NDArray[np.bool_]:
        """Shape (nodes, tokens)."""
        matrix = np.zeros((len(self.nodes), len(self.tokens)), dtype=bool)
        for row, node in zip(matrix, self.nodes, strict=True):
            row[list(node.anchor)] = True
        return matrix


def align(graph: Graph, framework: Framework, *, property_nodes: bool) -> Aligned:
    """Anchor each node to every token that it overlaps.

    With `property_nodes`, `name=value` becomes a node labelled `value` under an edge labelled
    `name`; `assembly` folds it back. Only the first top is kept, and no self-loop.
    """
    graph = framework.preprocess(graph)
    tokens = tokenize(graph.input or "")
    position = {node.id: i for i, node in enumerate(graph.nodes)}
    edges = [
        AlignedEdge(position[e.source], position[e.target], e.label or NONE, _json(e.attributes))
        for e in graph.edges
        if e.source != e.target
    ]
    nodes: list[AlignedNode] = []
    values: list[AlignedNode] = []
    for i, node in enumerate(graph.nodes):
        anchor = _overlapping(tokens, node.anchors)
        features, texts = dict(node.properties), []
        for name in sorted(features):
            if property_nodes:
                edges.append(AlignedEdge(i, len(graph.nodes) + len(values), name))
                values.append(AlignedNode(anchor, str(features.pop(name)), is_property=True))
            elif name in framework.text_properties:
                texts.append((name, str(features.pop(name))))
        is_top = node.id in graph.tops[:1]
        label = node.label or NONE
        nodes.append(AlignedNode(anchor, label, tuple(texts), _json(features), False, is_top))
    return _in_canonical_order(tokens, nodes + values, edges)


def _json(mapping: dict[str, Any]) -> str:
    return json.dumps(mapping, sort_keys=True) if mapping else "{}"


def _overlapping(tokens: Tokens, anchors: list[tuple[int, int]]) -> tuple[int, ...]:
    indices: set[int] = set()
    for start, end in anchors:
        indices.update(range(bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)))
    return tuple(sorted(indices))


def _in_canonical_order(
    tokens: Tokens, nodes: list[AlignedNode], edges: list[AlignedEdge]
) -> Aligned:
    """Sort the nodes, so that not even an exact tie in matching depends on the file's order."""
    neighbours: list[list[tuple[bool, str, str, AlignedNode]]] = [[] for _ in nodes]
    for source, target, label, attributes in edges:
        neighbours[source].append((True, label, attributes, nodes[target]))
        neighbours[target].append((False, label, attributes, nodes[source]))
    order = sorted(range(len(nodes)), key=lambda i: (nodes[i], sorted(neighbours[i])))
    new = {old: i for i, old in enumerate(order)}
    edges = sorted(AlignedEdge(new[e.source], new[e.target], *e[2:]) for e in edges)
    return Aligned(tokens, [nodes[i] for i in order], edges)
