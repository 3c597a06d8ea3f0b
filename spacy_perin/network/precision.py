"""Run matrix products in bfloat16 or int8 where the hardware has instructions for it."""

import copy
from itertools import chain
from typing import Any, Literal, TypeVar

import torch
from torch import Tensor, nn

Precision = Literal["auto", "float32", "bfloat16", "int8"]
ModuleT = TypeVar("ModuleT", bound=nn.Module)

SMALLEST_QUANTIZED = 16384
"""A matrix with fewer cells stays in float32."""


def resolve(
    precision: Precision, device: torch.device, *, is_train: bool, is_quantized: bool
) -> Precision:
    """What runs. `auto` takes int8 only for weights that came as int8; training never does."""
    on_cpu = device.type == "cpu"
    if precision in ("float32", "bfloat16"):
        return precision
    if on_cpu and not is_train and (precision == "int8" or (is_quantized and _has("avx512_vnni"))):
        return "int8"
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    return "bfloat16" if on_cpu and _has("avx512_bf16") else "float32"


def _has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and the scale of each row as a column."""
    magnitudes = matrix.abs()
    scales = magnitudes.amax(1, keepdim=True).clamp_(min=1e-12).div_(127)
    return torch.div(matrix, scales, out=magnitudes).round_().to(torch.int8), scales


class Int8Linear(nn.Module):
    """Each row of the input has its own scale, so its output does not depend on the others."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = quantize(linear.weight.detach())
        self.weight, self.scales = weight.T.contiguous(), scales[:, 0]
        self.bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        rows, scales = quantize(x.flatten(0, -2))
        sums = torch._int_mm(rows, self.weight)
        y = sums.view(torch.float32).copy_(sums).mul_(scales)  # in place, to stay in the cache
        return torch.addcmul(self.bias, y, self.scales, out=y).view(*x.shape[:-1], y.shape[1])


def inference_twin(module: ModuleT, precision: Precision) -> ModuleT:
    """A copy whose linear layers are converted once, and that shares all else with `module`."""
    memo: dict[int, Any] = {id(t): t for t in chain(module.parameters(), module.buffers())}
    for layer in module.modules():
        memo.update({id(shared): shared for shared in getattr(layer, "read_only", ())})
        if not isinstance(layer, nn.Linear):
            continue
        if precision == "bfloat16":
            for parameter in layer.parameters():
                memo[id(parameter)] = nn.Parameter(parameter.detach().bfloat16(), False)
        elif layer.weight.numel() >= SMALLEST_QUANTIZED:
            memo[id(layer)] = Int8Linear(layer)
    return copy.deepcopy(module, memo).eval()
