"""The bank `bundled`: English EDS, DRG, UCCA and AMR on one encoder, as the package ships them."""

import glob
import sys
from collections.abc import Callable
from pathlib import Path

from spacy_perin import formats
from spacy_perin.graph import Graph

from . import model
from .banks import BANKS, Bank
from .corpus import letters
from .options import Options
from .ucca_wiki import second_task

_PARSED = tuple(BANKS[name] for name in ("eds", "drg", "ucca", "amr"))
_WIKI = BANKS["ucca-wiki"]
BANK = Bank("bundled", "mrp", members=(*_PARSED, _WIKI))

_FOLDER = Path("assets", BANK.name)
_CONFIG = Path("configs", f"{BANK.name}.cfg")
_LEFT_OUT = {"train": {"massive"}, "dev": {"massive", "bio"}}
"""AMR sources. MASSIVE is non-commercial, and Bio would make up most of the dev set."""


def select(bank: Bank, options: Options) -> None:
    """Leave out training sentences that are in the dev or test set of any bank in assets/."""
    others = [
        Path(name)
        for split in ("dev", "test")
        for name in glob.glob(f"assets/**/*{split}.mrp*", recursive=True)
    ]
    held_out = {letters(g) for path in others if path.parent != _FOLDER for g in formats.read(path)}
    _FOLDER.mkdir(parents=True, exist_ok=True)

    def read(corpus: Bank, split: str) -> list[Graph]:
        [source] = model.split_files(corpus, split, options)
        return [g for g in formats.read(source) if _source(g) not in _LEFT_OUT[split]]

    training = {corpus.name: read(corpus, "train") for corpus in bank.members}
    training[_WIKI.name] = list(second_task(training[_WIKI.name], training["ucca"]))
    for corpus, graphs in zip(bank.members, training.values(), strict=True):
        kept = [graph for graph in graphs if letters(graph) not in held_out]
        formats.write(kept, _file(corpus, "train"))
        print(f"{_file(corpus, 'train')}: {len(kept):,} of {len(graphs):,}", file=sys.stderr)
    for corpus in _PARSED:
        formats.write(read(corpus, "dev"), _file(corpus, "dev"))


def train(bank: Bank, options: Options) -> None:
    dev = {corpus.name: _file(corpus, "dev") for corpus in _PARSED}
    data = [*(_file(corpus, "train") for corpus in bank.members), *dev.values()]
    model.train_once(bank, options.config or _CONFIG, options.overrides, data, dev, options.gpu_id)


def evaluate(bank: Bank, options: Options) -> None:
    for corpus in _PARSED:
        [gold] = model.split_files(corpus, "test", options)
        command = ["evaluate", str(model.trained(bank)), str(gold), f"--framework={corpus.name}"]
        model.keep_scores([*command, f"--gpu-id={options.gpu_id}"], f"bundled.{corpus.name}", gold)


def package(bank: Bank, options: Options) -> None:
    """Write the weights as int8, in the layout of spacy_perin/models/en/."""
    import spacy

    from spacy_perin.network import weights

    nlp, folder = spacy.load(model.trained(bank)), Path("packages", bank.name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, pipe in nlp.pipeline:
        path = folder / f"{'encoder' if name == 'transformer' else name}.safetensors"
        size = path.write_bytes(weights.dumps(pipe.model.shims[0].module, int8=True))
        print(f"{path}: {size / 1e6:.1f} MB", file=sys.stderr)


def _source(graph: Graph) -> str:
    return str(graph.extra.get("source"))


def _file(corpus: Bank, split: str) -> Path:
    return _FOLDER / f"{corpus.name}.{split}.mrp"


STEPS: dict[str, Callable[[Bank, Options], None]] = {
    "select": select,
    "train": train,
    "evaluate": evaluate,
    "package": package,
}
