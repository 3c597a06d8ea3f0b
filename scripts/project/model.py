"""Train, score and package a pipeline. spaCy is imported on use: the other steps need none."""

import hashlib
import io
import json
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from spacy_perin.cli import app
from spacy_perin.cli.score import print_scores
from spacy_perin.errors import PerinError

from .banks import Bank
from .options import Options

_RECORD = "project.json"


def train(bank: Bank, options: Options) -> None:
    config = options.config or Path("configs", f"{bank.config or bank.name}.cfg")
    files = {split: split_files(bank, split, options) for split in ("train", "dev")}
    paths = {
        f"paths.{split}": [*map(str, found)] if bank.members else str(found[0])
        for split, found in files.items()
    }
    overrides = {**paths, **({} if options.config else bank.overrides), **options.overrides}
    data = [*files["train"], *files["dev"]]
    train_once(bank, config, overrides, data, {"": files["dev"][0]}, options.gpu_id)


def train_once(
    bank: Bank,
    config: Path,
    overrides: dict[str, Any],
    data: list[Path],
    held_out: dict[str, Path],
    gpu_id: int,
) -> None:
    """Run `spacy train`, which on its own would delete an earlier run, and calibrate.

    A run with the same config, overrides and data is resumed, or left alone if it has finished.
    Any other is moved aside. `held_out` has a file for each parser's key; "" is the first parser.
    """
    digests = {str(file): _digest(file) for file in (config, *data)}
    inputs = {"overrides": overrides, "sha256": digests}

    output = Path("training", bank.name)
    record = output / _RECORD
    earlier = json.loads(record.read_text()) if record.exists() else {}
    if earlier.get("inputs") == inputs and earlier["finished"] and _best(bank).is_dir():
        print(f"{output} is up to date; delete it to train again", file=sys.stderr)
        return
    if earlier.get("inputs") == inputs and _has_checkpoint(output):
        app(["resume", str(output), f"--gpu-id={gpu_id}"], standalone_mode=False)
    else:
        from spacy.cli.train import train as spacy_train

        if _best(bank).is_dir() or _has_checkpoint(output):
            previous = output.with_name(f"{output.name}.previous")
            shutil.rmtree(previous, ignore_errors=True)
            print(f"the earlier run is now {output.rename(previous)}", file=sys.stderr)
        _write_json(record, {"inputs": inputs, "finished": False})
        spacy_train(config, output, use_gpu=gpu_id, overrides=overrides)
    for key, gold in held_out.items():
        command = ["calibrate", str(_best(bank)), str(gold), f"--gpu-id={gpu_id}"]
        app([*command, f"--framework={key}"] if key else command, standalone_mode=False)
    _write_json(record, {"inputs": inputs, "finished": True})


def evaluate(bank: Bank, options: Options) -> None:
    """Print the MRP scores on the test set, and keep them as JSON."""
    model = trained(bank)
    for corpus, gold in zip(bank.corpora, split_files(bank, "test", options), strict=True):
        command = ["evaluate", str(model), str(gold), f"--gpu-id={options.gpu_id}"]
        keep_scores(command, f"{bank.name}.{corpus.name}" if bank.members else bank.name, gold)


def keep_scores(command: list[str], name: str, gold: Path) -> None:
    """Run a command that scores, print its table, and write metrics/<name>.json."""
    with redirect_stdout(io.StringIO()) as printed:
        app([*command, "--json"], standalone_mode=False)
    scores = json.loads(printed.getvalue())
    _write_json(Path("metrics", f"{name}.json"), scores)
    print(gold)
    print_scores(scores, as_json=False)


def package(bank: Bank, options: Options) -> None:
    """Run `spacy package`. The name is `<language>_perin_<bank>`."""
    model = trained(bank)
    from spacy.cli.package import package as spacy_package

    output = Path("packages")
    output.mkdir(exist_ok=True)
    spacy_package(
        model,
        output,
        name=f"perin_{bank.name.replace('-', '_')}",
        version=options.version,
        create_sdist=options.build == "sdist",
        create_wheel=options.build == "wheel",
        force=True,
        silent=False,
    )


def split_files(bank: Bank, split: str, options: Options) -> list[Path]:
    """The file of each of the bank's corpora, gzipped or plain."""
    files = []
    for corpus in bank.corpora:
        packed = options.file(corpus, split)
        if not (found := [file for file in (packed, packed.with_suffix("")) if file.is_file()]):
            raise PerinError(
                f"{packed} is missing; run `convert` and `split` with --vars.bank {corpus.name}, "
                "or name the folder of your own splits with --vars.splits"
            )
        files.append(found[0])
    return files


def _best(bank: Bank) -> Path:
    return Path("training", bank.name, "model-best")


def trained(bank: Bank) -> Path:
    if not _best(bank).is_dir():
        raise PerinError(f"{_best(bank)} is missing; run `train` with --vars.bank {bank.name}")
    return _best(bank)


def _has_checkpoint(output: Path) -> bool:
    from spacy_perin.pipeline import checkpoints

    try:
        checkpoints.latest(output)
    except PerinError:
        return False
    return True


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_json(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=2) + "\n")
