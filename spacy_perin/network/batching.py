"""Group sequences of similar length, and pad them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in groups whose padded size is at most `budget`, or that hold one item."""
    group: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[i] > budget:
            yield group
            group = []
        group.append(i)
    if group:
        yield group


def send(values: ArrayLike, device: torch.device) -> Tensor:
    """A tensor on `device`. A GPU need not finish its work first."""
    return torch.from_numpy(np.asarray(values)).to(device, non_blocking=device.type == "cuda")


def pad(arrays: Sequence[NDArray[Any]], device: torch.device, fill: int = 0) -> Tensor:
    """Stack arrays of one rank, filling each out to the largest size, or 1, on every axis."""
    shape = [max(*sizes, 1) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    padded = np.full((len(arrays), *shape), fill, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return send(padded, device)


def length_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    return send(np.arange(max(*lengths, 1)) < np.array(lengths)[:, None], device)


def take(values: Tensor, index: Tensor) -> Tensor:
    """Rows `index[b]` of each `values[b]`: (B, Q, ...) and (B, N) give (B, N, ...)."""
    offsets = torch.arange(len(values), device=index.device)[:, None] * values.shape[1]
    return (
        values.flatten(0, 1).index_select(0, (index + offsets).flatten()).unflatten(0, index.shape)
    )
