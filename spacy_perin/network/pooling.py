"""From the encoder's layers to one vector for each token."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from spacy_perin.network.batching import send
from spacy_perin.network.encoder import Encoding


class LayerMix(nn.Module):
    """A softmax-weighted sum of the normalised layers, summed over each token's subwords.

    In training, each sentence drops each layer with probability `dropout`.
    """

    def __init__(self, *, n_layers: int, width: int, dropout: float) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(n_layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = dropout

    def forward(self, encodings: Sequence[Encoding]) -> Tensor:
        """Returns a row for each token of the batch."""
        layers = torch.cat([encoding.layers for encoding in encodings])
        counts = [len(ids) for encoding in encodings for ids in encoding.pieces]
        weights = self.scores.softmax(0)
        if self.training and self.dropout:
            scores = self.scores.expand(len(encodings), -1)
            dropped = torch.rand_like(scores) < self.dropout
            scores = scores.masked_fill(dropped & ~dropped.all(1, keepdim=True), -torch.inf)
            weights = scores.softmax(1)[_owners([len(e.layers) for e in encodings], layers.device)]
        mixed = (self.norm(layers) * weights[..., None]).sum(1)
        pooled = mixed.new_zeros(len(counts), mixed.shape[1])
        tokens: Tensor = pooled.index_add_(0, _owners(counts, layers.device), mixed)
        return tokens


def _owners(counts: list[int], device: torch.device) -> Tensor:
    return send(np.arange(len(counts)).repeat(counts), device)
