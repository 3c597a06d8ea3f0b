"""Good mappings and upper bounds from linear assignment, by Lagrangian decomposition.

Each term's point is split into two shares, one for each of its cells. A cell that collects its
shares whether or not the other cell is chosen can only gain, so the best linear assignment bounds
every mapping from above, for any split. Subgradient steps shift the shares until that bound is
less than one point above the best mapping seen, which proves it best.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ._problem import Flags, Floats, Indices, Problem

TOLERANCE = 1e-6

_ENTRIES_PER_STEP = 20_000  # A larger problem gets fewer steps, in proportion.
_STALLS_PER_BUDGET = 20  # The pace halves after a twentieth of the steps without a gain.
_DEFLECTION = 0.8  # How much of the last direction is kept, against zigzagging.


@dataclass(slots=True)
class Bounds:
    """What is known about the optimum: `lower` <= optimum <= `upper`.

    Attributes:
        cells: The best mapping found, which is worth `lower`.
        profit: (n, m). No mapping is worth more than the sum of its cells' profits.
    """

    cells: Indices
    lower: int
    upper: float
    profit: Floats

    @property
    def proved(self) -> bool:
        return self.upper < self.lower + 1 - TOLERANCE


def relax(problem: Problem, ceiling: int, max_steps: int) -> Bounds:
    """Bound the optimum from both sides, given that it is at most `ceiling`."""
    rivals = _Rivals(problem)
    bounds = Bounds(np.zeros(0, np.intp), 0, ceiling, problem.reward)
    source_share = np.full(problem.ends.shape[1], 0.5)
    direction = np.zeros_like(source_share)
    tightest, pace, stalled = np.inf, 1.0, 0
    size = problem.reward.size + problem.ends.size
    n_steps = min(max_steps, 1 + max_steps * _ENTRIES_PER_STEP // size)
    patience = max(n_steps // _STALLS_PER_BUDGET, 3)
    for step in range(n_steps):
        shares = np.concatenate([source_share, 1 - source_share])
        best_shares = rivals.best(shares)
        profit = problem.reward + rivals.per_cell(best_shares)
        cells = assign(profit)
        bound = float(profit.take(cells).sum())
        stalled += 1
        if bound < tightest:
            tightest, stalled = bound, 0
            bounds.upper, bounds.profit = min(bound, ceiling), profit
        _offer(problem, bounds, cells)
        if not bounds.proved and step % 3 == 0:
            _climb(problem, bounds, cells, profit)
        if bounds.proved:
            break
        if stalled == patience:
            pace, stalled = pace / 2, 0
        slope = rivals.slope(shares, best_shares, problem.flags(cells))
        if not slope.any():
            break
        direction = slope + _DEFLECTION * direction
        # Polyak's step: just long enough to reach the lower bound if the slope held.
        length = pace * (bound - bounds.lower) / max(float(np.square(direction).sum()), 1.0)
        source_share = (source_share - length * direction).clip(0, 1)
    return bounds


def assign(profit: Floats) -> Indices:
    """The cells of the most profitable mapping, less those that bring nothing."""
    rows, columns = linear_sum_assignment(profit, maximize=True)
    cells: Indices = rows * profit.shape[1] + columns
    return cells[profit.take(cells) > 0]


class _Rivals:
    """Groups of shares of which a cell may collect only one.

    If a gold node has p outgoing facts of one key and a system node has q, their cell is in p * q
    terms, but at most min(p, q) of them can hold: one for each fact on the side that has fewer.
    """

    def __init__(self, problem: Problem) -> None:
        self._shape = problem.reward.shape
        self._cells = problem.ends.ravel()
        by_gold, by_system = fact_groups(problem)
        sizes = np.bincount(np.concatenate([by_gold, by_system]))
        groups = np.where(sizes[by_gold] >= sizes[by_system], by_gold, by_system)
        _, firsts, self._groups = np.unique(groups, return_index=True, return_inverse=True)
        self._group_cells = self._cells[firsts]

    def best(self, shares: Floats) -> Floats:
        """The largest share of each group."""
        best = np.zeros(len(self._group_cells))
        np.maximum.at(best, self._groups, shares)
        return best

    def per_cell(self, best: Floats) -> Floats:
        n, m = self._shape
        return np.bincount(self._group_cells, best, n * m).astype(float).reshape(n, m)

    def slope(self, shares: Floats, best: Floats, chosen: Flags) -> Floats:
        """How the bound grows with each source share. Tied rivals count in equal parts."""
        candidates = np.flatnonzero(chosen[self._cells])
        collected = candidates[shares[candidates] == best[self._groups[candidates]]]
        groups = self._groups[collected]
        parts = np.zeros(len(shares))
        parts[collected] = 1 / np.bincount(groups)[groups]
        return parts[: len(shares) // 2] - parts[len(shares) // 2 :]


def fact_groups(problem: Problem) -> tuple[Indices, Indices]:
    """Number the ends of terms (`ends.ravel()`) by cell and gold fact, and by cell and system fact.

    A fact corresponds to one fact at most, so of the terms in a group only one can hold.
    """
    keys = problem.facts[:, None] * problem.reward.size + problem.ends
    groups = np.unique(keys.ravel(), return_inverse=True)[1].reshape(2, -1)
    return groups[0], groups[1]


def _offer(problem: Problem, bounds: Bounds, cells: Indices) -> int:
    """Keep a mapping if it is the best so far. Returns its value before any repair."""
    value = repaired = problem.value(cells)
    if value > bounds.lower and problem.restriction is not None:
        cells = _repair(problem, cells)
        repaired = problem.value(cells)
    if repaired > bounds.lower:
        bounds.cells, bounds.lower = cells, repaired
    return value


def _climb(problem: Problem, bounds: Bounds, cells: Indices, profit: Floats) -> None:
    """Reassign every node to suit where its neighbours are now, for as long as that helps."""
    previous = problem.value(cells)
    while not bounds.proved:
        # A little of the profit breaks ties, and draws nodes towards terms that do not hold yet.
        cells = assign(_gains(problem, cells) + profit / 4)
        value = _offer(problem, bounds, cells)
        if value <= previous:
            break
        previous = value


def _gains(problem: Problem, cells: Indices) -> Floats:
    """(n, m). What each cell would earn beside the cells of a mapping."""
    supported = problem.ends[problem.flags(cells)[problem.ends[::-1]]]
    support = np.bincount(supported, minlength=problem.reward.size)
    return problem.reward + support.reshape(problem.reward.shape)


def _repair(problem: Problem, cells: Indices) -> Indices:
    """Drop the cells that cause most conflicts for what they earn, until none are left."""
    conflicts = problem.conflicts(cells)
    conflicts |= conflicts.T
    worth = _gains(problem, cells).take(cells) + 0.01
    kept = np.ones(len(cells), bool)
    while conflicts.any():
        worst = np.argmax(conflicts.sum(1) / worth)
        kept[worst] = conflicts[worst] = conflicts[:, worst] = False
    return cells[kept]
