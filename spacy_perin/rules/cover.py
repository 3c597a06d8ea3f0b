"""Minimum hitting sets: the fewest items such that every clause holds one."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

Clause = frozenset[int]


def smallest_cover(clauses: Iterable[Clause]) -> set[int]:
    """A provably smallest hitting set. Of interchangeable items, the lowest is taken.

    Reductions that keep the optimum shrink the problem; an integer program solves the rest.
    """
    chosen: set[int] = set()
    remaining = set(clauses)
    while True:
        forced = {item for clause in remaining if len(clause) == 1 for item in clause}
        chosen |= forced
        reduced = _without_dominated({c for c in remaining if c.isdisjoint(forced)})
        if reduced == remaining:
            return chosen | _solve(sorted(map(sorted, remaining)))
        remaining = reduced


def greedy_cover(clauses: Iterable[Clause]) -> set[int]:
    """A hitting set from repeatedly taking the item that is in most open clauses."""
    remaining = set(clauses)
    index = _index(remaining)
    heap = sorted((-len(hit), item) for item, hit in index.items())
    chosen = set()
    while remaining:
        count, item = heapq.heappop(heap)
        index[item] = hit = [clause for clause in index[item] if clause in remaining]
        if len(hit) == -count:
            chosen.add(item)
            remaining.difference_update(hit)
        else:
            heapq.heappush(heap, (-len(hit), item))
    return chosen


def _index(clauses: set[Clause]) -> dict[int, list[Clause]]:
    index = defaultdict(list)
    for clause in clauses:
        for item in clause:
            index[item].append(clause)
    return index


def _without_dominated(clauses: set[Clause]) -> set[Clause]:
    """Drop each item whose clauses all hold some one better item."""
    index = _index(clauses)
    rank = {item: (len(hit), -item) for item, hit in index.items()}
    kept = {
        item
        for item, hit in index.items()
        if not any(rank[other] > rank[item] for other in Clause.intersection(*hit))
    }
    return {clause & kept for clause in clauses}


def _solve(clauses: list[list[int]]) -> set[int]:
    if not clauses:
        return set()
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    items, columns = np.unique(np.concatenate(clauses), return_inverse=True)
    rows = np.repeat(np.arange(len(clauses)), [len(clause) for clause in clauses])
    ones = np.ones(len(items))
    result = milp(
        ones,
        constraints=LinearConstraint(csr_array((np.ones(len(rows)), (rows, columns))), lb=1),
        integrality=ones,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    if not result.success:
        raise RuntimeError(f"The smallest rule set was not proved: {result.message}")
    return set(items[result.x > 0.5].tolist())
