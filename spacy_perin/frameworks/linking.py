"""Ways to choose a graph's edges from the scores of all pairs of nodes."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_perin.graph import Edge, Node

LIKELY = 0.5
PLAUSIBLE = 0.01
"""Below this, an edge is not worth having just to connect nodes."""

_SURE = 50.0


@dataclass(slots=True)
class Candidates:
    """The N nodes of a sentence, numbered by position, and the evidence for edges among them.

    tops: the best tops. top_logits: (N,). presence: probabilities, (N, N).
    label_logits: (N, N, labels), where minus infinity rules a label out.
    attribute_logits: (N, N, attributes), over the combinations in `attributes`.
    parallel: whether a pair may have several edges.
    """

    nodes: list[Node]
    tops: list[int]
    top_logits: NDArray[np.float32]
    presence: NDArray[np.float32]
    labels: list[str]
    label_logits: NDArray[np.float32]
    attributes: list[dict[str, Any]]
    attribute_logits: NDArray[np.float32]
    parallel: bool

    def restrict(self, once: NDArray[np.bool_], barred: NDArray[np.bool_] | bool = False) -> None:
        """Give each of the labels `once` only to a source's likeliest target for it.

        `barred` labels, which broadcast to (N, N, labels), go to none. A pair is then only as
        likely as its best remaining label, and takes one of the others only if it has no choice.
        """
        odds = np.exp(self.label_logits.clip(max=_SURE))
        np.fill_diagonal(self.presence, 0)
        chances = self.presence[:, :, None] * (odds / (1 + odds))
        lost = barred | (once & (chances < chances.max(1, keepdims=True)))
        self.presence = (chances * ~lost).max(2)
        self.label_logits = self.label_logits - np.float32(_SURE) * lost

    def edges(self, pairs: list[tuple[int, int]]) -> list[Edge]:
        """Each pair's likely labels, or else its best."""
        if not pairs:
            return []
        pairs = sorted(pairs)
        cells = tuple(np.array(pairs).T)
        logits = self.label_logits[cells]
        chosen = (logits > 0) & self.parallel
        chosen[np.arange(len(pairs)), logits.argmax(1)] = True
        chosen &= logits > -np.inf
        presence, kinds = self.presence[cells].tolist(), self.attribute_logits[cells].argmax(1)
        rows, labels = chosen.nonzero()
        return [
            Edge(
                source=pairs[row][0],
                target=pairs[row][1],
                label=self.labels[label] or None,
                attributes=dict(self.attributes[kinds[row]]),
                score=presence[row] / (1 + exp(min(-logit, 50))),
            )
            for row, label, logit in zip(
                rows.tolist(), labels.tolist(), logits[chosen].tolist(), strict=True
            )
        ]


def link_freely(candidates: Candidates) -> list[Edge]:
    """Every likely edge, and no other."""
    return candidates.edges(choose_pairs(candidates.presence, enough=0))


def link_likely(candidates: Candidates) -> list[Edge]:
    """As published: then the likeliest that join components, up to N - 1 edges in all."""
    return candidates.edges(choose_pairs(candidates.presence, enough=len(candidates.nodes) - 1))


def link_connected(candidates: Candidates) -> list[Edge]:
    """Every likely edge, then the likeliest that join components until there is one."""
    return candidates.edges(choose_pairs(candidates.presence, enough=candidates.presence.size))


def choose_pairs(
    presence: NDArray[np.float32],
    enough: int,
    claim: Callable[[int, int], bool] = lambda source, target: True,
    least: float = 0.0,
) -> list[tuple[int, int]]:
    """The likely pairs, then the likeliest that join components until there are `enough`.

    `claim` is asked for each pair that would be chosen, likeliest first, and may refuse it.
    No pair has a presence below `least`.
    """
    n_components = n_nodes = len(presence)
    n_likely = np.count_nonzero(presence >= LIKELY)
    component = list(range(n_nodes))
    chosen: list[tuple[int, int]] = []
    cells = np.flatnonzero(presence >= least)
    for rank, cell in enumerate(cells[np.argsort(-presence.flat[cells], kind="stable")].tolist()):
        if rank >= n_likely and (len(chosen) >= enough or n_components == 1):
            break
        source, target = divmod(cell, n_nodes)
        old, new = component[source], component[target]
        wanted = old != new or (rank < n_likely and source != target)
        if wanted and claim(source, target):
            chosen.append((source, target))
            if old != new:
                component = [new if c == old else c for c in component]
                n_components -= 1
    return chosen
