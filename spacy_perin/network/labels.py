"""The classifier over label rules."""

import torch
from torch import Tensor, nn

from spacy_perin.network.dropout import Dropout

_LEAST_PROBABILITY = 1e-30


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
        """From (..., width) to log-probabilities (..., classes)."""
        x = self.dropout(x)
        if self.n_mixtures == 1:
            logits: Tensor = self.output(x)
            return logits.float().log_softmax(-1)
        logits = self.output(self.components(x).tanh().unflatten(-1, (self.n_mixtures, -1)))
        weights = nn.functional.logsigmoid(self.gates(x).float()).softmax(-1)
        with torch.autocast(x.device.type, enabled=False):
            mixed = weights[..., None, :] @ logits.softmax(-1, dtype=torch.float32)
        return mixed[..., 0, :].clamp(min=_LEAST_PROBABILITY).log()
