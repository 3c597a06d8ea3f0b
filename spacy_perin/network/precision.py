"""Run matrix products in bfloat16 where the hardware has instructions for it."""

import copy
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, TypeVar

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

Precision = Literal["auto", "float32", "bfloat16"]
ModuleT = TypeVar("ModuleT", bound=nn.Module)


def uses_bfloat16(precision: Precision, device: torch.device) -> bool:
    if precision != "auto":
        return precision == "bfloat16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def autocast(precision: Precision, device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bfloat16(precision, device))


def attention_kernels(device: torch.device, *, is_train: bool) -> AbstractContextManager[Any]:
    """On a CPU, the fused kernel's backward pass is slow for sequences as short as sentences."""
    return sdpa_kernel(SDPBackend.MATH) if is_train and device.type == "cpu" else nullcontext()


def bfloat16_twin(module: ModuleT) -> ModuleT:
    """A copy for inference under autocast, whose linear layers need no cast on each call.

    It shares every other parameter with `module`.
    """
    memo: dict[int, Any] = {id(parameter): parameter for parameter in module.parameters()}
    for layer in module.modules():
        if isinstance(layer, nn.Linear):
            for parameter in layer.parameters():
                memo[id(parameter)] = nn.Parameter(parameter.detach().bfloat16(), False)
        memo.update({id(shared): shared for shared in getattr(layer, "read_only", ())})
    return copy.deepcopy(module, memo).eval()
