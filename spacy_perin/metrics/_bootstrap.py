"""A confidence interval for F1 by the percentile bootstrap (Efron 1979), resampling graphs."""

from typing import Any

import numpy as np

_LEVEL = 0.95


def interval(counts: list[tuple[int, int]], samples: int, *, if_empty: float) -> dict[str, Any]:
    """The seed is fixed, so the result is repeatable.

    Args:
        counts: For each graph, its shared tuples and the sum of its gold and system tuples.
        if_empty: The F1 of a sample that has no tuples.
    """
    table = np.array(counts, np.int64).reshape(-1, 2)
    rng = np.random.default_rng(0)
    scores = []
    for _ in range(samples):
        shared, total = table[rng.integers(len(table) or 1, size=len(table))].sum(0)
        scores.append(2 * shared / total if total else if_empty)
    low, high = np.quantile(scores, [(1 - _LEVEL) / 2, (1 + _LEVEL) / 2]).tolist()
    return {"low": low, "high": high, "level": _LEVEL, "samples": samples}
