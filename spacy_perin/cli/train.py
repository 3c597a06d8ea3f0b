"""`spacy-perin train`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_perin.cli._shared import GpuId


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A training config.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the pipelines go.")],
    code: Annotated[Path | None, typer.Option(help="A file of registered functions.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train like `spacy train`, in all the processes that torchrun starts.

    Further options override the config's settings. For four processes, start it as
    `torchrun --nproc-per-node 4 -m spacy_perin train`.

    Example: spacy-perin train configs/eds.cfg -o training/eds --paths.train train.mrp
    """
    from spacy.cli._util import import_code, parse_config_overrides, show_validation_error

    from spacy_perin.pipeline.parallel import train

    import_code(code)
    with show_validation_error(config, hint_fill=False):
        train(config, output, gpu_id=gpu_id, overrides=parse_config_overrides(context.args))
