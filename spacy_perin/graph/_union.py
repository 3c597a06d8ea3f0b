"""One graph for a text from the graphs of its sentences."""

from collections.abc import Iterable

from ..errors import GraphError
from ._model import Edge, Graph, Node
from ._mrp import copy_json
from ._validation import dangling_references


def union(parts: Iterable[tuple[Graph, int]], *, input: str, id: str) -> Graph:
    """The disjoint union of graphs, in time linear in their size. The parts stay as they are.

    Nodes are numbered from 0 in order, and so are those edges that carry an `id`. The
    framework, flavor and `extra` are those of the first part.

    Args:
        parts: Each graph with the offset of its own input within `input`.
    """
    whole = Graph(id=id, input=input)
    for index, (part, offset) in enumerate(parts):
        if index == 0:
            whole.framework, whole.flavor = part.framework, part.flavor
            whole.extra = copy_json(part.extra)
        for problem in dangling_references(part):
            raise GraphError(f"cannot join graph {part.id!r}: {problem}")
        new_ids: dict[int, int] = {}
        for node in part.nodes:
            new_ids.setdefault(node.id, len(whole.nodes))
            whole.nodes.append(_moved_node(node, len(whole.nodes), offset))
        for edge in part.edges:
            whole.edges.append(_moved_edge(edge, len(whole.edges), new_ids))
        whole.tops.extend(new_ids[top] for top in part.tops)
    return whole


def _moved_node(node: Node, new_id: int, offset: int) -> Node:
    return Node(
        id=new_id,
        label=node.label,
        properties=copy_json(node.properties) if node.properties else {},
        anchors=[(start + offset, end + offset) for start, end in node.anchors],
        score=node.score,
        spans=list(node.spans),
        extra=copy_json(node.extra) if node.extra else {},
        _spelling=node._spelling,
    )


def _moved_edge(edge: Edge, new_id: int, node_ids: dict[int, int]) -> Edge:
    extra = copy_json(edge.extra) if edge.extra else {}
    if "id" in extra:
        extra["id"] = new_id
    return Edge(
        source=node_ids[edge.source],
        target=node_ids[edge.target],
        label=edge.label,
        attributes=copy_json(edge.attributes) if edge.attributes else {},
        normal=edge.normal,
        score=edge.score,
        extra=extra,
        _spelling=edge._spelling,
    )
