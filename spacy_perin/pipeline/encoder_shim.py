"""The encoder as Thinc holds it, with a backward pass that waits for its listeners."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Self

import torch
from thinc.api import Optimizer
from torch import Tensor
from torch.nn import Parameter

from spacy_perin.network.encoder import Encoder, Encoding
from spacy_perin.network.precision import Precision
from spacy_perin.pipeline import bundled
from spacy_perin.pipeline.optimizer import GroupedAdamW
from spacy_perin.pipeline.shim import ModuleShim
from spacy_perin.text import Tokens


class EncoderShim(ModuleShim[Encoder]):
    """Listeners get detached copies of the layers, whose gradients `backward` sends on together.

    `source` is a Hugging Face name or a folder; None stands for the bundled encoder.
    `is_bundled` holds until its weights are trained or replaced. They are read when first needed.
    """

    kind = Encoder
    _transient = (*ModuleShim._transient, "_pending", "_deferred")

    def __init__(
        self,
        source: str | None,
        overrides: dict[str, Any],
        *,
        max_token_pieces: int,
        output_layers: int | None,
        freeze_embeddings: bool,
        precision: Precision,
    ) -> None:
        super().__init__(precision)
        self.source = source
        self.overrides = overrides
        self.max_token_pieces = max_token_pieces
        self.output_layers = output_layers
        self.freeze_embeddings = freeze_embeddings
        self.is_bundled = source is None
        self._pending: list[tuple[Tensor, Tensor]] | None = None
        self._deferred: Optimizer | None = None
        self._awaits_listeners = False

    @property
    def module(self) -> Encoder:
        if self.is_bundled and not self.is_loaded:
            super().from_bytes(bundled.encoder_weights())
        return super().module

    def initialize(self) -> None:
        self._model, self.is_bundled = None, self.source is None
        if self.source is not None:
            sizes = self.max_token_pieces, self.output_layers
            self.hold(Encoder.pretrained(self.source, self.overrides, *sizes))

    def to_bytes(self) -> bytes:
        return bundled.encoder_weights() if self.is_bundled else super().to_bytes()

    def from_bytes(self, data: bytes) -> Self:
        self._model = None
        self.is_bundled = self.source is None and data == bundled.encoder_weights()
        return self if self.is_bundled else super().from_bytes(data)

    def hold(self, module: Encoder) -> None:
        if self.freeze_embeddings:
            module.freeze_embeddings()
        super().hold(module.eval())

    def encode(self, passages: Sequence[Tokens], *, is_train: bool) -> list[Encoding]:
        """While the encoder's learning rate is zero, it keeps nothing for a backward pass."""
        self._awaits_listeners &= not is_train
        gradients = torch.no_grad() if is_train and self._is_resting() else nullcontext()
        with self.running(is_train=is_train) as encoder, gradients:
            encodings: list[Encoding] = encoder(passages, self.budget(is_train=is_train))
        return encodings

    def start_batch(self) -> None:
        self.backward()  # of the batch before, if its last listener was frozen
        self._awaits_listeners = True

    def share(self, passages: Sequence[Tokens], *, is_train: bool) -> list[Encoding]:
        encodings = self.encode(passages, is_train=is_train)
        if not is_train or self._is_resting():
            return encodings
        self._pending = [(e.layers, e.layers.detach().requires_grad_()) for e in encodings]
        return [
            Encoding(copy, encoding.pieces)
            for (_, copy), encoding in zip(self._pending, encodings, strict=True)
        ]

    def backward(self) -> None:
        reached, self._pending, self._awaits_listeners = self._reached(), None, False
        if reached:
            outputs, gradients = zip(*reached, strict=True)
            torch.autograd.backward(outputs, gradients)
        optimizer, self._deferred = self._deferred, None
        if optimizer is not None:
            self.finish_update(optimizer)

    def finish_update(self, optimizer: Optimizer) -> None:
        """`nlp.update` asks for this step before the listeners have run, so it may have to wait."""
        if not self.is_loaded:
            return
        if self._awaits_listeners:
            self._deferred = optimizer
            return
        self.backward()
        self.is_bundled = False
        self.step(optimizer, "encoder", self._trainable())

    def _trainable(self) -> list[Parameter]:
        return [parameter for parameter in self.module.parameters() if parameter.requires_grad]

    def _is_resting(self) -> bool:
        if not isinstance(self.optimizer, GroupedAdamW):
            return False
        return not self.optimizer.group("encoder", self._trainable()).next_rate

    def _reached(self) -> list[tuple[Tensor, Tensor]]:
        pending = self._pending or ()
        return [(output, copy.grad) for output, copy in pending if copy.grad is not None]
