"""Turn the network's probabilities into the chance of being right (Kull et al. 2017)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from spacy_perin.graph import Graph, normal_direction
from spacy_perin.metrics import score_pairs

Outcomes = list[tuple[float, bool]]
"""Scores, each with whether its node or edge was right."""

_IDENTITY = (1.0, 1.0, 0.0)
_DIGITS = 4
_MARGIN = 10**-_DIGITS
_ADDED = 0.5
"""The raw score of what postprocessing adds to keep a graph well-formed."""


@dataclass(frozen=True)
class Calibration:
    """With weights (a, b, c), the score `p` becomes `sigmoid(a log p - b log(1 - p) + c)`."""

    nodes: Sequence[float] = _IDENTITY
    edges: Sequence[float] = _IDENTITY

    @classmethod
    def fit(cls, pairs: Iterable[tuple[Graph, Graph]]) -> Calibration:
        """From (gold, parsed) graphs whose scores are not calibrated."""
        return cls(*map(_fit, outcomes(pairs, exact=False)))

    def apply(self, graph: Graph) -> None:
        for items, (a, b, c) in ((graph.nodes, self.nodes), (graph.edges, self.edges)):
            for item in items:
                p = _ADDED if item.score is None else min(max(item.score, _MARGIN), 1 - _MARGIN)
                item.score = round(1 / (1 + exp(b * log(1 - p) - a * log(p) - c)), _DIGITS)


def outcomes(
    pairs: Iterable[tuple[Graph, Graph]], *, exact: bool = True
) -> tuple[Outcomes, Outcomes]:
    """Those of the parsed nodes and edges.

    A node is right if the MRP metric counts its label and its anchor, and an edge if it counts
    the edge. `exact` is the metric's.
    """
    nodes: Outcomes = []
    edges: Outcomes = []
    for gold, parsed in pairs:
        [trace] = score_pairs([(gold, parsed)], exact=exact, trace=True, restrict_ucca=False)[
            "graphs"
        ]
        wrong = {
            (fact["component"], *fact["nodes"], *fact["values"][: fact["component"] == "edges"])
            for fact in trace["spurious"]
        }
        for node in parsed.nodes:
            right = wrong.isdisjoint({("labels", node.id), ("anchors", node.id)})
            nodes.append((node.score or 0, right))
        for edge in parsed.edges:
            source, target, label = normal_direction(edge)
            right = ("edges", source, target, label and label.lower()) not in wrong
            edges.append((edge.score or 0, right))
    return nodes, edges


def calibration_error(results: Outcomes, n_bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width.

    >>> calibration_error([(0.75, True), (0.75, False), (0.0, False), (0.0, False)])
    0.125
    """
    scores, right = np.array(results, float).reshape(-1, 2).T
    bins = np.minimum((scores * n_bins).astype(int), n_bins - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / max(len(results), 1))


def _fit(results: Outcomes) -> Sequence[float]:
    """Logistic regression, drawn slightly towards the identity so that a few cases suffice."""
    from scipy.optimize import minimize

    scores, right = np.array(results, float).reshape(-1, 2).T
    scores = scores.clip(_MARGIN, 1 - _MARGIN)
    inputs = np.stack([np.log(scores), -np.log1p(-scores), np.ones_like(scores)], 1)

    def loss(weights: NDArray[np.float64]) -> float:
        logits = inputs @ weights
        misfit = (np.logaddexp(0, logits) - right * logits).sum()
        return float(misfit + np.square(weights - _IDENTITY).sum()) / (len(results) + 1)

    best = minimize(loss, _IDENTITY, bounds=[(0, 20), (0, 20), (-20, 20)])
    return [round(weight, _DIGITS) for weight in best.x.tolist()]
