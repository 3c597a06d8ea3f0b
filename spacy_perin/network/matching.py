"""Pair gold nodes with queries, so that the loss needs no order of the nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product
from math import factorial, prod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from spacy_perin.network.batching import pad
from spacy_perin.network.gold import Gold
from spacy_perin.network.perin import Perin, Queries
from spacy_perin.network.settings import LossSettings

_MASKED_LOG = -100.0
_MASKED_PROBABILITY = 1e-8


@dataclass
class Proposals:
    """What every query of a batch proposes, padded.

    tokens: the token of each query, (B, Q). labels: log-probabilities, (B, Q, classes).
    anchors: logits, (B, Q, T, classes), unless anchors are artificial.
    """

    tokens: Tensor
    labels: Tensor
    anchors: Tensor | None
    mask: Tensor
    token_mask: Tensor

    @classmethod
    def of(cls, network: Perin, queries: Queries) -> Proposals:
        packing, mask = queries.packing, queries.packing.mask
        own = torch.arange(mask.shape[1], device=mask.device)[None] // network.settings.fertility
        anchors = None
        if network.anchor is not None:
            memory = queries.tokens.pad(queries.memory)
            anchors = network.anchor(packing.pad(queries.vectors), memory, own)
        labels = packing.pad(queries.labels)
        return cls(own.expand_as(mask), labels, anchors, mask, queries.tokens.mask)


@torch.no_grad()
def match(network: Perin, queries: Proposals, gold: Gold, settings: LossSettings) -> Tensor:
    """The query of each gold node, (B, N), by the Hungarian method.

    -1 marks padding, and a node that is left over when there are more nodes than queries.
    """
    from scipy.optimize import linear_sum_assignment

    with torch.autocast(gold.mask.device.type, enabled=False):
        label = _label_probabilities(queries, gold).clamp(min=1e-30).log()
        anchor = torch.zeros_like(label)
        if network.anchor is not None and queries.anchors is not None:
            anchor = network.anchor.match(queries.anchors, gold.anchors, queries.token_mask)
    if settings.anchor_masking:
        outside = (~gold.anchors[:, :, queries.tokens[0]] & gold.anchors.any(2, keepdim=True)).mT
        if settings.matching == "log":
            anchor = anchor + outside * _MASKED_LOG
        else:
            anchor = anchor.masked_fill(outside, np.log(_MASKED_PROBABILITY))
    scores = (label + anchor).cpu().numpy().astype(np.float64)
    if settings.matching == "probability":
        scores = np.exp(scores)

    rows = []
    sizes = zip(queries.mask.sum(1).tolist(), gold.mask.sum(1).tolist(), strict=True)
    for matrix, (n_queries, n_nodes) in zip(scores, sizes, strict=True):
        chosen, nodes = linear_sum_assignment(matrix[:n_queries, :n_nodes], maximize=True)
        rows.append(np.full(n_nodes, -1))
        rows[-1][nodes] = chosen
    return pad(rows, gold.mask.device, -1)


def _label_probabilities(queries: Proposals, gold: Gold) -> Tensor:
    """The probability that each query gives each node's label, (B, Q, N)."""
    probabilities = queries.labels.exp()
    totals = probabilities @ gold.labels.float().mT
    fertility = queries.mask.shape[1] // queries.token_mask.shape[1]
    sentence, node, token, number = gold.placed.T[..., None]
    query = token * fertility + torch.arange(fertility, device=token.device)
    placed = probabilities[sentence, query, number]
    return totals.index_put((sentence, query, node), placed, accumulate=True)


def break_ties(
    logits: NDArray[np.float32],
    edges: NDArray[np.int64],
    twins: Sequence[Sequence[int]],
    max_permutations: int,
) -> NDArray[np.intp]:
    """Swap twin nodes so that the edge loss is least. Returns the new position of each node.

    logits: edge presence between positions, (N, N). edges: gold (source, target) rows.

    The binary loss is a constant minus the logits of the gold edges, so their sum is maximised:
    over all orders while there are at most `max_permutations`, and greedily for the largest
    groups beyond that.
    """
    edges = np.unique(edges, axis=0)
    exhaustive, greedy = sorted(twins, key=len), []
    while exhaustive and prod(factorial(len(group)) for group in exhaustive) > max_permutations:
        greedy.append(exhaustive.pop())
    placed = np.ones(len(logits), bool)
    placed[[node for group in greedy for node in group]] = False

    def best(orders: NDArray[np.intp], among: Any) -> NDArray[np.intp]:
        sources, targets = edges[among].T
        order: NDArray[np.intp] = orders[
            logits[orders[:, sources], orders[:, targets]].sum(1).argmax()
        ]
        return order

    options = [sum(choice, ()) for choice in product(*map(permutations, exhaustive))]
    orders = np.tile(np.arange(len(logits)), (len(options), 1))
    orders[:, [node for group in exhaustive for node in group]] = options
    order = best(orders, placed[edges].all(1))

    for group in greedy:
        waiting = list(group)
        for position in group:
            gains = [
                logits[position, order[edges[(edges[:, 0] == n) & placed[edges[:, 1]], 1]]].sum()
                + logits[order[edges[(edges[:, 1] == n) & placed[edges[:, 0]], 0]], position].sum()
                for n in waiting
            ]
            node = waiting.pop(int(np.argmax(gains)))
            order[node], placed[node] = position, True
    return order
