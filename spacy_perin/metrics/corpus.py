"""What a corpus holds, and how many queries a token must have for the parser to learn it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from ..graph import Graph
from ..text import Tokens, tokenize

__all__ = ["fertility", "statistics"]


def statistics(graphs: Iterable[Graph]) -> dict[str, Any]:
    """Totals, the count of each framework, language and name, and of the graphs by `fertility`."""
    totals = ("graphs", "without_text", "tokens", "nodes", "anchored_nodes", "edges", "tops")
    tallies = ("frameworks", "languages", "labels", "properties", "edge_labels", "attributes")
    result: dict[str, Any] = dict.fromkeys((*totals, "longest_input", "largest_graph"), 0)
    result |= {name: Counter() for name in (*tallies, "fertility")}
    for graph in graphs:
        tokens, nodes, edges = tokenize(graph.input or ""), graph.nodes, graph.edges
        anchored = sum(bool(node.anchors) for node in nodes)
        amounts = 1, not tokens, len(tokens), len(nodes), anchored, len(edges), len(graph.tops)
        for name, amount in zip(totals, amounts, strict=True):
            result[name] += amount
        result["longest_input"] = max(result["longest_input"], len(tokens))
        result["largest_graph"] = max(result["largest_graph"], len(nodes))
        found: tuple[list[Any], ...] = (
            [graph.framework],
            [graph.extra.get("language")],
            [node.label for node in nodes],
            [name for node in nodes for name in node.properties],
            [edge.label for edge in edges],
            [name for edge in edges for name in edge.attributes],
        )
        for name, values in zip(tallies, found, strict=True):
            result[name].update(str(value) for value in values if value is not None)
        if tokens:
            result["fertility"][fertility(graph, tokens)] += 1
    result["fertility"] = dict(sorted(result["fertility"].items()))
    return result


def fertility(graph: Graph, tokens: Tokens) -> int:
    """The fewest queries a token with which each node has its own, from a token that it overlaps.

    A node that overlaps no token may take any. This is a flow from the nodes through the tokens.
    """
    choices = Counter(_overlapped(tokens, node.anchors) for node in graph.nodes)
    least = max(-(-len(graph.nodes) // len(tokens)), 1)
    choices.pop((), None)
    # Vertices: 0 is the source, 1 the sink, then come the tokens, then the groups of like nodes.
    arcs = [(2 + token, 1, 0) for token in range(len(tokens))]
    for vertex, (choice, n_nodes) in enumerate(choices.items(), 2 + len(tokens)):
        arcs += [(0, vertex, n_nodes), *((vertex, 2 + token, n_nodes) for token in choice)]
        least = max(least, -(-n_nodes // len(choice)))
    sources, targets, capacities = np.array(arcs, np.int32).T
    size = 2 + len(tokens) + len(choices)

    def suffices(queries: int) -> bool:
        capacities[: len(tokens)] = queries
        network = sparse.csr_array((capacities, (sources, targets)), (size, size))
        return bool(maximum_flow(network, 0, 1).flow_value == choices.total())

    while not suffices(least):
        least += 1
    return least


def _overlapped(tokens: Tokens, anchors: list[tuple[int, int]]) -> tuple[int, ...]:
    ranges = (
        range(bisect_right(tokens.ends, a), bisect_left(tokens.starts, b)) for a, b in anchors
    )
    return tuple(sorted({token for some in ranges for token in some}))
