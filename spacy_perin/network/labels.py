"""The classifier over label rules."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from spacy_perin.network.dropout import Dropout

_LEAST_PROBABILITY = 1e-30
_ROWS = 256
"""A mixture is computed in parts, and again for the backward pass, to spare a gigabyte."""


class LabelHead(nn.Module):
    """A softmax or, with `n_mixtures` above 1, a mixture of softmaxes (Yang et al. 2018).

    The mixture is `sum_k pi_k softmax(W tanh(A_k h + a_k) + b)`, where `pi` are sigmoids
    divided by their sum.
    """

    def __init__(self, *, width: int, n_classes: int, n_mixtures: int, dropout: float) -> None:
        super().__init__()
        self.n_mixtures = n_mixtures
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(width, n_classes)
        if n_mixtures > 1:
            self.components = nn.Linear(width, n_mixtures * width)
            self.gates = nn.Linear(width, n_mixtures)

    def forward(self, x: Tensor) -> Tensor:
        """From (rows, width) to log-probabilities (rows, classes)."""
        x = self.dropout(x)
        if self.n_mixtures == 1:
            logits: Tensor = self.output(x)
            return logits.float().log_softmax(-1)
        mix = partial(checkpoint, self._mix, use_reentrant=False) if self.training else self._mix
        return torch.cat(list(map(mix, x.split(_ROWS)))).clamp(min=_LEAST_PROBABILITY).log()

    def _mix(self, x: Tensor) -> Tensor:
        logits: Tensor = self.output(self.components(x).tanh().unflatten(1, (self.n_mixtures, -1)))
        weights = nn.functional.logsigmoid(self.gates(x).float()).softmax(1)
        with torch.autocast(x.device.type, enabled=False):
            return (weights[:, None] @ logits.softmax(2, dtype=torch.float32))[:, 0]
