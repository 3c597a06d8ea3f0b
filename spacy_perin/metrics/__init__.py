"""Scores for system graphs against gold graphs. Each metric is one module, listed in `METRICS`."""

from ._pairing import pair_graphs
from ._scoring import METRICS, score, score_pairs
from .mrp import COMPONENTS

__all__ = ["COMPONENTS", "METRICS", "pair_graphs", "score", "score_pairs"]
