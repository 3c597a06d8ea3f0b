"""Sequences laid end to end, so that the large layers never see padding."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby
from operator import mul

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from spacy_perin.network.batching import length_mask, send
from spacy_perin.network.dropout import dropout
from spacy_perin.network.recomputing import recomputed


class Packing:
    """Moves rows between a packed layout (R, ...) and a padded one (B, L, ...).

    Padding repeats a real row, so it is finite but must be masked.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths, self.device = lengths, device
        self.shape = len(lengths), max(lengths)
        self.is_ragged = min(lengths) < self.shape[1]

    @cached_property
    def mask(self) -> Tensor:
        return length_mask(self.lengths, self.device)

    @cached_property
    def _slots(self) -> Tensor:
        return torch.nonzero_static(self.mask.flatten(), size=sum(self.lengths))[:, 0]

    @cached_property
    def _sources(self) -> Tensor:
        return (self.mask.flatten().cumsum(0) - 1).clamp(min=0)

    def positions(self) -> Tensor:
        """The place of each packed row in its sequence."""
        return send(np.concatenate(list(map(np.arange, self.lengths))), self.device)

    def rows(self, places: Tensor) -> Tensor:
        """The packed row of each place (B, N) in its sequence."""
        return places + send([0, *accumulate(self.lengths[:-1])], self.device)[:, None]

    def pad(self, packed: Tensor) -> Tensor:
        rows = packed.index_select(0, self._sources) if self.is_ragged else packed
        return rows.view(*self.shape, *rows.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows.index_select(0, self._slots) if self.is_ragged else rows

    def runs(self, packed: Tensor, counts: list[int]) -> list[Tensor]:
        """Views of shape (count, L, ...), for runs of sequences that have one length."""
        lengths = [self.lengths[end - 1] for end in accumulate(counts)]
        parts = packed.split_with_sizes(list(map(mul, counts, lengths, strict=False)))
        return [part.unflatten(0, (n, -1)) for part, n in zip(parts, counts, strict=True)]


def attend(
    query: Tensor, key: Tensor, value: Tensor, queries: Packing, keys: Packing, rate: float
) -> Tensor:
    """Attention within each sequence, on packed rows of shape (R, heads, head width).

    Inference on a CPU takes each length by itself, so that not even rounding depends on the batch.
    """
    if query.is_cpu and not query.requires_grad and (queries.is_ragged or keys.is_ragged):
        shapes = zip(queries.lengths, keys.lengths, strict=True)
        counts = [len(list(run)) for _, run in groupby(shapes)]
        parts = queries.runs(query, counts), keys.runs(key, counts), keys.runs(value, counts)
        runs = zip(*parts, strict=True)
        return torch.cat([_attention(run, None, rate).flatten(0, 1) for run in runs])
    return recomputed(_padded_attention, query, key, value, queries, keys, rate)


def _padded_attention(
    query: Tensor, key: Tensor, value: Tensor, queries: Packing, keys: Packing, rate: float
) -> Tensor:
    mask = keys.mask[:, None, None] if keys.is_ragged else None
    padded = queries.pad(query), keys.pad(key), keys.pad(value)
    return queries.pack(_attention(padded, mask, rate))


def _attention(inputs: Sequence[Tensor], mask: Tensor | None, rate: float) -> Tensor:
    query, key, value = (x.transpose(1, 2) for x in inputs)
    if not (query.is_cpu and query.requires_grad):
        return scaled_dot_product_attention(query, key, value, mask, rate).transpose(1, 2)
    # For sequences as short as sentences, the fused kernel's backward pass is slower than this.
    bias = torch.zeros(1) if mask is None else torch.where(mask, 0.0, -torch.inf)
    scores = torch.add(bias, query @ key.mT, alpha=query.shape[3] ** -0.5)
    return (dropout(scores.softmax(3).to(value.dtype), rate) @ value).transpose(1, 2)
