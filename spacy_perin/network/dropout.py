"""Dropout that draws four decisions from each random number."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


def dropout(x: Tensor, rate: float) -> Tensor:
    """On a CPU, PyTorch's own spends longer on its random numbers than a layer on its product."""
    if not (x.is_cpu and 0 < rate < 1):
        return nn.functional.dropout(x, rate)
    bits = torch.empty(-(-x.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: x.numel()].view(x.shape).numpy()
    kept = torch.from_numpy(draws >= round((rate - 0.5) * _LEVELS)).view(torch.uint8)
    return (x * kept).mul_(1 / (1 - rate))  # the backward pass keeps one byte a cell


class Dropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        return dropout(x, self.p) if self.training else x

    __call__ = forward  # spares inference the cost of looking for hooks
