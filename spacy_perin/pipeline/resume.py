"""Go on with a `spacy train` run from its checkpoint."""

import shutil
from itertools import chain, islice
from pathlib import Path
from typing import Any

import spacy
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.util import registry, resolve_dot_names
from thinc.api import fix_random_seed, set_gpu_allocator

from spacy_perin.network import peers
from spacy_perin.pipeline import checkpoints
from spacy_perin.pipeline.checkpoints import BEST, LAST, Info
from spacy_perin.pipeline.parallel import keep_in_step, processes


def resume(
    output: str | Path, *, gpu_id: int = -1, overrides: dict[str, Any] | None = None
) -> None:
    """Train on to the run's `max_steps` or `patience`, in the same folder, with the same batches.

    `overrides` are config settings by their dotted names, such as `training.max_steps`.
    Under `torchrun`, the processes share each batch.
    """
    with processes(gpu_id) as own_gpu:
        _resume(Path(output), own_gpu, overrides or {})


def _resume(output: Path, gpu_id: int, overrides: dict[str, Any]) -> None:
    folder, progress = checkpoints.latest(output)
    nlp = spacy.load(folder / LAST, config=overrides)
    stdout, stderr = keep_in_step(nlp)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    if gpu_id >= 0 and settings["gpu_allocator"]:
        set_gpu_allocator(settings["gpu_allocator"])
    if settings["seed"] is not None:
        fix_random_seed(settings["seed"])
    train, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, frozen, done = settings["optimizer"], settings["frozen_components"], progress["step"]

    if writes := peers.is_first():  # the run may have died while it wrote these
        _replace(output / LAST, folder / LAST)
        _replace(output / BEST, folder / (BEST if (folder / BEST).exists() else LAST))
    results = [tuple(result) for result in progress["checkpoints"]]
    if _is_over(settings, done, results):
        print(f"The run in {output} ended at step {done}.", file=stderr)
        return

    def before_update(nlp: Any, info: Info) -> None:
        if info["step"] and settings["before_update"]:
            settings["before_update"](nlp, info | {"step": done + info["step"]})

    # An empty batch stands for the checkpoint's step. It makes the optimizer's groups, and keeps
    # evaluations at the steps where they would have been.
    batches = loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
    steps = loop.train_while_improving(
        nlp,
        optimizer,
        chain([(0, [])], islice(batches, done + 1, None)),
        loop.create_evaluation_callback(nlp, dev, settings["score_weights"]),
        dropout=settings["dropout"],
        eval_frequency=settings["eval_frequency"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=frozen,
        annotating_components=settings["annotating_components"],
        before_update=before_update,
    )
    next(steps)
    for _ in range(done):
        optimizer.step_schedules()
    checkpoints.restore(folder, nlp, optimizer)

    prepare = loop.create_before_to_disk_callback(settings["before_to_disk"])
    with nlp.select_pipes(disable=frozen):
        log_step, finalize = settings["logger"](nlp, stdout, stderr)
    try:
        for _, info, evaluated in steps:
            info |= {key: info[key] + progress[key] for key in ("step", "seconds", "words")}
            if evaluated is not None:
                results.append((info["score"], info["step"]))
            if evaluated is not None and writes:
                info |= {"checkpoints": results, "output_path": str(output / LAST)}
                with nlp.select_pipes(disable=frozen):
                    loop.update_meta(settings, nlp, info)
                prepare(nlp).to_disk(output / LAST)
                if info["score"] == max(results)[0]:
                    _replace(output / BEST, output / LAST)
            log_step(None if evaluated is None else info)
            if _is_over(settings, info["step"], results):
                break
    finally:
        finalize()
    if writes:
        prepare(nlp).to_disk(output / LAST)


def _is_over(settings: dict[str, Any], step: int, results: list[Any]) -> bool:
    _, best_step = max(results, key=lambda result: result[0])
    return bool(0 < settings["max_steps"] <= step or 0 < settings["patience"] <= step - best_step)


def _replace(target: Path, source: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
