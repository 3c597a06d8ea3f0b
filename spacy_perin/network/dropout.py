"""Dropout that draws four decisions from each random number."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """On a CPU, PyTorch's own spends longer on its random numbers than a layer on its product."""

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p):
            return x
        if not x.is_cpu or self.p == 1:
            return super().forward(x)
        bits = torch.empty(-(-x.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: x.numel()].view(x.shape).numpy()
        kept = torch.from_numpy(draws >= round((self.p - 0.5) * _LEVELS)).view(torch.uint8)
        return x * kept.to(x.dtype).mul_(1 / (1 - self.p))
