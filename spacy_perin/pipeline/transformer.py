"""A model for spaCy's `transformer` component that shares all its layers, with gradients.

Stock listeners, such as a tagger's, read the last layer from the usual `TransformerData`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from spacy_transformers.data_classes import TransformerData, WordpieceBatch
from thinc.api import Model, Ragged, torch2xp, xp2torch
from transformers.utils.generic import ModelOutput

from spacy_perin.network.encoder import Encoding
from spacy_perin.pipeline.encoder_shim import EncoderShim
from spacy_perin.pipeline.sentences import passages, sentences
from spacy_perin.text import Tokens

Placed = list[tuple[Tokens, int]]
"""Passages, each with the offset of its sentence in the Doc."""


class LayeredData(TransformerData):
    """Also has every layer of each passage, by its words. These are never copied or saved."""

    encoder: EncoderShim
    layers: dict[tuple[str, ...], Encoding]

    def __reduce__(self) -> tuple[Any, ...]:
        return TransformerData, (self.wordpieces, self.model_output, self.align)


@dataclass
class Batch:
    """The part of `FullTransformerBatch` that the `transformer` component uses."""

    doc_data: list[TransformerData]

    def unsplit_by_doc(self, arrays: list[list[Any]]) -> list[Any]:
        return [tensors[0] for tensors in arrays]


def initialize(model: Model[Any, Any], X: Any = None, Y: Any = None) -> None:
    shim = encoder_of(model)
    shim.initialize()
    model.set_dim("nO", shim.module.width, force=True)


def encoder_of(model: Model[Any, Any]) -> EncoderShim:
    return next(shim for shim in model.shims if isinstance(shim, EncoderShim))


def forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[Batch, Callable[[list[Any]], list[Doc]]]:
    shim = encoder_of(model)
    placed = [[(p, s.start_char) for s in sentences(doc) for p in passages(s.text)] for doc in docs]
    distinct = {passage.forms: passage for parts in placed for passage, _ in parts}
    encodings = dict(
        zip(distinct, shim.share(list(distinct.values()), is_train=is_train), strict=True)
    )
    data, last_layers = [], []
    for doc, parts in zip(docs, placed, strict=True):
        if not len(doc):
            data.append(TransformerData.empty())
            continue
        own = [encodings[passage.forms] for passage, _ in parts]
        rows = [encoding.layers[:, -1] for encoding in own if len(encoding.layers)]
        # Stock listeners need a row even for a Doc without subwords.
        last = torch.cat(rows or [torch.zeros(1, shim.module.width, device=shim.device)])[None]
        last_layers.append(last)
        output = ModelOutput(last_hidden_state=torch2xp(last.detach(), ops=model.ops))
        layered = LayeredData(_wordpieces(own, shim), output, _alignment(doc, parts, own))
        layered.encoder = shim
        layered.layers = {passage.forms: encodings[passage.forms] for passage, _ in parts}
        data.append(layered)

    def backprop(d_last_layers: list[Any]) -> list[Doc]:
        for last, gradient in zip(last_layers, d_last_layers, strict=False):
            if last.requires_grad:
                last.backward(xp2torch(gradient, device=last.device))
        shim.backward()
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


def _alignment(doc: Doc, parts: Placed, encodings: Sequence[Encoding]) -> Ragged:
    """Each spaCy token gets the subwords of every parser token that it overlaps."""
    counts = [len(ids) for encoding in encodings for ids in encoding.pieces]
    starts = np.repeat([offset + i for tokens, offset in parts for i in tokens.starts], counts)
    ends = np.repeat([offset + i for tokens, offset in parts for i in tokens.ends], counts)
    begins, sizes = doc.to_array([IDX, LENGTH]).astype(np.int64).T
    first = ends.searchsorted(begins, "right")
    lengths = starts.searchsorted(begins + sizes) - first
    indices = np.arange(lengths.sum()) + np.repeat(first - lengths.cumsum() + lengths, lengths)
    return Ragged(indices.astype(np.int32), lengths.astype(np.int32))
