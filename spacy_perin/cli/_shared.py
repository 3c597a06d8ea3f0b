"""What several commands have in common."""

from collections.abc import Iterable
from typing import Annotated

import typer

GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
FrameworkName = Annotated[
    str | None,
    typer.Option("--framework", help="Which bundled model, or which of a pipeline's parsers."),
]
ModelName = Annotated[str | None, typer.Option(help="A trained pipeline's folder or name.")]
Lines = Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")]
Scores = Annotated[bool, typer.Option("--scores", help="Write confidences to MRP.")]


def progress[T](items: Iterable[T]) -> Iterable[T]:
    """A counter on standard error, if that is a terminal and the work takes a while."""
    from tqdm import tqdm

    counted: Iterable[T] = tqdm(items, unit=" graphs", disable=None, delay=3, leave=False)
    return counted
