"""Linear layers that multiply bytes.

Each row of the input has its own scale, so its output does not depend on the batch.
"""

import torch
from torch import Tensor, nn

SMALLEST_QUANTIZED = 16384
"""A matrix with fewer cells stays in float32."""

_LEAST_SCALE = torch.tensor(1e-14)


def quantize(matrix: Tensor, largest: int = 127) -> tuple[Tensor, Tensor]:
    """Bytes, and the scale of each row as a column."""
    magnitudes = matrix.abs()
    scales = torch.add(_LEAST_SCALE, magnitudes.amax(1, keepdim=True), alpha=1 / largest)
    return torch.div(matrix, scales, out=magnitudes).round_().to(torch.int8), scales


class Linear(nn.Module):
    """For inference. PyTorch has a fast kernel for it only with AVX-512 VNNI."""

    largest = 127

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = quantize(linear.weight.detach())
        self.weight, self.scales = self._arrange(weight), scales[:, 0]
        self.bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        if x.dim() > 2:
            return self.forward(x.flatten(0, -2)).view(*x.shape[:-1], len(self.scales))
        rows, scales = quantize(x, self.largest)
        y = self._multiply(rows).mul_(scales)
        return torch.addcmul(self.bias, y, self.scales, out=y)

    __call__ = forward  # a single sentence makes fifty calls, and none needs hooks

    def _arrange(self, weight: Tensor) -> Tensor:
        return weight.T.contiguous()

    def _multiply(self, rows: Tensor) -> Tensor:
        sums = torch._int_mm(rows, self.weight)
        return sums.view(torch.float32).copy_(sums)  # in place, to stay in the cache


class Avx2Linear(Linear):
    """oneDNN's kernel. Without VNNI, it adds products in 16 bits, so inputs get only 7."""

    def __init__(self, linear: nn.Linear, *, has_vnni: bool) -> None:
        super().__init__(linear)
        self.largest = 127 if has_vnni else 63
        self.unscaled = (
            torch.ones_like(self.scales),
            torch.zeros_like(self.scales, dtype=torch.long),
        )

    def _arrange(self, weight: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_prepack(weight, None)

    def _multiply(self, rows: Tensor) -> Tensor:
        zero = self.largest + 1
        unsigned = rows.view(torch.uint8).add_(zero)
        return torch.ops.onednn.qlinear_pointwise.default(
            unsigned,
            1.0,
            zero,
            self.weight,
            *self.unscaled,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
