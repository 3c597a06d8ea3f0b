"""How Thinc holds one of this package's PyTorch modules."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Self

import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch
from torch import nn

from spacy_perin.errors import PipelineError
from spacy_perin.network import peers, weights
from spacy_perin.network.am import AmNetwork
from spacy_perin.network.encoder import Encoder
from spacy_perin.network.perin import Perin
from spacy_perin.network.precision import Precision, inference_twin, resolve
from spacy_perin.pipeline.optimizer import GroupedAdamW, Role

_GPU_BUDGET = 16384
_TRAINING_BUDGET = 1024
_INFERENCE_BUDGET = 384
"""Small enough for a layer's input and output to stay in a processor's cache."""


class ModuleShim[ModuleT: (Encoder, Perin, AmNetwork)](Shim):
    """The module is held and trained in float32, whatever precision it runs in.

    It is saved as safetensors with its own shape, so loading needs neither config nor network.
    Weights that came as int8 are saved as int8 until training changes them.
    """

    kind: type[ModuleT]
    _model: ModuleT | None
    _transient: tuple[str, ...] = ("_twin", "optimizer")
    _was_sent = False

    def __init__(self, precision: Precision) -> None:
        super().__init__(None)
        _guard_forks()
        self.precision = precision
        self.device: torch.device = get_torch_default_device()
        self.optimizer: Optimizer | None = None
        self.is_quantized = False
        self._twin: tuple[Precision, ModuleT] | None = None

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> ModuleT:
        if self._model is None:
            raise PipelineError(
                "This pipeline has no weights yet. Train it with `spacy train`, or call "
                "`nlp.initialize` with examples that have gold graphs."
            )

        return self._model

    def budget(self, *, is_train: bool) -> int:
        """How many padded subwords or tokens go through the module at once."""
        if self.device.type != "cpu":
            return _GPU_BUDGET
        return _TRAINING_BUDGET if is_train else _INFERENCE_BUDGET

    def hold(self, module: ModuleT) -> None:
        self._model = module.to(self.device)
        self._twin = self.optimizer = None
        self.is_quantized = False

    @contextmanager
    def running(self, *, is_train: bool) -> Iterator[ModuleT]:
        """The module, in the right mode and precision."""
        if self._was_sent:
            _limit_worker()
        module = self.module
        precision = resolve(
            self.precision, self.device, is_train=is_train, is_quantized=self.is_quantized
        )
        if not is_train and precision != "float32":
            if self._twin is None or self._twin[0] != precision:
                self._twin = precision, inference_twin(module, precision)
            module = self._twin[1]
        elif module.training != is_train:
            module.train(is_train)
        with (
            torch.inference_mode(not is_train),
            torch.autocast(self.device.type, torch.bfloat16, enabled=precision == "bfloat16"),
        ):
            yield module

    def step(self, optimizer: Optimizer, role: Role, parameters: Sequence[nn.Parameter]) -> None:
        """Apply the gradients and clear them."""
        self.optimizer, self._twin, self.is_quantized = optimizer, None, False
        if role != "loss_weights":  # their gradient is the whole batch's in every process
            peers.add_up(parameter.grad for parameter in parameters if parameter.grad is not None)
        if isinstance(optimizer, GroupedAdamW):
            optimizer.group(role, parameters).step()
            return
        for i, parameter in enumerate(parameters):
            if parameter.grad is not None:
                key = (self.id, f"{role}.{i}")
                updated, _ = optimizer(key, torch2xp(parameter.data), torch2xp(parameter.grad))
                parameter.data.copy_(xp2torch(updated, device=self.device))
                parameter.grad = None

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = (
            torch.device("cuda", device_id) if device_type == "gpu" else torch.device("cpu")
        )
        if self.is_loaded:
            self.module.to(self.device)
            self._twin = self.optimizer = None

    def to_bytes(self) -> bytes:
        return weights.dumps(self.module, int8=self.is_quantized) if self.is_loaded else b""

    def from_bytes(self, data: bytes) -> Self:
        if data:
            module, is_quantized = weights.loads(self.kind, data)
            self.hold(module)
            self.is_quantized = is_quantized
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(self._transient) | {"_model": self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _guard_forks()
        self.__dict__.update(state, _model=None, _was_sent=True, device=get_torch_default_device())
        self.from_bytes(state["_model"])


@cache
def _limit_worker() -> None:
    """A worker that is sent a pipeline gets one thread, or all would compete for every core."""
    if multiprocessing.parent_process():
        torch.set_num_threads(1)


@cache
def _guard_forks() -> None:
    """So does a forked one, which hangs in OpenMP if it uses threads after its parent has."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
