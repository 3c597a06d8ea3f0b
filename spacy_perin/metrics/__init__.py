"""Scores for system graphs against gold graphs. Each metric is one module."""

from ._pairing import pair_graphs
from .mrp import COMPONENTS, score, score_pairs

__all__ = ["COMPONENTS", "pair_graphs", "score", "score_pairs"]
