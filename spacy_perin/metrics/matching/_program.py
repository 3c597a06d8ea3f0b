"""The integer program that closes whatever gap the relaxation leaves."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, linear_sum_assignment, milp

from ._problem import Flags, Floats, Indices, Problem
from ._relaxation import TOLERANCE, Bounds, fact_groups

# The first linear program has no limit of its own, so its size is limited instead.
_MAX_NODES = 1_000
_MAX_TERMS = 20_000
_MAX_BRANCHES = 1_000
_OPTIMAL = 0


def solve_program(problem: Problem, bounds: Bounds) -> tuple[Indices, bool]:
    """The cells of the best mapping found, and whether it is proved best.

    There is a binary variable for each cell and a continuous one for each term. Cells that
    cannot be part of a better mapping than `bounds.cells` are left out.
    """
    if max(problem.reward.shape) > _MAX_NODES:
        return bounds.cells, False
    promising = (_bounds_by_cell(bounds.profit) > bounds.lower + 1 - TOLERANCE).ravel()
    terms = promising[problem.ends].all(0)
    if terms.sum() > _MAX_TERMS:
        return bounds.cells, False
    reduced = replace(problem, ends=problem.ends[:, terms], facts=problem.facts[:, terms])
    earning = (problem.reward.ravel() > 0) | problem.flags(reduced.ends.ravel())
    cells = np.flatnonzero(promising & earning)
    if not len(cells):
        return bounds.cells, True

    gains = np.concatenate([problem.reward.take(cells), np.ones(terms.sum())])
    constraints = [_one_to_one(reduced, cells), _terms_need_cells(reduced, cells)]
    if problem.restriction is not None:
        constraints.append(_links_are_kept(reduced, cells))
    result = milp(
        -gains,
        constraints=constraints,
        integrality=np.arange(len(gains)) < len(cells),
        bounds=(0, 1),
        options={"node_limit": _MAX_BRANCHES, "mip_rel_gap": 0, "presolve": False},
    )
    found = bounds.cells if result.x is None else cells[result.x[: len(cells)] > 0.5]
    return max(bounds.cells, found, key=problem.value), result.status == _OPTIMAL


def _bounds_by_cell(profit: Floats) -> Floats:
    """(n, m). The best linear assignment among those that contain each cell.

    Forcing a cell into the best assignment displaces a row, which displaces another, until one
    takes the column that was given up. Floyd and Warshall's algorithm finds the cheapest chains.
    """
    n, m = profit.shape
    square = np.zeros((max(n, m),) * 2)
    square[:n, :m] = profit
    _, columns = linear_sum_assignment(square, maximize=True)
    taking = square[:, columns]
    loss = taking.diagonal() - taking  # When one row takes the column of another.
    # The surcharge keeps rounding errors from adding up to a negative cycle.
    chains = loss + TOLERANCE / len(loss) / 10
    np.fill_diagonal(chains, 0)
    for middle in range(len(chains)):
        np.minimum(chains, chains[:, middle, None] + chains[middle], out=chains)
    square[:, columns] = taking.trace() - loss - chains.T
    return square[:n, :m]


def _one_to_one(problem: Problem, cells: Indices) -> LinearConstraint:
    n, m = problem.reward.shape
    rows = np.concatenate([cells // m, n + cells % m])
    variables = np.tile(np.arange(len(cells)), 2)
    return _at_most(1, problem, cells, rows, variables, np.ones(len(rows)))


def _terms_need_cells(problem: Problem, cells: Indices) -> LinearConstraint:
    """The terms of a group sum to at most their cell: far tighter than a row for each term."""
    groups = np.concatenate(fact_groups(problem))
    names, firsts = np.unique(groups, return_index=True)
    group_cells = cells.searchsorted(np.tile(problem.ends.ravel(), 2)[firsts])
    terms = np.tile(len(cells) + np.arange(problem.ends.shape[1]), 4)
    weights = np.concatenate([np.ones(len(terms)), -np.ones(len(names))])
    rows, variables = np.concatenate([groups, names]), np.concatenate([terms, group_cells])
    return _at_most(0, problem, cells, rows, variables, weights)


def _links_are_kept(problem: Problem, cells: Indices) -> LinearConstraint:
    """For each gold link, sets of cells of which a mapping holds at most one.

    A set has the cells of the link's lower node that conflict with one cell of its upper node,
    and every cell of the upper node that conflicts with them all.
    """
    assert problem.restriction is not None
    nodes, images = np.divmod(cells, problem.reward.shape[1])
    own = [np.flatnonzero(nodes == node) for node in range(problem.reward.shape[0])]
    rows, variables, count = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)], 0
    for upper, lower in np.argwhere(problem.restriction.gold_links).tolist():
        linked: Flags = problem.restriction.system_links[
            images[own[upper], None], images[own[lower]]
        ]
        clashes = ~linked[~linked.all(1)]
        row, column = np.nonzero(np.hstack([~(clashes @ linked.T), clashes]))
        rows.append(count + row)
        variables.append(np.concatenate([own[upper], own[lower]])[column])
        count += len(clashes)
    entries = np.concatenate(rows), np.concatenate(variables)
    return _at_most(1, problem, cells, *entries, np.ones(len(entries[0])))


def _at_most(
    limit: int, problem: Problem, cells: Indices, rows: Indices, variables: Indices, weights: Floats
) -> LinearConstraint:
    shape = rows.max(initial=0) + 1, len(cells) + problem.ends.shape[1]
    # Older releases of SciPy take only 32-bit indices here.
    positions = rows.astype(np.int32), variables.astype(np.int32)
    return LinearConstraint(sparse.csc_array((weights, positions), shape), ub=limit)
