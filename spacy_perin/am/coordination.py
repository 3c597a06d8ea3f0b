"""PSD's coordination step (Lindemann et al. 2019), and its approximate inverse.

PSD repeats an edge at every member of a coordination. Moving it to the conjunction removes
reentrancies that the algebra cannot build.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from ..graph import Edge, Graph

# An edge as one of its ends sees it: whether it leaves there, its label, and the other end.
# A top is an incoming edge from None.
_Side = tuple[bool, str | None, int | None]
_Sides = dict[int | None, set[_Side]]
_TOP: _Side = (False, None, None)


def lift_coordination(graph: Graph) -> Graph:
    """A copy in which each edge or top that all members share belongs to their conjunction."""
    return _rewrite(graph, _lift)


def lower_coordination(graph: Graph) -> Graph:
    """A copy in which the members have their conjunction's edges and tops.

    This undoes `lift_coordination`, unless a conjunction had an edge of its own.
    """
    return _rewrite(graph, _lower)


def _lift(sides: _Sides, conjunction: int, members: list[int]) -> None:
    for side in set.intersection(*(sides[member] for member in members)):
        if _can_move(side, conjunction, members):
            _move(sides, side, members, [conjunction])


def _lower(sides: _Sides, conjunction: int, members: list[int]) -> None:
    for side in list(sides[conjunction]):
        if _can_move(side, conjunction, members):
            _move(sides, side, [conjunction], members)


def _rewrite(graph: Graph, step: Callable[[_Sides, int, list[int]], None]) -> Graph:
    sides: _Sides = defaultdict(set)
    members = defaultdict(set)
    for top in graph.tops:
        _move(sides, _TOP, [], [top])
    for edge in graph.edges:
        _move(sides, (True, edge.label, edge.target), [], [edge.source])
        if _is_member(edge.label):
            members[edge.source].add(edge.target)
    conjunctions = {
        node: sorted(found) for node, found in sorted(members.items()) if len(found) > 1
    }
    # Each round moves an edge through at least one level of nested coordination.
    for _ in conjunctions:
        before = {node: set(found) for node, found in sides.items()}
        for conjunction, its_members in conjunctions.items():
            step(sides, conjunction, its_members)
        if sides == before:
            break
    edges = [
        Edge(node, other, label)
        for node, found in sides.items()
        for leaves, label, other in found
        if leaves and node is not None and other is not None
    ]
    edges.sort(key=lambda edge: (edge.source, edge.target, edge.label or ""))
    tops = [node.id for node in graph.nodes if _TOP in sides[node.id]]
    return replace(graph, nodes=list(graph.nodes), edges=edges, tops=tops)


def _move(sides: _Sides, side: _Side, old: list[int], new: list[int]) -> None:
    leaves, label, other = side
    for node in old:
        sides[node].remove(side)
        sides[other].remove((not leaves, label, node))
    for node in new:
        sides[node].add(side)
        sides[other].add((not leaves, label, node))


def _can_move(side: _Side, conjunction: int, members: list[int]) -> bool:
    _, label, other = side
    return not _is_member(label) and other != conjunction and other not in members


def _is_member(label: str | None) -> bool:
    return label is not None and label.endswith(".member")
