"""The AM parser's loss: the negative log-likelihood of each part of the gold tree."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import nll_loss

from spacy_perin.am import NO_TARGET, Targets
from spacy_perin.coding import Target
from spacy_perin.network.am import AmNetwork
from spacy_perin.network.batching import pad, take
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.gold import Gold
from spacy_perin.network.losses import label_loss
from spacy_perin.network.settings import LossSettings
from spacy_perin.text.words import Spaced


def tree_loss(
    network: AmNetwork,
    sentences: Sequence[Spaced],
    encodings: Sequence[Encoding],
    nodes: Sequence[Target],
    trees: Sequence[Targets],
) -> Tensor:
    """The sum over all words and heads. Operations are scored on the gold edges."""
    vectors, mask = network(sentences, encodings)

    def root_first(rows: Iterable[NDArray[np.int64]]) -> Tensor:
        return pad([np.roll(row, 1) for row in rows], mask.device, NO_TARGET)

    heads = root_first(_heads(tree.heads) for tree in trees)
    operations = network.operations(vectors, heads.clamp(min=0))
    gold = Gold.of(nodes, network.inventory, mask.device)
    own = take(vectors, 1 + gold.anchors.int().argmax(2))
    parts = [
        (network.arcs(vectors, mask), heads),
        (operations, root_first(tree.operations for tree in trees)),
        (network.constant(vectors), root_first(tree.constants for tree in trees)),
        (network.label(vectors), root_first(tree.labels for tree in trees)),
        (network.tag(own), gold.features[..., 0]),
    ]
    losses = [
        nll_loss(scores.flatten(0, 1), classes.flatten(), ignore_index=NO_TARGET, reduction="sum")
        for scores, classes in parts
    ]
    lemmas = label_loss(network.lemma(own), gold.labels, LossSettings())
    return torch.stack([*losses, torch.where(gold.mask, lemmas, 0).sum()]).sum()


def _heads(positions: NDArray[np.int64]) -> NDArray[np.int64]:
    """The root becomes head 0 and has none itself, and an ignored word heads itself."""
    size = len(positions)
    heads = np.where(positions, positions % size, np.arange(1, size + 1))
    heads[-1] = NO_TARGET
    return heads
