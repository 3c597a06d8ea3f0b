"""Counting shared tuples over a corpus, in the same way for every metric."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import PerinError
from ..graph import Graph
from . import edm, mrp, sdp, smatch
from ._differences import differences
from ._pairing import pair_graphs, pair_in_order
from .matching import Fact, Facts, Match, fits_in_memory, match


class Metric(NamedTuple):
    """`tuples` gives a graph's facts, each keyed by one of the `components` first."""

    components: tuple[str, ...]
    tuples: Callable[[Graph], Facts]


METRICS = {
    "mrp": Metric(mrp.COMPONENTS, mrp.tuples),
    "smatch": Metric(smatch.COMPONENTS, smatch.tuples),
    "edm": Metric(edm.COMPONENTS, edm.tuples),
    "sdp": Metric(sdp.COMPONENTS, sdp.tuples),
}


def score(
    gold: Iterable[Graph],
    system: Iterable[Graph],
    metric: str = "mrp",
    *,
    in_order: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Pair two corpora, then score them as `score_pairs` does, with its `options`.

    Args:
        in_order: Whether graphs pair by position, and not by language, framework and id.
    """
    pair = pair_in_order if in_order else pair_graphs
    return score_pairs(pair(gold, system), metric, **options)


def score_pairs(
    pairs: Iterable[tuple[Graph, Graph | None]],
    metric: str = "mrp",
    *,
    exact: bool = True,
    restrict_ucca: bool = True,
    bootstrap: int = 0,
    trace: bool = False,
) -> dict[str, Any]:
    """Count the tuples that each (gold, system) pair shares under its best node mapping.

    Args:
        pairs: Read one at a time. None stands for a missing system graph, which counts as empty.
        metric: One of `METRICS`.
        exact: Whether to run an integer program where bounds alone prove no mapping best.
        restrict_ucca: Whether MRP's mappings of UCCA must respect the tree, as they must in mtool.
        bootstrap: If positive, the number of resamplings for a 95% `interval` around the F1.
        trace: Whether to list under `graphs` each graph's counts and its wrong tuples.

    Returns:
        For each of the metric's components and for `all`, the numbers of gold, system and shared
        tuples (`g`, `s`, `c`) with precision, recall and F1 (`p`, `r`, `f`). Beside them, the
        numbers of gold graphs (`n`), of those without a system graph (`missing`), and of those
        whose mapping was not proved best (`inexact`), which can only lower the score.
    """
    if metric not in METRICS:
        raise PerinError(f"unknown metric {metric!r}; choose from {', '.join(METRICS)}")
    components, tuples = METRICS[metric]
    result: dict[str, Any] = {"n": 0, "missing": 0, "inexact": 0}
    g: Counter[str] = Counter()
    s: Counter[str] = Counter()
    c: Counter[str] = Counter()
    counts, graphs = [], []
    for gold, answer in pairs:
        gold, system = _with_shared_text(gold, answer or Graph())
        ours, theirs = tuples(gold), tuples(system)
        restricted = restrict_ucca and metric == "mrp" and _is_ucca(gold) and _is_ucca(system)
        best = _best_match(ours, theirs, exact, restricted)
        result["n"] += 1
        result["missing"] += answer is None
        result["inexact"] += not best.proved
        for total, facts in ((g, ours.items), (s, theirs.items), (c, best.shared)):
            total.update(_components(facts))
        if bootstrap > 0:
            counts.append((len(best.shared), len(ours.items) + len(theirs.items)))
        if trace:
            rates = _rates(len(ours.items), len(theirs.items), len(best.shared), answer is not None)
            graphs.append({"id": gold.id, **rates, **differences(gold, system, ours, theirs, best)})
    answered = result["n"] > 0 and not result["missing"]
    for name in components:
        result[name] = _rates(g[name], s[name], c[name], False)
    result["all"] = _rates(g.total(), s.total(), c.total(), answered)
    if bootstrap > 0:
        from ._bootstrap import interval

        result["interval"] = interval(counts, bootstrap, if_empty=float(answered))
    if trace:
        result["graphs"] = graphs
    return result


def _with_shared_text(gold: Graph, system: Graph) -> tuple[Graph, Graph]:
    """Anchors are read in a text, so a graph that lacks one, as native EDS does, borrows it."""
    if (gold.input is None) == (system.input is None):
        return gold, system
    text = gold.input or system.input
    return replace(gold, input=text), replace(system, input=text)


def _is_ucca(graph: Graph) -> bool:
    """The restriction compares yields, so it needs the text."""
    return graph.framework == "ucca" and bool(graph.input)


def _best_match(gold: Facts, system: Facts, exact: bool, restricted: bool) -> Match:
    if not restricted or gold.items == system.items or not fits_in_memory(gold, system):
        return match(gold, system, exact=exact)
    from ._ucca import ucca_restriction

    return match(gold, system, exact=exact, restriction=ucca_restriction(gold, system))


def _components(facts: Iterable[Fact]) -> list[str]:
    return [key[0] for _, _, key in facts]


def _rates(g: int, s: int, c: int, empty_is_right: bool) -> dict[str, float]:
    if empty_is_right and g == s == 0:
        return {"g": 0, "s": 0, "c": 0, "p": 1.0, "r": 1.0, "f": 1.0}
    p = c / s if s else 0.0
    r = c / g if g else 0.0
    return {"g": g, "s": s, "c": c, "p": p, "r": r, "f": 2 * p * r / (p + r) if c else 0.0}
