"""The metric of the MRP shared tasks (Oepen et al. 2019), with the conventions of mtool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..graph import Graph
from ._pairing import pair_graphs
from ._tuples import COMPONENTS, mrp_tuples
from .matching import Facts, Match, fits_in_memory, match

__all__ = ["COMPONENTS", "score", "score_pairs"]


def score(
    gold: Iterable[Graph],
    system: Iterable[Graph],
    *,
    exact: bool = True,
    restrict_ucca: bool = True,
) -> dict[str, Any]:
    """Pair two corpora by language, framework and id, then score them as `score_pairs` does."""
    return score_pairs(pair_graphs(gold, system), exact=exact, restrict_ucca=restrict_ucca)


def score_pairs(
    pairs: Iterable[tuple[Graph, Graph | None]], *, exact: bool = True, restrict_ucca: bool = True
) -> dict[str, Any]:
    """Count the tuples that each (gold, system) pair shares under its best node mapping.

    Args:
        pairs: Read one at a time. None stands for a missing system graph, which counts as empty.
        exact: Whether to run an integer program where bounds alone prove no mapping best.
        restrict_ucca: Whether UCCA mappings must respect the tree, as they must in mtool.

    Returns:
        For each of `COMPONENTS` and for `all`, the numbers of gold, system and shared tuples
        (`g`, `s`, `c`) with precision, recall and F1 (`p`, `r`, `f`). Beside them, the numbers
        of gold graphs (`n`), of those without a system graph (`missing`), and of those whose
        mapping was not proved best (`inexact`), which can only lower the score.
    """
    result: dict[str, Any] = {"n": 0, "missing": 0, "inexact": 0}
    g: Counter[str] = Counter()
    s: Counter[str] = Counter()
    c: Counter[str] = Counter()
    for gold, system in pairs:
        result["n"] += 1
        gold_tuples = mrp_tuples(gold)
        g.update(_components(gold_tuples.items))
        if system is None:
            result["missing"] += 1
            continue
        system_tuples = mrp_tuples(system)
        s.update(_components(system_tuples.items))
        restricted = restrict_ucca and _is_ucca(gold) and _is_ucca(system)
        best = _best_match(gold_tuples, system_tuples, exact, restricted)
        c.update(_components(best.shared))
        result["inexact"] += not best.proved
    for name in COMPONENTS:
        result[name] = _rates(g[name], s[name], c[name])
    result["all"] = _rates(g.total(), s.total(), c.total())
    return result


def _is_ucca(graph: Graph) -> bool:
    """The restriction compares yields, so it needs the text."""
    return graph.framework == "ucca" and bool(graph.input)


def _best_match(gold: Facts, system: Facts, exact: bool, restricted: bool) -> Match:
    if not (restricted and fits_in_memory(gold, system)):
        return match(gold, system, exact=exact)
    from ._ucca import ucca_restriction

    return match(gold, system, exact=exact, restriction=ucca_restriction(gold, system))


def _components(tuples: Iterable[tuple[int, int, Any]]) -> list[str]:
    return [key[0] for _, _, key in tuples]


def _rates(g: int, s: int, c: int) -> dict[str, float]:
    p = c / s if s else 0.0
    r = c / g if g else 0.0
    return {"g": g, "s": s, "c": c, "p": p, "r": r, "f": 2 * p * r / (p + r) if c else 0.0}
