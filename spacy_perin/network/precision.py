"""Run matrix products in bfloat16 or int8 where the hardware has instructions for it."""

import copy
from functools import cache
from itertools import chain
from typing import Any, Literal

import torch
from torch import nn

from spacy_perin.network import int8

Precision = Literal["auto", "float32", "bfloat16", "int8"]


def resolve(
    precision: Precision, device: torch.device, *, is_train: bool, is_quantized: bool
) -> Precision:
    """What runs. `auto` takes int8 only for weights that came as int8; training never does."""
    on_cpu = device.type == "cpu"
    if precision in ("float32", "bfloat16"):
        return precision
    if on_cpu and not is_train and (precision == "int8" or (is_quantized and _has("avx2"))):
        return "int8"
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    return "bfloat16" if on_cpu and _has("avx512_bf16") else "float32"


@cache
def _has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


def inference_twin[ModuleT: nn.Module](module: ModuleT, precision: Precision) -> ModuleT:
    """A copy whose linear layers are converted once, and that shares all else with `module`."""
    memo: dict[int, Any] = {id(t): t for t in chain(module.parameters(), module.buffers())}
    for layer in module.modules():
        memo.update({id(shared): shared for shared in getattr(layer, "read_only", ())})
        if not isinstance(layer, nn.Linear):
            continue
        if precision == "bfloat16":
            for parameter in layer.parameters():
                memo[id(parameter)] = nn.Parameter(parameter.detach().bfloat16(), False)
        elif layer.weight.numel() >= int8.SMALLEST_QUANTIZED:
            memo[id(layer)] = _int8_linear(layer)
    twin = copy.deepcopy(module, memo).eval()
    for layer in twin.modules():  # plain attributes spare each access `Module.__getattr__`
        vars(layer).update(layer._modules | layer._parameters)
    return twin


def _int8_linear(layer: nn.Linear) -> int8.Linear:
    if _has("avx2") and not _has("avx512_vnni"):
        return int8.Avx2Linear(layer, has_vnni=_has("avx_vnni"))
    return int8.Linear(layer)
