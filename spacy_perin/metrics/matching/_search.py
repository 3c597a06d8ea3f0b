"""The order in which the methods are tried. NumPy and SciPy load only if the first one fails."""

from collections.abc import Hashable

from ._facts import Fact, Facts, Match, Restriction

# Beyond these sizes the arrays of the relaxation would take gigabytes.
_MAX_NODES = 5_000
_MAX_FACT_PAIRS = 10_000_000
# Steps of the relaxation. Even a thousand cost less than the integer program they may save.
_QUICK_STEPS = 100
_EXACT_STEPS = 1_000


def match(
    gold: Facts, system: Facts, *, exact: bool = True, restriction: Restriction | None = None
) -> Match:
    """Find the best mapping. All limits count steps, not seconds, so results are repeatable.

    Args:
        exact: Whether to finish with an integer program if the bounds leave a gap.
    """
    if gold.items == system.items:  # The identity obeys any restriction that a metric makes.
        return Match({i: i for i in range(min(gold.n_nodes, system.n_nodes))}, gold.items, True)
    ceiling = (gold.counts & system.counts).total()
    mapping = _pair_lookalikes(gold, system) if restriction is None else {}
    shared = _shared(gold, system, mapping)
    if len(shared) == ceiling or not fits_in_memory(gold, system):
        return Match(mapping, shared, len(shared) == ceiling)

    from ._problem import build_problem
    from ._program import solve_program
    from ._relaxation import relax

    problem = build_problem(gold, system, restriction)
    bounds = relax(problem, ceiling, _EXACT_STEPS if exact else _QUICK_STEPS)
    cells, proved = bounds.cells, bounds.proved
    if exact and not proved:
        cells, proved = solve_program(problem, bounds)
    mapping = dict(divmod(cell, system.n_nodes) for cell in cells.tolist())
    return Match(mapping, _shared(gold, system, mapping), proved)


def fits_in_memory(gold: Facts, system: Facts) -> bool:
    """Whether `match` will search. If not, it only pairs nodes that look alike."""
    fact_pairs = sum(count * system.counts[key] for key, count in gold.counts.items())
    return max(gold.n_nodes, system.n_nodes) <= _MAX_NODES and fact_pairs <= _MAX_FACT_PAIRS


def _pair_lookalikes(gold: Facts, system: Facts) -> dict[int, int]:
    """Pair, in order, the nodes of which the same is said. This settles most correct parses."""
    free: dict[frozenset[Hashable], list[int]] = {}
    for j, description in reversed(list(enumerate(_descriptions(system)))):
        free.setdefault(description, []).append(j)
    return {i: free[it].pop() for i, it in enumerate(_descriptions(gold)) if free.get(it)}


def _descriptions(facts: Facts) -> list[frozenset[Hashable]]:
    keys: list[list[Hashable]] = [[] for _ in range(facts.n_nodes)]
    for i, j, key in facts.items:
        if i == j:
            keys[i].append(key)
    return [frozenset(own) for own in keys]


def _shared(gold: Facts, system: Facts, mapping: dict[int, int]) -> list[Fact]:
    theirs = set(system.items)
    return [f for f in gold.items if (mapping.get(f[0]), mapping.get(f[1]), f[2]) in theirs]
