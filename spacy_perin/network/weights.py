"""A module as one safetensors file that also describes its own shape."""

import json
from typing import Any, Protocol, Self, TypeVar

import safetensors.torch
import torch
from torch import Tensor

from spacy_perin.errors import PipelineError

FORMAT_VERSION = 1
_DESCRIPTION = "__description__"
_SCALE = ":scale"
_SMALLEST_QUANTIZED = 16384


class Storable(Protocol):
    def to_json(self) -> dict[str, Any]: ...
    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state_dict: dict[str, Any]) -> Any: ...


StorableT = TypeVar("StorableT", bound=Storable)


def dumps(module: Storable, *, int8: bool = False) -> bytes:
    """With `int8`, large matrices are stored as bytes with one scale for each row."""
    tensors: dict[str, Tensor] = {}
    for name, tensor in module.state_dict().items():
        tensor = tensor.cpu().contiguous()
        if int8 and tensor.dim() == 2 and tensor.numel() >= _SMALLEST_QUANTIZED:
            scale = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            tensors[name + _SCALE] = scale
            tensor = (tensor / scale).round().to(torch.int8)
        tensors[name] = tensor
    description = json.dumps({"version": FORMAT_VERSION, **module.to_json()}).encode()
    tensors[_DESCRIPTION] = torch.frombuffer(bytearray(description), dtype=torch.uint8)
    return safetensors.torch.save(tensors)


def loads(kind: type[StorableT], data: bytes) -> StorableT:
    """The module on the CPU, in float32."""
    tensors = safetensors.torch.load(data)
    description = json.loads(tensors.pop(_DESCRIPTION).numpy().tobytes())
    if description["version"] > FORMAT_VERSION:
        raise PipelineError(
            f"These weights have format version {description['version']}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-perin."
        )
    for name in [name for name in tensors if name.endswith(_SCALE)]:
        tensors[name.removesuffix(_SCALE)] = tensors[name.removesuffix(_SCALE)] * tensors.pop(name)
    with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random state alone
        module = kind.from_json(description)
    module.load_state_dict(tensors)
    return module
