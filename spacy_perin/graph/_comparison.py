"""A graph's content apart from how it is written down."""

import json
from collections.abc import Iterator
from typing import Any

from ._inversion import normal_direction
from ._model import Graph
from ._view import direction


def triples(graph: Graph) -> list[tuple[int, str, Any]]:
    found: list[tuple[int, str, Any]] = []
    for node in graph.nodes:
        found.append((node.id, ":instance", node.label))
        found += [(node.id, f":{name}", value) for name, value in node.property_items()]
    for source, target, role in map(direction, graph.edges):
        found.append((source, f":{role or ''}", target))
    return found


def is_isomorphic(first: Graph, second: Graph, anchors: bool) -> bool:
    """Connected parts are paired off one by one, which keeps a book's graph within reach."""
    import networkx

    unpaired: dict[tuple[str, ...], list[Any]] = {}
    for summary, part in _parts(first, anchors):
        unpaired.setdefault(summary, []).append(part)
    for summary, part in _parts(second, anchors):
        candidates = unpaired.get(summary, [])
        for at in reversed(range(len(candidates))):
            if networkx.is_isomorphic(part, candidates[at], dict.__eq__, dict.__eq__):
                del candidates[at]
                break
        else:
            return False
    return not any(unpaired.values())


def _parts(graph: Graph, anchors: bool) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each connected part, after a summary that any isomorphic part shares."""
    import networkx

    whole: Any = networkx.DiGraph()
    view = graph.view()
    for node in view:
        places = sorted(map(tuple, node.anchors)) if anchors else None
        content = [node.label, node.is_top, places, sorted(map(_key, node.node.property_items()))]
        whole.add_node(node.id, key=_key(content))
    parallel: dict[tuple[int, int], list[str]] = {}
    for edge in (link.edge for link in view.links):
        source, target, role = normal_direction(edge)
        parallel.setdefault((source, target), []).append(_key([role, edge.attributes]))
    whole.add_edges_from((*ends, {"key": sorted(keys)}) for ends, keys in parallel.items())
    for ids in networkx.weakly_connected_components(whole):
        part = whole.subgraph(ids).copy()
        keys = dict(part.nodes(data="key"))
        facts = (_key([keys[i], key, keys[j]]) for i, j, key in part.edges(data="key"))
        yield tuple(sorted([*keys.values(), *facts])), part


def _key(content: Any) -> str:
    return json.dumps(content, sort_keys=True, default=repr)
