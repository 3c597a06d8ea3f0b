"""Trading a little time for memory in training."""

from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch.utils.checkpoint import checkpoint

_SMALLEST = 2**18


def recomputed(function: Callable[..., Tensor], x: Tensor, *others: Any) -> Tensor:
    """Call `function`. For a large `x` on a CPU, the backward pass redoes what it would keep.

    A final matrix product is not redone, as its gradient does not need its result.
    """
    if x.is_cpu and x.requires_grad and x.numel() >= _SMALLEST:
        output: Tensor = checkpoint(function, x, *others, use_reentrant=False)
        return output
    return function(x, *others)
