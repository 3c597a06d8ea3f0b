"""The processes of a data-parallel run. In a process that trains alone, nothing here has effect.

Every process draws the same batch, and learns from its share of it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import Tensor, distributed

_PATIENCE = timedelta(hours=6)
"""The others wait this long while the first process initialises or evaluates."""

_joined = False


@contextmanager
def joined(*, on_gpu: bool) -> Iterator[None]:
    """Work with the other processes that `torchrun` started, if it started this one."""
    global _joined
    if not distributed.is_torchelastic_launched():
        yield
        return
    distributed.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo", timeout=_PATIENCE)
    _joined = True
    try:
        yield
    finally:
        _joined = False
        distributed.destroy_process_group()


def count() -> int:
    return distributed.get_world_size() if _joined else 1


def is_first() -> bool:
    return not _joined or distributed.get_rank() == 0


def share[T](items: Sequence[T], size: Callable[[T], int]) -> tuple[Sequence[T], int]:
    """This process's items, and their weight.

    One that would get none has an item of weight 0, so that all processes take the same path.
    """
    if not _joined:
        return items, 1
    own = sorted(items, key=size)[distributed.get_rank() :: count()]
    return (own, 1) if own else (items[:1], 0)


def add_up(tensors: Iterable[Tensor]) -> None:
    """Replace each tensor by its sum over all processes."""
    if _joined:
        for work in [distributed.all_reduce(tensor, async_op=True) for tensor in tensors]:
            work.wait()


def total(tensor: Tensor) -> Tensor:
    """The sum over all processes, without a gradient."""
    result = tensor.detach().clone()
    add_up([result])
    return result


def from_first(make: Callable[[], bytes]) -> bytes:
    """What `make` returns in the first process. The others do not call it."""
    data = make() if is_first() else b""
    size = int(total(torch.tensor(len(data))))
    if _joined:
        buffer = bytearray(data or size)
        distributed.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), 0)
        data = bytes(buffer)
    return data
