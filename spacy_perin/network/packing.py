"""Sequences laid end to end, so that only attention ever sees padding."""

from collections.abc import Sequence

import numpy as np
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
        if self.is_ragged:
            filled = (np.arange(self.mask.shape[1]) < np.array(lengths)[:, None]).ravel()
            self._slots = torch.from_numpy(filled.nonzero()[0]).to(device)
            self._rows = torch.from_numpy((filled.cumsum() - 1).clip(min=0)).to(device)

    def positions(self) -> Tensor:
        """The place of each packed row in its sequence."""
        return self.mask.nonzero()[:, 1]

    def pad(self, packed: Tensor) -> Tensor:
        rows = packed.index_select(0, self._rows) if self.is_ragged else packed
        return rows.view(*self.mask.shape, *rows.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows.index_select(0, self._slots) if self.is_ragged else rows


def attend(
    query: Tensor, key: Tensor, value: Tensor, queries: Packing, keys: Packing, dropout: float
) -> Tensor:
    """Attention within each sequence, on packed rows of shape (R, heads, head width)."""
    attended = scaled_dot_product_attention(
        queries.pad(query).transpose(1, 2),
        keys.pad(key).transpose(1, 2),
        keys.pad(value).transpose(1, 2),
        keys.mask[:, None, None] if keys.is_ragged else None,
        dropout,
    )
    return queries.pack(attended.transpose(1, 2))
