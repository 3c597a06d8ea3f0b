"""What makes a graph malformed in any framework. Connectedness and the like are not checked."""

import reprlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ._model import Edge, Graph, Node


def find_problems(graph: Graph) -> Iterator[str]:
    # The remaining checks would trip over a field of the wrong type.
    if wrong_types := list(_wrong_types(graph)):
        yield from wrong_types
        return
    if graph.flavor not in (None, 0, 1, 2):
        yield f"flavor is {graph.flavor}, not 0, 1 or 2"
    for node_id, count in Counter(node.id for node in graph.nodes).items():
        if count > 1:
            yield f"duplicate node id {node_id}"
    yield from dangling_references(graph)
    for node in graph.nodes:
        for start, end in node.anchors:
            if start > end:
                yield f"anchor {start}:{end} of node {node.id} is reversed"
            elif start < 0 or (graph.input is not None and end > len(graph.input)):
                yield f"anchor {start}:{end} of node {node.id} lies outside the input"


def dangling_references(graph: Graph) -> Iterator[str]:
    ids = {node.id for node in graph.nodes}
    for top in graph.tops:
        if top not in ids:
            yield f"top {top} is not the id of a node"
    for edge in graph.edges:
        if edge.source not in ids or edge.target not in ids:
            missing = edge.target if edge.source in ids else edge.source
            yield f"edge {edge.source} -> {edge.target} dangles: there is no node {missing}"


def _wrong_types(graph: Graph) -> Iterator[str]:
    for place, value, kind in _typed_fields(graph):
        if not isinstance(value, kind) or isinstance(value, bool):
            name = getattr(kind, "__name__", kind)
            yield f"{place} must be of type {name}, not {reprlib.repr(value)}"
        elif place.endswith(".anchors"):
            for anchor in value:
                if not isinstance(anchor, (tuple, list)) or list(map(type, anchor)) != [int, int]:
                    yield f"{place} must hold pairs of integers, not {reprlib.repr(anchor)}"


_TEXT = str | None
_FIELD_TYPES: dict[type, dict[str, Any]] = {
    Graph: {
        "id": str,
        "input": _TEXT,
        "framework": _TEXT,
        "flavor": int | None,
        "nodes": list,
        "edges": list,
        "tops": list,
        "extra": dict,
    },
    Node: {"id": int, "label": _TEXT, "properties": dict, "anchors": list, "extra": dict},
    Edge: {
        "source": int,
        "target": int,
        "label": _TEXT,
        "normal": _TEXT,
        "attributes": dict,
        "extra": dict,
    },
    int: {},
}


def _typed_fields(graph: Graph) -> Iterator[tuple[str, Any, Any]]:
    """Each field that can be reached, as (where it is, its value, the type it should have)."""
    for name, kind in _FIELD_TYPES[Graph].items():
        yield name, getattr(graph, name), kind
    for group, record_type in (("nodes", Node), ("edges", Edge), ("tops", int)):
        records = getattr(graph, group)
        for index, record in enumerate(records if isinstance(records, list) else ()):
            place = f"{group}[{index}]"
            yield place, record, record_type
            if not isinstance(record, record_type):
                continue
            for name, kind in _FIELD_TYPES[record_type].items():
                value = getattr(record, name)
                yield f"{place}.{name}", value, kind
                if isinstance(value, dict):
                    yield from ((f"a key of {place}.{name}", key, str) for key in value)
