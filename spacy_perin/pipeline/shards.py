"""Parse a corpus into a folder of shards, in parallel and resumably.

The driver cuts the input into files of unparsed graphs, in a hidden folder beside the shards. A
worker parses one such file at a time. A shard that exists is finished: there is no other state.
"""

import hashlib
import io
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from spacy_perin import __version__, formats
from spacy_perin.errors import FormatError, PipelineError
from spacy_perin.graph import Graph
from spacy_perin.pipeline import bundled, ray_pool
from spacy_perin.pipeline.streams import Parser, Splitter, load_pipeline, with_scores

_MANIFEST = "manifest.json"
_MANIFEST_VERSION = 1
_SHARD = "part-"
_SCRATCH = ".unparsed-"


def parse_corpus(
    sources: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    framework: str | None = None,
    model: str | os.PathLike[str] | None = None,
    format: str = "mrp",
    gzip: bool = False,
    lines: bool = False,
    scores: bool = False,
    shard_size: int = 1000,
    workers: int | None = None,
    gpus: float = 0,
    address: str | None = None,
) -> Counter[str]:
    """Parse text or graph files as `spacy-perin parse` does, skipping the shards that exist.

    Args:
        shard_size: The number of sentences in a shard.
        workers: By default as many as the CPUs and GPUs allow. Each takes one CPU.
        gpus: Each worker's share of a GPU.
        address: That of a Ray cluster, whose machines all have `folder` and the model. By default
            Ray runs on this machine alone, unless the caller has already connected it.

    Returns:
        What this run's formats could not keep, by kind.

    Raises:
        FormatError: If the input is broken, or `folder` has the shards of a different run.
    """
    if shard_size < 1 or (workers is not None and workers < 1) or not 0 <= gpus <= 1:
        raise PipelineError("shard_size and workers must be at least 1, and gpus from 0 to 1.")
    ray_pool.require_ray()
    paths = [
        os.fspath(it) for it in ([sources] if isinstance(sources, (str, os.PathLike)) else sources)
    ]
    for path in paths:
        if path != "-":
            os.stat(path)  # a wrong name is reported before the model loads
    formats.write([], io.BytesIO(), format)  # and so is a wrong format
    format = format.lower()
    suffix = formats.FORMATS[format].suffixes[0] + (".gz" if gzip else "")
    model = os.fspath(model or framework or "eds")
    if Path(model, "config.cfg").exists():
        model = os.path.abspath(model)
    nlp = load_pipeline(model)
    weights = _digest(_model_files(nlp))
    splitter = Splitter(nlp, framework)
    folder = Path(folder)

    with _scratch(folder) as scratch:
        with formats.losses() as lost:
            names = _cut(splitter.files(paths, lines=lines), scratch, shard_size)
        manifest = {
            "format_version": _MANIFEST_VERSION,
            "package_version": __version__,
            "model": weights,
            "framework": splitter.key,
            "suffix": suffix,
            "scores": scores,
            "shard_size": shard_size,
            "input": _digest(scratch / name for name in names),
            "shards": len(names),
        }
        with _claimed(folder, manifest):
            if missing := [name for name in names if not (folder / (name + suffix)).exists()]:
                task = _ShardWriter(scratch.absolute(), suffix, model, framework, scores, gpus > 0)
                done = ray_pool.run(task, missing, workers=workers, gpus=gpus, address=address)
                for losses in tqdm(
                    done, total=len(missing), unit=" shards", disable=None, leave=False
                ):
                    lost.update(losses)
    for abandoned in folder.glob(f"{_SCRATCH}*"):  # by a driver that was killed
        shutil.rmtree(abandoned, ignore_errors=True)
    return lost


@dataclass
class _ShardWriter:
    """A worker's task. It loads the pipeline for its first shard."""

    scratch: Path
    suffix: str
    model: str
    framework: str | None
    scores: bool
    use_gpu: bool

    @cached_property
    def parser(self) -> Parser:
        # Ray shows a worker only its own GPU.
        return Parser(load_pipeline(self.model, 0 if self.use_gpu else -1), self.framework)

    def __call__(self, name: str) -> Counter[str]:
        unparsed = formats.read(self.scratch / name, "mrp")
        graphs = (graph for _, graph in self.parser.graphs(unparsed))
        # What a killed worker leaves of a file is then removed with the scratch folder.
        shard = self.scratch / (name + self.suffix)
        lost = formats.write(map(with_scores, graphs) if self.scores else graphs, shard)
        shard.replace(self.scratch.parent / shard.name)
        return lost


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    # `tempfile` would make it private, and a cluster's workers may run as another user.
    scratch = folder / f"{_SCRATCH}{os.urandom(8).hex()}"
    folder.mkdir(parents=True, exist_ok=True)
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _cut(graphs: Iterator[Graph], folder: Path, size: int) -> list[str]:
    """Write `size` graphs to each file, and return the files' names."""
    names = []
    for number, first in enumerate(graphs):
        names.append(f"{_SHARD}{number:08}")
        formats.write(chain([first], islice(graphs, size - 1)), folder / names[-1], "mrp")
    return names


@contextmanager
def _claimed(folder: Path, manifest: dict[str, Any]) -> Iterator[None]:
    """Reserve the folder for one run. A run that fails before its first shard gives it up."""
    path = folder / _MANIFEST
    if path.exists():
        _check_manifest(path, manifest)
    elif _has_shards(folder):
        raise FormatError(f"there are shards but no {_MANIFEST}; choose another folder", folder)
    else:
        with formats.atomic_output(path) as file:
            print(json.dumps(manifest, indent=2), file=file)
    try:
        yield
    except BaseException:
        if not _has_shards(folder):
            path.unlink(missing_ok=True)
        raise


def _check_manifest(path: Path, wanted: dict[str, Any]) -> None:
    try:
        found = json.loads(path.read_bytes())
        is_later = found["format_version"] > _MANIFEST_VERSION
    except ValueError, KeyError, TypeError:
        raise FormatError("this is not a manifest of shards; choose another folder", path) from None
    if is_later:
        raise FormatError("a later version of spacy-perin wrote this; upgrade to resume", path)
    if key := next((key for key in wanted if found.get(key) != wanted[key]), None):
        raise FormatError(
            f"this folder's run differs in its {key.replace('_', ' ')}; "
            "repeat that run's command, or choose another folder",
            path.parent,
        )


def _has_shards(folder: Path) -> bool:
    return any(folder.glob(f"{_SHARD}*"))


def _model_files(nlp: Language) -> list[Path]:
    if nlp.path is None:
        return sorted(bundled.FOLDER.glob("*.safetensors"))
    parts = [nlp.path / name for name in ("config.cfg", "tokenizer", *nlp.pipe_names)]
    return [path for part in parts for path in (part, *sorted(part.rglob("*"))) if path.is_file()]


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
