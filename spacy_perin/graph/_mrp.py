"""Graphs from and to the JSON objects of the MRP interchange format, without loss."""

import reprlib
from typing import Any

from ..errors import GraphError
from ._model import Edge, Graph, Node
from ._spelling import Spelling
from ._validation import dangling_references

MAX_NODES = 100_000
MAX_NESTING = 1_000

_GRAPH_FIELDS = frozenset({"id", "input", "framework", "flavor", "tops", "nodes", "edges"})
_NODE_FIELDS = frozenset({"id", "label", "properties", "values", "anchors"})
_EDGE_FIELDS = frozenset({"source", "target", "label", "normal", "attributes", "values"})
_LEGACY_EDGE_FIELDS = _EDGE_FIELDS - {"attributes"} | {"properties"}
_ANCHOR_FIELDS = frozenset({"from", "to"})
_ALWAYS_WRITTEN = ("id", "tops", "nodes", "edges")
_TYPE_NAMES = {int: "an integer", str: "a string", list: "a list", dict: "an object"}

Json = dict[str, Any]


def graph_from_mrp(data: Json) -> Graph:
    _expect(data, dict, "a graph")
    if data.keys().isdisjoint(("id", "input", "nodes")):
        raise GraphError("an MRP graph needs at least one of 'id', 'input' and 'nodes'")
    graph_id = data.get("id")
    numeric_id = graph_id if type(graph_id) in (int, float) else None
    nodes = _optional(data, "nodes", list) or ()
    if len(nodes) > MAX_NODES:
        raise GraphError(f"the graph has {len(nodes):,} nodes, over the limit of {MAX_NODES:,}")
    extra, blank = _leftovers(data, _GRAPH_FIELDS)
    absent = tuple(key for key in _ALWAYS_WRITTEN if data.get(key) is None)
    graph = Graph(
        id=(_optional(data, "id", str) or "") if numeric_id is None else str(numeric_id),
        input=_optional(data, "input", str),
        framework=_optional(data, "framework", str),
        flavor=_optional(data, "flavor", int),
        tops=[_expect(top, int, "a top") for top in _optional(data, "tops", list) or ()],
        extra=extra,
    )
    if blank or absent or numeric_id is not None:
        graph._spelling = Spelling(blank=blank, absent=absent, numeric_id=numeric_id)
    edges = _optional(data, "edges", list) or ()
    try:
        for node in nodes:
            graph.nodes.append(_node_from_mrp(node))
        for edge in edges:
            graph.edges.append(_edge_from_mrp(edge))
    except GraphError as error:
        in_nodes = len(graph.nodes) < len(nodes)
        place = f"nodes[{len(graph.nodes)}]" if in_nodes else f"edges[{len(graph.edges)}]"
        raise GraphError(f"{place}: {error}") from None
    for problem in dangling_references(graph):
        raise GraphError(problem)
    return graph


def graph_to_mrp(graph: Graph) -> Json:
    data: Json = {"id": graph.id}
    if graph.flavor is not None:
        data["flavor"] = graph.flavor
    if graph.framework is not None:
        data["framework"] = graph.framework
    _write_leftovers(data, graph.extra, None)
    if graph.input is not None:
        data["input"] = graph.input
    data["tops"] = list(graph.tops)
    data["nodes"] = [_node_to_mrp(node) for node in graph.nodes]
    data["edges"] = [_edge_to_mrp(edge) for edge in graph.edges]
    if spelling := graph._spelling:
        for key in spelling.absent:
            if not data[key]:
                del data[key]
        if spelling.numeric_id is not None and str(spelling.numeric_id) == graph.id:
            data["id"] = spelling.numeric_id
        _write_leftovers(data, {}, spelling)
    return data


def _node_from_mrp(data: Json) -> Node:
    _expect(data, dict, "a node")
    node = Node(_required(data, "id"), _optional(data, "label", str))
    anchors = _optional(data, "anchors", list) or ()
    anchor_extras: tuple[Json, ...] = ()
    for anchor in anchors:
        _expect(anchor, dict, "an anchor")
        node.anchors.append((_required(anchor, "from"), _required(anchor, "to")))
    if sum(map(len, anchors)) > 2 * len(anchors):
        anchor_extras = tuple(_leftovers(anchor, _ANCHOR_FIELDS)[0] for anchor in anchors)
    node.properties, pairs = _read_pairs(data, "properties")
    node.extra, blank = _leftovers(data, _NODE_FIELDS)
    if blank or pairs or anchor_extras:
        node._spelling = Spelling(blank=blank, pairs=pairs, anchor_extras=anchor_extras)
    return node


def _node_to_mrp(node: Node) -> Json:
    data: Json = {"id": node.id}
    if node.label is not None:
        data["label"] = node.label
    if node.properties:
        _write_pairs(data, "properties", node.property_items())
    if node.anchors:
        data["anchors"] = [{"from": start, "to": end} for start, end in node.anchors]
        if node._spelling and len(node._spelling.anchor_extras) == len(node.anchors):
            for anchor, extra in zip(data["anchors"], node._spelling.anchor_extras, strict=True):
                _write_leftovers(anchor, extra, None)
    if node.extra or node._spelling:
        _write_leftovers(data, node.extra, node._spelling)
    return data


def _edge_from_mrp(data: Json) -> Edge:
    _expect(data, dict, "an edge")
    edge = Edge(_required(data, "source"), _required(data, "target"), _optional(data, "label", str))
    edge.normal = _optional(data, "normal", str)
    legacy = "properties" in data and "attributes" not in data
    edge.attributes, pairs = _read_pairs(data, "properties" if legacy else "attributes")
    edge.extra, blank = _leftovers(data, _LEGACY_EDGE_FIELDS if legacy else _EDGE_FIELDS)
    if blank or pairs or legacy:
        edge._spelling = Spelling(blank=blank, pairs=pairs, legacy=legacy)
    return edge


def _edge_to_mrp(edge: Edge) -> Json:
    data: Json = {"source": edge.source, "target": edge.target}
    if edge.label is not None:
        data["label"] = edge.label
    if edge.normal is not None:
        data["normal"] = edge.normal
    if edge.attributes:
        legacy = edge._spelling is not None and edge._spelling.legacy
        _write_pairs(data, "properties" if legacy else "attributes", edge.attribute_items())
    if edge.extra or edge._spelling:
        _write_leftovers(data, edge.extra, edge._spelling)
    return data


def _read_pairs(data: Json, key: str) -> tuple[Json, tuple[tuple[str, Any], ...]]:
    """Zip the names under `key` with `values`; also give the pairs if a name is repeated."""
    if key not in data and "values" not in data:
        return {}, ()
    names = _optional(data, key, list) or ()
    values = _optional(data, "values", list) or ()
    if len(names) != len(values):
        raise GraphError(f"{key!r} has {len(names)} entries but 'values' has {len(values)}")
    pairs = [
        (_expect(name, str, f"a name in {key!r}"), copy_json(value))
        for name, value in zip(names, values, strict=True)
    ]
    by_name = dict(pairs)
    return by_name, tuple(pairs) if len(by_name) < len(pairs) else ()


def _write_pairs(data: Json, key: str, pairs: list[tuple[str, Any]]) -> None:
    data[key] = [name for name, _ in pairs]
    data["values"] = [copy_json(value) for _, value in pairs]


def _leftovers(data: Json, known: frozenset[str]) -> tuple[Json, tuple[tuple[str, Any], ...]]:
    """The unknown fields, and the known ones that are present but null or empty."""
    extra = {}
    blank: tuple[tuple[str, Any], ...] = ()
    for key, value in data.items():
        if key not in known:
            extra[key] = copy_json(value)
        elif not value and (value is None or isinstance(value, list)):
            blank += ((key, copy_json(value)),)
    return extra, blank


def _write_leftovers(data: Json, extra: Json, spelling: Spelling | None) -> None:
    for key, value in (*extra.items(), *spelling.blank) if spelling else extra.items():
        if key not in data:
            data[key] = copy_json(value)


def copy_json(value: Any) -> Any:
    """Copy lists and dicts in depth. `copy.deepcopy` is slow, and recursion ends too soon."""
    if not isinstance(value, (list, dict)):
        return value
    root = value.copy()
    stack: list[tuple[Any, int]] = [(root, 2)]
    while stack:
        container, depth = stack.pop()
        if depth > MAX_NESTING:
            raise GraphError(f"a value is nested deeper than the limit of {MAX_NESTING:,}")
        for key in container if isinstance(container, dict) else range(len(container)):
            if isinstance(container[key], (list, dict)):
                container[key] = container[key].copy()
                stack.append((container[key], depth + 1))
    return root


def _expect(value: Any, kind: type, what: str) -> Any:
    if type(value) is not kind and (not isinstance(value, kind) or isinstance(value, bool)):
        raise GraphError(f"{what} must be {_TYPE_NAMES[kind]}, not {reprlib.repr(value)}")
    return value


def _optional(data: Json, key: str, kind: type) -> Any:
    value = data.get(key)
    return value if value is None or type(value) is kind else _expect(value, kind, repr(key))


def _required(data: Json, key: str) -> Any:
    """An integer field: every field that MRP cannot do without is one."""
    value = data.get(key)
    if value is None:
        raise GraphError(f"{key!r} is missing")
    return value if type(value) is int else _expect(value, int, repr(key))
