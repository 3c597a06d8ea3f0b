"""Discourse Representation Graphs (Abzianidze et al. 2020). Unlabelled nodes are boxes."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from spacy_perin.frameworks.editing import add_node
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import Candidates, choose_pairs
from spacy_perin.graph import Edge, Graph, Node

_IN = "in"
_ROLE = "role "
_CONSTANT = "constant"
_BOXED = "in the target's box"
_SENSE = re.compile(r"\.[nvar]\.\d+$")
_SURE = 0.9


@frameworks.register("drg")
def drg() -> Framework:
    return Framework(
        name="drg",
        flavor=2,
        anchoring="artificial",
        separators=("", "~", "_"),
        properties="together",
        link=link_by_kind,
        preprocess=roles_to_edges,
        postprocess=edges_to_roles,
    )


def roles_to_edges(graph: Graph) -> Graph:
    """A role and its two arguments become one edge, and a constant's quotes a property.

    A role's own `in` edge is kept only if it comes from the box of the second argument.
    """
    firsts, seconds, boxes = defaultdict(list), defaultdict(list), _boxes(graph)
    for edge in graph.edges:
        if edge.label is None:
            firsts[edge.target].append(edge.source)
            seconds[edge.source].append(edge.target)
    roles = {node.id: node.label for node in graph.nodes if (node.label or "")[:1].isupper()}
    edges = [edge for edge in graph.edges if edge.label is not None]
    for role, label in roles.items():
        for source, target in zip(firsts[role], seconds[role], strict=False):
            boxed = bool(boxes[role]) and boxes[role] == boxes[target]
            edges.append(Edge(source, target, f"{_ROLE}{label}", {_BOXED: True} if boxed else {}))
    return replace(
        graph,
        nodes=[_unquoted(node) for node in graph.nodes if node.id not in roles],
        edges=[edge for edge in edges if edge.source not in roles and edge.target not in roles],
    )


def link_by_kind(candidates: Candidates) -> list[Edge]:
    """The top is a box, only boxes have discourse relations, and a box holds each concept.

    Every concept and constant takes part in a role.
    """
    for node in candidates.nodes:  # a concept is a WordNet sense, whatever the flag's head says
        if node.label is not None:
            node.properties = {} if _SENSE.search(node.label) else {_CONSTANT: True}
    is_box = np.array([node.label is None for node in candidates.nodes])
    is_constant = np.array([bool(node.label and node.properties) for node in candidates.nodes])
    is_role = np.char.startswith(candidates.labels, _ROLE)
    holds = (np.array(candidates.labels) == _IN) & ~is_constant[None, :, None]
    allowed = is_role | (is_box[:, None, None] & (holds | is_box[None, :, None]))
    candidates.label_logits = np.where(allowed, candidates.label_logits, -np.inf)
    presence = candidates.presence.copy()
    np.fill_diagonal(presence, 0)
    if is_box.any():
        candidates.tops = [int(np.where(is_box, candidates.top_logits, -np.inf).argmax())]
        _give_boxes(presence, is_box, is_constant)
    _give_roles(presence, np.flatnonzero(~is_box))
    return candidates.edges(choose_pairs(presence, enough=presence.size))


def _give_boxes(
    presence: NDArray[np.float32], is_box: NDArray[np.bool_], is_constant: NDArray[np.bool_]
) -> None:
    """Make each concept's likeliest box certain, and rule out the others unless they are sure."""
    boxes, concepts = np.flatnonzero(is_box), np.flatnonzero(~is_box & ~is_constant)
    likeliest = boxes[presence[np.ix_(boxes, concepts)].argmax(0)]
    from_boxes = np.ix_(is_box, ~is_box)
    presence[from_boxes] *= presence[from_boxes] > _SURE
    presence[likeliest, concepts] = 1


def _give_roles(presence: NDArray[np.float32], words: NDArray[np.intp]) -> None:
    """Make the likeliest edge between each of these nodes and another of them certain."""
    if len(words) > 1:
        roles, own = presence[np.ix_(words, words)], np.arange(len(words))
        partners = np.maximum(roles, roles.T).argmax(1)
        leaves = roles[own, partners] >= roles[partners, own]
        presence[words[np.where(leaves, own, partners)], words[np.where(leaves, partners, own)]] = 1


def edges_to_roles(graph: Graph) -> Graph:
    for node in graph.nodes:
        if node.properties.pop(_CONSTANT, False) and node.label is not None:
            node.label = f'"{node.label}"'
        elif node.label and node.label[0].isupper():  # it would read as a role
            node.label = node.label.lower()
    edges, boxes = [], _boxes(graph)
    for edge in graph.edges:
        boxed = edge.attributes.pop(_BOXED, False)
        if edge.label is None or not edge.label.startswith(_ROLE):
            edges.append(edge)
            continue
        label, anchors = edge.label.removeprefix(_ROLE), list(graph.nodes[edge.target].anchors)
        role = add_node(graph, Node(label=label, anchors=anchors, score=edge.score))
        edges.append(Edge(edge.source, role, score=edge.score))
        edges.append(Edge(role, edge.target, score=edge.score))
        edges += [Edge(box, role, _IN, score=edge.score) for box in boxes[edge.target] if boxed]
    for i, top in enumerate(graph.tops):
        if graph.nodes[top].label is not None:
            graph.tops[i] = add_node(graph, Node())
            edges.append(Edge(graph.tops[i], top, _IN))
    edges += [Edge(first, second, "CONTINUATION") for first, second in pairwise(graph.tops)]
    return replace(graph, edges=edges, tops=graph.tops[:1])


def _boxes(graph: Graph) -> dict[int, list[int]]:
    boxes = defaultdict(list)
    for edge in graph.edges:
        if edge.label == _IN:
            boxes[edge.target].append(edge.source)
    return boxes


def _unquoted(node: Node) -> Node:
    label = node.label or ""
    if len(label) > 2 and label[0] == label[-1] == '"':
        return replace(node, label=label[1:-1], properties=node.properties | {_CONSTANT: True})
    return node
