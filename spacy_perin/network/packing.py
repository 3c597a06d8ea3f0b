"""Sequences laid end to end, so that the large layers never see padding."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from spacy_perin.network.batching import length_mask


class Packing:
    """Moves rows between a packed layout (R, ...) and a padded one (B, L, ...).

    Padding repeats a real row, so it is finite but must be masked.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.mask = length_mask(lengths, device)
        self.is_ragged = min(lengths) < self.mask.shape[1]
        self._runs = [(len(list(run)), length) for length, run in groupby(lengths)]

    @cached_property
    def _slots(self) -> Tensor:
        return self.mask.flatten().nonzero()[:, 0]

    @cached_property
    def _rows(self) -> Tensor:
        return (self.mask.flatten().cumsum(0) - 1).clamp(min=0)

    def positions(self) -> Tensor:
        """The place of each packed row in its sequence."""
        return self.mask.nonzero()[:, 1]

    def pad(self, packed: Tensor) -> Tensor:
        rows = packed.index_select(0, self._rows) if self.is_ragged else packed
        return rows.view(*self.mask.shape, *rows.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows.index_select(0, self._slots) if self.is_ragged else rows

    def runs(self, packed: Tensor) -> list[Tensor]:
        """Neighbouring sequences of one length as views of shape (B, L, ...)."""
        parts = packed.split_with_sizes([count * length for count, length in self._runs])
        return [part.unflatten(0, run) for part, run in zip(parts, self._runs, strict=True)]


def attend(
    query: Tensor, key: Tensor, value: Tensor, queries: Packing, keys: Packing, dropout: float
) -> Tensor:
    """Attention within each sequence, on packed rows of shape (R, heads, head width).

    Inference on a CPU takes each length by itself, so that not even rounding depends on the batch.
    """

    def apply(inputs: Sequence[Tensor], mask: Tensor | None = None) -> Tensor:
        query, key, value = (x.transpose(1, 2) for x in inputs)
        return scaled_dot_product_attention(query, key, value, mask, dropout).transpose(1, 2)

    if query.is_cpu and not query.requires_grad and keys.is_ragged:
        runs = zip(queries.runs(query), keys.runs(key), keys.runs(value), strict=True)
        return torch.cat([apply(run).flatten(0, 1) for run in runs])
    mask = keys.mask[:, None, None] if keys.is_ragged else None
    return queries.pack(apply([queries.pad(query), keys.pad(key), keys.pad(value)], mask))
