"""The bank `am`: DM, PAS and PSD as AM dependency trees, learned on one encoder."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from spacy_perin.cli import app
from spacy_perin.errors import PerinError

from . import model
from .banks import BANKS, Bank
from .options import Options

BANK = Bank("am", "sdp", members=tuple(BANKS[name] for name in ("dm", "pas", "psd")))

_TREES = Path("assets", "am")
_CONFIG = Path("configs", "am-multitask.cfg")
_EXPERIMENT = Path(__file__).resolve().parents[2] / "benchmarks" / "am_multitask.py"


def trees(bank: Bank, options: Options) -> None:
    """Decompose the training graphs, normalise their trees, and print how alike the banks are."""
    plain = _tree_files(bank, "plain")
    plain[0].parent.mkdir(parents=True, exist_ok=True)
    for graphs, output in zip(model.split_files(bank, "train", options), plain, strict=True):
        _run("am", "decompose", graphs, "-o", output)
    _run("am", "normalize", *plain, "-o", _TREES / "normalized")
    _run("am", "compare", *plain)


def train(bank: Bank, options: Options) -> None:
    files, dev = _tree_files(bank, options.trees), model.split_files(bank, "dev", options)
    if not all(file.is_file() for file in files):
        raise PerinError(f"{files[0].parent} lacks trees; run `am-trees`")
    held_out = {corpus.name: file for corpus, file in zip(bank.members, dev, strict=True)}
    paths = {f"paths.dev_{name}": str(file) for name, file in held_out.items()}
    overrides = {"paths.trees": str(files[0].parent), **paths, **options.overrides}
    config = options.config or _CONFIG
    model.train_once(bank, config, overrides, [*files, *dev], held_out, options.gpu_id)


def evaluate(bank: Bank, options: Options) -> None:
    """Keep each bank's parses of its test set, and print and keep their labelled F."""
    for corpus, gold in zip(bank.members, model.split_files(bank, "test", options), strict=True):
        parsed = Path("training", bank.name, f"test.{corpus.name}.mrp")
        choice = ["--model", model.trained(bank), "--framework", corpus.name]
        _run("parse", gold, *choice, "-o", parsed, f"--gpu-id={options.gpu_id}")
        command = ["score", str(gold), str(parsed), "--metric=sdp"]
        model.keep_scores(command, f"{bank.name}.{corpus.name}", gold)


def experiment(bank: Bank, options: Options) -> None:
    """The table of benchmarks/am_multitask.py, with every run's score kept as JSON."""
    command = [sys.executable, _EXPERIMENT, *model.split_files(bank, "train", options)]
    command += ["--test", *model.split_files(bank, "test", options)]
    command += [f"--target-size={options.target_size}", f"--gpu-id={options.gpu_id}"]
    command += ["--config", options.config or _CONFIG]
    command += ["--output", f"metrics/am-experiment-{options.target_size}.json"]
    for name, value in options.overrides.items():
        command += [f"--{name}", json.dumps(value)]
    if status := subprocess.call(list(map(str, command))):
        sys.exit(status)


STEPS: dict[str, Callable[[Bank, Options], None]] = {
    "trees": trees,
    "train": train,
    "evaluate": evaluate,
    "experiment": experiment,
}


def _tree_files(bank: Bank, kind: str) -> list[Path]:
    return [_TREES / kind / f"{corpus.name}.amconll" for corpus in bank.members]


def _run(*arguments: object) -> None:
    app(list(map(str, arguments)), standalone_mode=False)
