"""Matching as a quadratic assignment problem, in arrays.

A *cell* is a gold node i paired with a system node j, numbered i * m + j. A mapping is a set of
cells. It earns `reward` for each cell, and 1 for each *term* that has both its cells in the
mapping. A term pairs a gold fact about two nodes with a system fact of the same key.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._facts import Facts, Restriction

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Problem:
    """n gold nodes, m system nodes and t terms.

    Attributes:
        reward: (n, m). The number of facts about single nodes that a cell shares.
        ends: (2, t). The source cell and the target cell of each term.
        facts: (2, t). The gold fact and the system fact of each term, numbered in one series.
    """

    reward: Floats
    ends: Indices
    facts: Indices
    restriction: Restriction | None

    def flags(self, cells: Indices) -> Flags:
        flags = np.zeros(self.reward.size, bool)
        flags[cells] = True
        return flags

    def value(self, cells: Indices) -> int:
        held = self.flags(cells)[self.ends]
        return int(self.reward.take(cells).sum()) + int(np.count_nonzero(held[0] & held[1]))

    def conflicts(self, cells: Indices) -> Flags:
        """(cells, cells). True where a gold link has no counterpart between the images."""
        if self.restriction is None:
            return np.zeros((len(cells), len(cells)), bool)
        rows, columns = np.divmod(cells, self.reward.shape[1])
        linked = self.restriction.gold_links[rows[:, None], rows]
        conflicts: Flags = linked & ~self.restriction.system_links[columns[:, None], columns]
        return conflicts


def build_problem(gold: Facts, system: Facts, restriction: Restriction | None) -> Problem:
    n, m = gold.n_nodes, system.n_nodes
    key_ids = {key: at for at, key in enumerate(gold.counts)}
    ours, theirs = _table(gold, key_ids), _table(system, key_ids)
    left, right = _join(ours[2], theirs[2])
    ends = ours[:2, left] * m + theirs[:2, right]
    single = ends[0] == ends[1]
    usable = np.ones(len(left), bool)
    if restriction is not None:
        usable = restriction.allowed.take(ends[0]) & restriction.allowed.take(ends[1])
    reward = np.bincount(ends[0, single & usable], minlength=n * m).astype(float).reshape(n, m)
    terms = ~single & usable
    facts = np.array([left[terms], right[terms] + ours.shape[1]])
    return Problem(reward, np.ascontiguousarray(ends[:, terms]), facts, restriction)


def _table(facts: Facts, key_ids: dict[tuple[bool, Hashable], int]) -> Indices:
    """(3, facts): source, target and key, which is -1 if the gold graph lacks it."""
    rows = [(i, j, key_ids.get((i == j, key), -1)) for i, j, key in facts.items]
    return np.array(rows, np.intp).reshape(-1, 3).T


def _join(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """All pairs of positions at which two arrays hold the same key."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    starts = ordered.searchsorted(left, "left")
    counts = ordered.searchsorted(left, "right") - starts
    from_left = np.repeat(np.arange(len(left)), counts)
    shifts = starts - (counts.cumsum() - counts)
    return from_left, order[np.arange(len(from_left)) + shifts[from_left]]
