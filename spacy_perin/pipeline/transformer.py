"""A model for spaCy's `transformer` component that shares all its layers, with gradients.

Stock listeners, such as a tagger's, read the last layer from the usual `TransformerData`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from spacy_transformers.data_classes import TransformerData, WordpieceBatch
from thinc.api import Model, Ops, Ragged, torch2xp, xp2torch
from torch import Tensor
from transformers.utils.generic import ModelOutput

from spacy_perin.network.encoder import Encoding
from spacy_perin.pipeline.encoder_shim import EncoderShim
from spacy_perin.pipeline.sentences import passages, sentences
from spacy_perin.text import Tokens

Placed = list[tuple[Tokens, int]]
"""Passages, each with the offset of its sentence in the Doc."""
Layers = dict[tuple[str, ...], Encoding]
"""Encodings by the words of their passages."""


@dataclass
class _Pass:
    """The encoder's pass over a batch of Docs. It runs when its output is first asked for.

    texts: each Doc's sentences with their offsets, and the starts and lengths of its tokens.
    """

    encoder: EncoderShim
    ops: Ops
    texts: list[tuple[list[tuple[str, int]], NDArray[Any]]]
    is_train: bool = False
    last_layers: list[Tensor] = field(default_factory=list)

    @cached_property
    def outputs(self) -> list[tuple[TransformerData, Layers]]:
        placed = [[(p, at) for text, at in own for p in passages(text)] for own, _ in self.texts]
        distinct = {passage.forms: passage for parts in placed for passage, _ in parts}
        shared = self.encoder.share(list(distinct.values()), is_train=self.is_train)
        encodings = dict(zip(distinct, shared, strict=True))
        return [
            (
                self._output(parts, offsets, [encodings[passage.forms] for passage, _ in parts]),
                {passage.forms: encodings[passage.forms] for passage, _ in parts},
            )
            for parts, (_, offsets) in zip(placed, self.texts, strict=True)
        ]

    def _output(self, parts: Placed, offsets: NDArray[Any], own: list[Encoding]) -> TransformerData:
        if not len(offsets):
            return TransformerData.empty()
        shim = self.encoder
        rows = [encoding.layers[:, -1] for encoding in own if len(encoding.layers)]
        # Stock listeners need a row even for a Doc without subwords.
        last = torch.cat(rows or [torch.zeros(1, shim.module.width, device=shim.device)])[None]
        if self.is_train:
            self.last_layers.append(last)
        output = ModelOutput(last_hidden_state=torch2xp(last.detach(), ops=self.ops))
        return TransformerData(_wordpieces(own, shim), output, _alignment(offsets, parts, own))


class LayeredData(TransformerData):
    """Its fields are computed when they are first read.

    A parser that is the only listener never reads them: it encodes a few sentences at a time, so
    that a Doc of any length holds no tensors.
    """

    def __init__(self, shared: _Pass, index: int) -> None:
        self.encoder, self.is_frozen = shared.encoder, not shared.is_train
        self._pass, self._index, self._is_released = shared, index, False

    def __getattr__(self, name: str) -> Any:
        if name not in TransformerData.__dataclass_fields__:
            raise AttributeError(name)
        self._fill()
        if self._is_released:
            self.release()
        return vars(self)[name]

    def _fill(self) -> None:
        self.__dict__.update(vars(self._pass.outputs[self._index][0]))

    def layers(self, *, encode: bool) -> Layers:
        """Every layer of each passage, if the pass has run or `encode` makes it."""
        return self._pass.outputs[self._index][1] if encode or "outputs" in vars(self._pass) else {}

    def release(self, *, keep_fields: bool = False) -> None:
        """Free all tensors but the fields, if they have been read or are to be kept."""
        if keep_fields:
            self._fill()
        self._pass = _Pass(self.encoder, self._pass.ops, [self._pass.texts[self._index]])
        self._index, self._is_released = 0, True

    def plain(self) -> TransformerData:
        """What is copied and saved: nothing, if only parsers have used it."""
        if self._is_released and "align" not in vars(self):
            return TransformerData.empty()
        return TransformerData(self.wordpieces, self.model_output, self.align)

    def to_dict(self) -> dict[str, Any]:
        return self.plain().to_dict()

    def __reduce__(self) -> tuple[Any, ...]:
        return TransformerData, tuple(vars(self.plain()).values())


@dataclass
class Batch:
    """The part of `FullTransformerBatch` that the `transformer` component uses."""

    doc_data: list[LayeredData]

    def unsplit_by_doc(self, arrays: list[list[Any]]) -> list[Any]:
        return [tensors[0] for tensors in arrays]


def initialize(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    shim = encoder_of(model)
    shim.initialize()
    model.set_dim("nO", shim.module.width, force=True)


def own_encoder(model: Model[Any, Any]) -> EncoderShim | None:
    return next((shim for shim in model.shims if isinstance(shim, EncoderShim)), None)


def encoder_of(model: Model[Any, Any]) -> EncoderShim:
    shim = own_encoder(model)
    assert shim is not None
    return shim


def forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[Batch, Callable[[list[Any]], list[Doc]]]:
    texts = [
        ([(span.text, span.start_char) for span in sentences(doc)], doc.to_array([IDX, LENGTH]))
        for doc in docs
    ]
    shared = _Pass(encoder_of(model), model.ops, texts, is_train)
    data = [LayeredData(shared, i) for i in range(len(docs))]
    if is_train:
        shared.encoder.start_batch()

    def backprop(d_last_layers: list[Any]) -> list[Doc]:
        for last, gradient in zip(shared.last_layers, d_last_layers, strict=False):
            if last.requires_grad:
                last.backward(xp2torch(gradient, device=last.device))
        shared.encoder.backward()
        return docs

    return Batch(data), backprop


def _wordpieces(encodings: Sequence[Encoding], shim: EncoderShim) -> WordpieceBatch:
    ids = [i for encoding in encodings for i in chain.from_iterable(encoding.pieces)]
    return WordpieceBatch(
        strings=[list(map(shim.module.tokenizer.id_to_token, ids))],
        input_ids=np.array([ids], np.int32),
        attention_mask=np.ones((1, len(ids)), np.float32),
        lengths=[len(ids)],
        token_type_ids=None,
    )


def _alignment(offsets: NDArray[Any], parts: Placed, encodings: Sequence[Encoding]) -> Ragged:
    """Each spaCy token gets the subwords of every parser token that it overlaps."""
    counts = [len(ids) for encoding in encodings for ids in encoding.pieces]
    starts = np.repeat([offset + i for tokens, offset in parts for i in tokens.starts], counts)
    ends = np.repeat([offset + i for tokens, offset in parts for i in tokens.ends], counts)
    begins, sizes = offsets.astype(np.int64).T
    first = ends.searchsorted(begins, "right")
    lengths = starts.searchsorted(begins + sizes) - first
    indices = np.arange(lengths.sum()) + np.repeat(first - lengths.cumsum() + lengths, lengths)
    return Ragged(indices.astype(np.int32), lengths.astype(np.int32))
