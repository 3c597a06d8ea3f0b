"""Checkpoints from which training goes on as if it had not stopped.

spaCy saves weights alone, and overwrites them in place. A checkpoint also has the optimizer, the
random state and the best model, and appears under its name only once it is complete.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import safetensors.torch
import torch
from spacy.language import Language
from spacy.util import registry
from thinc.api import Model, Optimizer, get_current_ops, torch2xp, xp2torch
from torch import Tensor

from spacy_perin.errors import PipelineError
from spacy_perin.network import peers
from spacy_perin.pipeline.optimizer import GroupedAdamW
from spacy_perin.pipeline.shim import ModuleShim

FORMAT_VERSION = 1
LAST, BEST = "model-last", "model-best"
_PREFIX = "checkpoint-"

Info = dict[str, Any]
Logger = Callable[..., tuple[Callable[[Info | None], None], Callable[[], None]]]


@registry.loggers("spacy_perin.CheckpointLogger.v1")
def make_logger(logger: Logger) -> Logger:
    """Wrap `logger`, since only a logger learns where and when spaCy has saved the pipeline."""

    def set_up(
        nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
    ) -> tuple[Callable[[Info | None], None], Callable[[], None]]:
        if torch.distributed.is_torchelastic_launched() and peers.count() < int(
            os.environ["WORLD_SIZE"]
        ):
            raise PipelineError(
                "These processes would each train alone and overwrite the others' output. Under "
                "torchrun, run `-m spacy_perin train` in place of `-m spacy train`."
            )
        log_step, finalize = logger(nlp, stdout, stderr)

        def save_and_log(info: Info | None) -> None:
            if info is not None and "output_path" in info:
                _save(nlp, Path(info["output_path"]).parent, info)
            log_step(info)

        return save_and_log, finalize

    return set_up


def latest(output: Path) -> tuple[Path, Info]:
    """The newest checkpoint in a training run's folder, and the progress that it records."""
    folders = sorted(output.glob(f"{_PREFIX}*"), key=lambda folder: folder.stat().st_mtime)
    if not folders:
        raise PipelineError(
            f"{output} has no checkpoint. Give the --output folder of a `spacy train` run whose "
            "config has spacy_perin.CheckpointLogger.v1 as its logger."
        )
    progress: Info = json.loads((folders[-1] / "progress.json").read_text())
    if progress["version"] > FORMAT_VERSION:
        raise PipelineError(f"{folders[-1]} is from a newer release. Upgrade spacy-perin.")
    return folders[-1], progress


def restore(folder: Path, nlp: Language, optimizer: Optimizer) -> None:
    """Load the optimizer's state and PyTorch's random state. The groups must exist already."""
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in safetensors.torch.load_file(folder / "state.safetensors").items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = tensor
    for i, group in enumerate(_groups(optimizer)):
        group.restore(parts[f"group{i}"])
    for i, owner in enumerate(_owners(nlp)):
        for key, tensor in parts.get(f"owner{i}", {}).items():
            table, _, name = key.partition("/")
            value = int(tensor) if table == "nr_update" else torch2xp(tensor, ops=get_current_ops())
            getattr(optimizer, table)[owner.id, name] = value
    torch.set_rng_state(parts["random"]["cpu"])
    if "cuda" in parts["random"] and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(parts["random"]["cuda"])


def _save(nlp: Language, output: Path, info: Info) -> None:
    draft, final = output / ".checkpoint", output / f"{_PREFIX}{info['step']}"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(output / LAST, draft / LAST)
    if info["score"] < max(info["checkpoints"])[0]:
        shutil.copytree(output / BEST, draft / BEST)
    safetensors.torch.save_file(_state(nlp), draft / "state.safetensors")
    progress = {key: info[key] for key in ("step", "checkpoints", "seconds", "words")}
    (draft / "progress.json").write_text(json.dumps({"version": FORMAT_VERSION, **progress}))
    shutil.rmtree(final, ignore_errors=True)
    draft.rename(final)
    for folder in output.glob(f"{_PREFIX}*"):
        if folder != final and (folder / "progress.json").exists():
            shutil.rmtree(folder)


def _state(nlp: Language) -> dict[str, Tensor]:
    tensors = {"random/cpu": torch.get_rng_state()}
    if torch.cuda.is_initialized():
        tensors["random/cuda"] = torch.cuda.get_rng_state()
    owners = list(_owners(nlp))
    optimizer = next(
        (o.optimizer for o in owners if isinstance(o, ModuleShim) and o.optimizer), None
    )
    if optimizer is None:
        return tensors
    for i, group in enumerate(_groups(optimizer)):
        tensors |= {f"group{i}/{name}": tensor for name, tensor in group.state().items()}
    places = {owner.id: i for i, owner in enumerate(owners)}
    for table in ("mom1", "mom2", "nr_update"):
        for (owner, name), value in getattr(optimizer, table).items():
            tensor = torch.tensor(value) if table == "nr_update" else xp2torch(value)
            tensors[f"owner{places[owner]}/{table}/{name}"] = tensor
    return tensors


def _groups(optimizer: Optimizer) -> list[Any]:
    return list(optimizer.groups.values()) if isinstance(optimizer, GroupedAdamW) else []


def _owners(nlp: Language) -> Iterator[Any]:
    """Every layer and shim, in an order that is the same in each process, as their ids are not."""
    for _, component in nlp.components:
        if isinstance(model := getattr(component, "model", None), Model):
            for node in model.walk():
                yield node
                yield from node.shims
