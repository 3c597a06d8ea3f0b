"""`spacy-perin resume`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_perin.cli._shared import GpuId


def resume(
    output: Annotated[Path, typer.Argument(help="The --output folder of `spacy train`.")],
    max_steps: Annotated[int | None, typer.Option(help="Train to this step instead.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Go on with a training run that was stopped, from its last evaluation.

    Example: spacy-perin resume training/eds
    """
    from spacy_perin.pipeline.resume import resume

    overrides = {} if max_steps is None else {"training.max_steps": max_steps}
    resume(output, gpu_id=gpu_id, overrides=overrides)
