"""The restriction that mtool puts on mappings between UCCA graphs.

Leaves map to leaves, and the descendants of a node stay below its image. mtool checks a node only
against those that its search has already placed, so the order of that search is part of the metric.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .matching import Facts, Restriction


@dataclass(slots=True)
class _Tree:
    tops: NDArray[np.bool_]
    below: NDArray[np.bool_]  # (ancestor, descendant), over edges that are not remote
    positions: list[tuple[int, int]]  # (node, a character that it anchors)
    ends: Counter[tuple[int, Any]]  # (node, (direction, label)) for each end of each edge


def ucca_restriction(gold: Facts, system: Facts) -> Restriction:
    """The mappings that mtool considers, for two graphs given as `mrp.tuples`."""
    ours, theirs = _tree(gold), _tree(system)
    rank = _search_ranks(ours, theirs)
    allowed = np.equal.outer(ours.below.any(1), theirs.below.any(1))
    allowed[rank == 0] = True
    return Restriction(allowed, ours.below & (rank < rank[:, None]), theirs.below)


def _tree(facts: Facts) -> _Tree:
    size = facts.n_nodes
    tree = _Tree(np.zeros(size, bool), np.zeros((size, size), bool), [], Counter())
    tuples: list[tuple[int, int, Any]] = facts.items
    remote = {(i, j, k[1]) for i, j, k in tuples if k[0] == "attributes" and k[2] == "remote"}
    for i, j, key in tuples:
        if key[0] == "tops":
            tree.tops[i] = True
        elif key[0] == "anchors":
            tree.positions.extend((i, at) for run in key[1] for at in range(*run))
        elif key[0] == "edges":
            tree.ends.update([(i, ("out", key[1])), (j, ("in", key[1]))])
            tree.below[i, j] |= (i, j, key[1]) not in remote
    # Warshall's closure, since a parser's output may have cycles.
    for middle in range(size):
        tree.below[tree.below[:, middle]] |= tree.below[middle]
    return tree


def _search_ranks(gold: _Tree, system: _Tree) -> NDArray[np.intp]:
    """When each gold node is visited: the order of a greedy pairing by similarity."""
    n, m = len(gold.tops), len(system.tops)
    tops, characters, edges = np.zeros((3, n, m + 1))  # The last column stands for "no node".
    tops[:, :m] = np.where(gold.tops[:, None] == system.tops, 1, -1)
    tops[gold.tops, m] = -1
    ours, theirs = _tables(Counter(gold.positions), n, Counter(system.positions), m)
    characters[:, :m] = _yields(gold, ours) @ _yields(system, theirs).T
    ours, theirs = _tables(gold.ends, n, system.ends, m)
    edges[:, :m] = ours @ theirs.T

    order: dict[int, int] = {}
    taken = set()
    for cell in np.lexsort((-edges.ravel(), -characters.ravel(), -tops.ravel())).tolist():
        i, j = divmod(cell, m + 1)
        if i not in order and (j == m or j not in taken):
            order[i] = len(order)
            taken.add(j)
            if len(order) == n:
                break
    return np.array([order[i] for i in range(n)], np.intp)


def _tables(
    gold: Counter[tuple[int, Any]], n: int, system: Counter[tuple[int, Any]], m: int
) -> list[NDArray[np.float64]]:
    """Two counts of (node, feature) as matrices with the same columns."""
    columns = {key: at for at, key in enumerate(dict.fromkeys(k for _, k in (*gold, *system)))}
    tables = [np.zeros((size, len(columns))) for size in (n, m)]
    for table, counts in zip(tables, (gold, system), strict=True):
        for (node, feature), count in counts.items():
            table[node, columns[feature]] = count
    return tables


def _yields(tree: _Tree, own: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 for the characters that each node or one of its descendants anchors."""
    covered: NDArray[np.float64] = np.minimum(own + tree.below @ own, 1)
    return covered
