"""`spacy train`'s loop in each process of a data-parallel run. Only the first writes and logs."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import spacy
from spacy.language import Language
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from thinc.api import Config

from spacy_perin.errors import PipelineError
from spacy_perin.network import peers
from spacy_perin.pipeline.component import SemanticGraph
from spacy_perin.pipeline.device import use_device
from spacy_perin.pipeline.transformer import own_encoder


def train(
    config_path: Path, output: Path, *, gpu_id: int = -1, overrides: dict[str, Any] | None = None
) -> None:
    """Like `spacy train`. Under `torchrun`, the processes share each batch."""
    config = spacy.util.load_config(config_path, overrides or {})
    with processes(gpu_id) as own_gpu:
        nlp = init_nlp(config, use_gpu=own_gpu) if peers.is_first() else None
        if peers.count() > 1:
            nlp = _first_pipeline(nlp)
        stdout, stderr = keep_in_step(nlp)
        if peers.is_first():
            output.mkdir(parents=True, exist_ok=True)
        folder = output if peers.is_first() else None
        loop.train(nlp, folder, use_gpu=own_gpu, stdout=stdout, stderr=stderr)


@contextmanager
def processes(gpu_id: int) -> Iterator[int]:
    """Gives this process's GPU: those of one machine count up from `gpu_id`."""
    if gpu_id >= 0:
        gpu_id += int(os.environ.get("LOCAL_RANK", 0))
    use_device(gpu_id)
    with peers.joined(on_gpu=gpu_id >= 0):
        yield gpu_id


def keep_in_step(nlp: Language) -> tuple[IO[str], IO[str]]:
    """Make all processes see the same scores, so that they stop together.

    Returns the streams for this process's log.
    """
    if peers.count() > 1:
        _check(nlp)
        evaluate = nlp.evaluate

        def evaluate_once(examples: Iterable[Example]) -> Any:
            return json.loads(peers.from_first(lambda: json.dumps(evaluate(examples)).encode()))

        nlp.evaluate = evaluate_once
    return (sys.stdout, sys.stderr) if peers.is_first() else (_Silence(), _Silence())


def _first_pipeline(nlp: Any) -> Language:
    """The first process's rules and random weights are everyone's."""
    config = peers.from_first(lambda: nlp.config.to_bytes(interpolate=False))
    data = peers.from_first(lambda: nlp.to_bytes())
    if peers.is_first():
        return nlp
    blank = spacy.util.load_model_from_config(Config().from_bytes(config, interpolate=False))
    return blank.from_bytes(data)


class _Silence(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def _check(nlp: Language) -> None:
    settings = nlp.config.interpolate()["training"]
    if settings["seed"] is None:
        raise PipelineError("The processes need a `training.seed` to draw the same batches.")
    for name, pipe in nlp.pipeline:
        if name in settings["frozen_components"] or not getattr(pipe, "is_trainable", False):
            continue
        if not (isinstance(pipe, SemanticGraph) or own_encoder(pipe.model)):
            raise PipelineError(
                f"Only `semantic_graph` and its transformer train in several processes. Add "
                f"{name!r} to `training.frozen_components`, or train in one process."
            )
