"""A module as one safetensors file that also describes its own shape."""

import json
from typing import Any, Protocol, Self

import safetensors.torch
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from spacy_perin.errors import PipelineError
from spacy_perin.network.int8 import SMALLEST_QUANTIZED, quantize

FORMAT_VERSION = 1
_DESCRIPTION = "__description__"
_SCALE = ":scale"


class Storable(Protocol):
    def to_json(self) -> dict[str, Any]: ...
    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state_dict: dict[str, Any], *, assign: bool) -> Any: ...


def dumps(module: Storable, *, int8: bool = False) -> bytes:
    """With `int8`, large matrices are stored as bytes with one scale for each row."""
    tensors: dict[str, Tensor] = {}
    for name, tensor in module.state_dict().items():
        tensor = tensor.cpu().contiguous()
        if int8 and tensor.dim() == 2 and tensor.numel() >= SMALLEST_QUANTIZED:
            tensor, tensors[name + _SCALE] = quantize(tensor)
        tensors[name] = tensor
    description = json.dumps({"version": FORMAT_VERSION, **module.to_json()}).encode()
    tensors[_DESCRIPTION] = torch.frombuffer(bytearray(description), dtype=torch.uint8)
    return safetensors.torch.save(tensors)


def loads[StorableT: Storable](kind: type[StorableT], data: bytes) -> tuple[StorableT, bool]:
    """The module on the CPU, in float32, and whether it was stored as int8."""
    tensors = safetensors.torch.load(data)
    description = json.loads(tensors.pop(_DESCRIPTION).numpy().tobytes())
    if description["version"] > FORMAT_VERSION:
        raise PipelineError(
            f"These weights have format version {description['version']}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-perin."
        )
    quantized = [name.removesuffix(_SCALE) for name in tensors if name.endswith(_SCALE)]
    for name in quantized:
        tensors[name] = tensors[name].float().mul_(tensors.pop(name + _SCALE))
    with torch.random.fork_rng(devices=[]), _Uninitialized():
        module = kind.from_json(description)
    module.load_state_dict(tensors, assign=True)
    return module, bool(quantized)


class _Uninitialized(TorchFunctionMode):
    """Skips `torch.nn.init`, whose random weights would be replaced at once."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", None) == "torch.nn.init":
            return kwargs["tensor"]
        return func(*args, **(kwargs or {}))
