"""From the encoder's layers to one vector for each token."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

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
        """Returns shape (B, T, width)."""
        layers = torch.cat([encoding.layers for encoding in encodings])
        n_tokens = max(len(encoding.pieces) for encoding in encodings)
        slots = [
            i * n_tokens + np.repeat(np.arange(len(e.pieces)), [len(ids) for ids in e.pieces])
            for i, e in enumerate(encodings)
        ]
        slot = torch.from_numpy(np.concatenate(slots)).to(layers.device)

        scores = self.scores.expand(len(encodings), -1)
        if self.training and self.dropout:
            dropped = torch.rand_like(scores) < self.dropout
            scores = scores.masked_fill(dropped & ~dropped.all(1, keepdim=True), -torch.inf)
        weights = scores.softmax(1)[slot // n_tokens]
        mixed = (self.norm(layers) * weights[..., None]).sum(1)
        pooled = mixed.new_zeros(len(encodings) * n_tokens, mixed.shape[1])
        tokens: Tensor = pooled.index_add(0, slot, mixed).unflatten(0, (len(encodings), n_tokens))
        return tokens
