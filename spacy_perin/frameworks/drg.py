"""Discourse Representation Graphs (Abzianidze et al. 2020). Unlabelled nodes are boxes."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from spacy_perin.frameworks.drg_linking import CONSTANT, IN, ROLE, link_by_kind
from spacy_perin.frameworks.editing import add_node, follow, without_nodes
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.graph import Edge, Graph, Node

_BOXED = "in the target's box"
_TIME, _NOW = "time.n.08", "now"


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
        postprocess=complete,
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
            edges.append(Edge(source, target, f"{ROLE}{label}", {_BOXED: True} if boxed else {}))
    return replace(
        graph,
        nodes=[_unquoted(node) for node in graph.nodes if node.id not in roles],
        edges=[edge for edge in edges if edge.source not in roles and edge.target not in roles],
    )


def complete(graph: Graph) -> Graph:
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}.union(graph.tops)
    graph = without_nodes(graph, {n.id for n in graph.nodes if not (n.label or n.id in linked)})
    return edges_to_roles(settle_anchors(place_times(restore_tense(graph))))


def restore_tense(graph: Graph) -> Graph:
    """In a graph with no time, a loose "now" stands for that of the first verb or adjective."""
    labels = [node.label or "" for node in graph.nodes]
    if _TIME in labels or _NOW not in labels:
        return graph
    time = graph.nodes[labels.index(_NOW)]
    links = [edge for edge in graph.edges if time.id in (edge.source, edge.target)]
    events = [edge for edge in graph.edges if edge.label == IN and ".n." not in labels[edge.target]]
    if events and len(links) == 1:
        event = min(events, key=lambda edge: ".v." not in labels[edge.target])
        time.label, time.properties = _TIME, {}
        graph.edges.remove(links[0])
        graph.edges += [Edge(event.source, time.id, IN), Edge(event.target, time.id, f"{ROLE}Time")]
    return graph


def place_times(graph: Graph) -> Graph:
    """A time that nothing places is the present."""
    placed = {edge.source for edge in graph.edges}
    placed.update(edge.target for edge in graph.edges if graph.nodes[edge.source].properties)
    for time in [node for node in graph.nodes if node.label == _TIME and node.id not in placed]:
        now = add_node(graph, Node(label=_NOW, properties={CONSTANT: True}))
        graph.edges.append(Edge(time.id, now, f"{ROLE}EQU"))
    return graph


def settle_anchors(graph: Graph) -> Graph:
    """An entity has the words of its name, a time of its value or event, a box of its verb."""
    nodes = graph.nodes
    roles = [(nodes[e.source], e.label, nodes[e.target]) for e in graph.edges if e.label != IN]
    for source, _, target in roles:
        if target.label == _TIME and not source.properties:
            follow(graph, target, source)
    for source, label, target in roles:
        is_value = source.label == _TIME and target.properties and target.label != _NOW
        if is_value or label == f"{ROLE}Name":
            follow(graph, source, target)
    for source, _, target in roles:
        for now, time in ((source, target), (target, source)):
            if now.label == _NOW:
                follow(graph, now, time)
    held = [(edge.source, nodes[edge.target]) for edge in graph.edges if edge.label == IN]
    heads = dict(sorted(held, key=lambda pair: ".v." in (pair[1].label or "")))
    for box in (node for node in nodes if node.label is None):
        box.anchors = list(heads[box.id].anchors) if box.id in heads else []
    return graph


def edges_to_roles(graph: Graph) -> Graph:
    for node in graph.nodes:
        if node.properties.pop(CONSTANT, False) and node.label is not None:
            node.label = f'"{node.label}"'
        elif node.label and node.label[0].isupper():  # it would read as a role
            node.label = node.label.lower()
    edges, boxes = [], _boxes(graph)
    for edge in graph.edges:
        boxed = edge.attributes.pop(_BOXED, False)
        if edge.label is None or not edge.label.startswith(ROLE):
            edges.append(edge)
            continue
        label, anchors = edge.label.removeprefix(ROLE), list(graph.nodes[edge.target].anchors)
        role = add_node(graph, Node(label=label, anchors=anchors, score=edge.score))
        edges.append(Edge(edge.source, role, score=edge.score))
        edges.append(Edge(role, edge.target, score=edge.score))
        edges += [Edge(box, role, IN, score=edge.score) for box in boxes[edge.target] if boxed]
    for i, top in enumerate(graph.tops):
        if graph.nodes[top].label is not None:
            graph.tops[i] = add_node(graph, Node())
            edges.append(Edge(graph.tops[i], top, IN))
    edges += [Edge(first, second, "CONTINUATION") for first, second in pairwise(graph.tops)]
    return replace(graph, edges=edges, tops=graph.tops[:1])


def _boxes(graph: Graph) -> dict[int, list[int]]:
    boxes = defaultdict(list)
    for edge in graph.edges:
        if edge.label == IN:
            boxes[edge.target].append(edge.source)
    return boxes


def _unquoted(node: Node) -> Node:
    label = node.label or ""
    if len(label) > 2 and label[0] == label[-1] == '"':
        return replace(node, label=label[1:-1], properties=node.properties | {CONSTANT: True})
    return node
