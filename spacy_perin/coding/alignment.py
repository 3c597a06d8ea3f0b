"""A gold graph in the shape that the network learns: nodes anchored to tokens."""

import json
import re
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

PROPERTY = ":"
"""Starts the label of an edge to a property's value."""

SHORT_START, SHORT_END = "characters of the first token", "characters off the last token"
"""The features of a node whose anchor starts or ends inside a token."""

_SENSE = re.compile(r"f\d+(?:_\w+)?$")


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
    """`kind` is the graph's framework and flavor; `frames` pairs labels with their frames."""

    tokens: Tokens
    nodes: list[AlignedNode]
    edges: list[AlignedEdge]
    kind: tuple[str | None, int | None]
    frames: list[tuple[str, str]]

    def anchor_matrix(self) -> NDArray[np.bool_]:
        """Shape (nodes, tokens)."""
        matrix = np.zeros((len(self.nodes), len(self.tokens)), dtype=bool)
        for row, node in zip(matrix, self.nodes, strict=True):
            row[list(node.anchor)] = True
        return matrix


def align(graph: Graph, framework: Framework, *, property_nodes: bool) -> Aligned:
    """Anchor each node to every token that it overlaps.

    Where properties are nodes, `name=value` becomes a node labelled `value` under an edge
    labelled `:name`; `assembly` folds it back. No self-loop is kept.

    property_nodes: whether they are, in a framework that leaves it open.
    """
    graph = framework.preprocess(graph)
    tokens = tokenize(graph.input or "")
    if framework.properties is not None:
        property_nodes = framework.properties == "nodes"
    tops = graph.tops if framework.many_tops else graph.tops[:1]
    position = {node.id: i for i, node in enumerate(graph.nodes)}
    edges = [
        AlignedEdge(position[e.source], position[e.target], e.label or NONE, _json(e.attributes))
        for e in graph.edges
        if e.source != e.target
    ]
    nodes: list[AlignedNode] = []
    values: list[AlignedNode] = []
    frames = []
    for i, node in enumerate(graph.nodes):
        anchor = () if framework.anchoring == "artificial" else _overlapping(tokens, node.anchors)
        label = node.label or NONE
        features, texts = dict(node.properties), []
        for name in sorted(features):
            if property_nodes:
                edges.append(AlignedEdge(i, len(graph.nodes) + len(values), PROPERTY + name))
                values.append(AlignedNode(anchor, str(features.pop(name)), is_property=True))
            elif name in framework.text_properties:
                texts.append((name, str(features.pop(name))))
            elif name == framework.sense_property:
                frames.append((label, str(features[name])))
                features[name] = sense_of(str(features[name]))
        if framework.splits_tokens and anchor:
            features |= _short_ends(tokens, anchor, node.anchors)
        is_top = node.id in tops
        nodes.append(AlignedNode(anchor, label, tuple(texts), _json(features), False, is_top))
    nodes, edges = _in_canonical_order(nodes + values, edges)
    return Aligned(tokens, nodes, edges, (graph.framework, graph.flavor), frames)


def sense_of(frame: str) -> str:
    """The part of a frame's name that means the same for every label.

    >>> sense_of("v#v-w3471f12")
    'f12'
    """
    match = _SENSE.search(frame)
    return match[0] if match else frame


def _short_ends(
    tokens: Tokens, anchor: tuple[int, ...], ranges: list[tuple[int, int]]
) -> dict[str, int]:
    """Both count from a token's end, where clitics are."""
    start, end = min(ranges)[0], max(end for _, end in ranges)
    features = {}
    if start > tokens.starts[anchor[0]]:
        features[SHORT_START] = tokens.ends[anchor[0]] - start
    if end < tokens.ends[anchor[-1]]:
        features[SHORT_END] = tokens.ends[anchor[-1]] - end
    return features


def _json(mapping: dict[str, Any]) -> str:
    return json.dumps(mapping, sort_keys=True) if mapping else "{}"


def _overlapping(tokens: Tokens, anchors: list[tuple[int, int]]) -> tuple[int, ...]:
    indices: set[int] = set()
    for start, end in anchors:
        indices.update(range(bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)))
    return tuple(sorted(indices))


def _in_canonical_order(
    nodes: list[AlignedNode], edges: list[AlignedEdge]
) -> tuple[list[AlignedNode], list[AlignedEdge]]:
    """Sort the nodes, so that not even an exact tie in matching depends on the file's order."""
    neighbours: list[list[tuple[bool, str, str, AlignedNode]]] = [[] for _ in nodes]
    for source, target, label, attributes in edges:
        neighbours[source].append((True, label, attributes, nodes[target]))
        neighbours[target].append((False, label, attributes, nodes[source]))
    order = sorted(range(len(nodes)), key=lambda i: (nodes[i], sorted(neighbours[i])))
    new = {old: i for i, old in enumerate(order)}
    edges = sorted(AlignedEdge(new[e.source], new[e.target], *e[2:]) for e in edges)
    return [nodes[i] for i in order], edges
