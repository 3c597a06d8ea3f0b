"""`spacy-perin calibrate`."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import FrameworkName, GpuId, progress
from spacy_perin.errors import PipelineError


def calibrate(
    model: Annotated[Path, typer.Argument(help="A trained pipeline's folder, changed in place.")],
    gold: Annotated[str, typer.Argument(help="Graphs that the model was not trained on.")],
    framework: FrameworkName = None,
    gpu_id: GpuId = -1,
) -> None:
    """Fit a pipeline's confidences to how often it is right, and save them with it.

    Example: spacy-perin calibrate training/eds/model-best assets/eds/dev.mrp.gz
    """
    if not (model / "config.cfg").exists():
        raise PipelineError(f"{model} is not a pipeline's folder, such as training/eds/model-best.")
    graphs = list(formats.read(gold))
    if not graphs:
        raise PipelineError(f"{gold} has no graphs to calibrate on.")
    from spacy_perin.pipeline.streams import Parser, load_pipeline

    parser = Parser(load_pipeline(str(model), gpu_id), framework)
    parser.calibrate(progress(graphs))
    with tempfile.TemporaryDirectory(dir=model) as folder:
        parser.component.to_disk(folder)
        shutil.move(Path(folder, "model"), model / parser.component.name / "model")
