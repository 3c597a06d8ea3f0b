"""Tuples for the metrics that know a node by its place in the text, and so need no search."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from ..errors import GraphError
from ..graph import Graph, Node
from .matching import Facts

Statement = tuple[str, tuple[int, ...], tuple[Hashable, ...]]
"""A component, the ids of the nodes that it speaks of, and what it says of them."""


@dataclass(frozen=True, slots=True)
class Place:
    where: Hashable
    node: Node = field(compare=False)


def placed(
    graph: Graph, statements: Iterable[Statement], locate: Callable[[Node], Hashable]
) -> Facts:
    """Facts about one node that stands for the whole graph.

    Each key is (component, places, values, n), where n tells repetitions apart so that they count.
    """
    places = {node.id: Place(locate(node), node) for node in graph.nodes}
    seen: Counter[Hashable] = Counter()
    facts = []
    for component, ids, values in statements:
        try:
            key = component, tuple(places[id] for id in ids), values
        except KeyError as error:
            raise GraphError(f"cannot score graph {graph.id!r}: it has no node {error}") from None
        seen[key] += 1
        facts.append((0, 0, (*key, seen[key])))
    return Facts(1, facts)
