"""Each graphbank's files and splits. project.yml says where the files come from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy_perin.graph import Graph

from .texts import strip_gml, strip_html

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Part:
    """Published files. Paths are relative to the data folder.

    Attributes:
        pattern: A glob that must match something.
        split: The split of all their graphs; or a function that gives a graph's; or for each
            split, a file that lists its passages.
        least: Fewer graphs than this mean that the files are cut short.
        flawed: Some graphs are unreadable as published.
        spacing: A running text, from which tokenised sentences get their spacing back.
    """

    pattern: str
    split: str | Callable[[Graph], str] | Mapping[str, str]
    least: int = 1
    flawed: bool = False
    spacing: str | None = None

    @property
    def lists(self) -> Mapping[str, str]:
        return self.split if isinstance(self.split, Mapping) else {}

    @property
    def paths(self) -> list[str]:
        return [self.pattern, *self.lists.values(), *filter(None, [self.spacing])]


@dataclass(frozen=True)
class Bank:
    """A corpus and the way to train on it.

    Attributes:
        config: A name in configs/, if it is not the bank's.
        overrides: Changes to that config. They do not apply to one that the user names.
        framework, language: Set on each graph.
        clean: Removes markup from a graph's text, and says whether the graph is of use.
        members: The banks that this one trains on, if it has no files of its own.
    """

    name: str
    format: str
    parts: tuple[Part, ...] = ()
    config: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    framework: str | None = None
    language: str | None = "eng"
    clean: Callable[[Graph], bool] | None = None
    members: tuple[Bank, ...] = ()

    @property
    def corpora(self) -> tuple[Bank, ...]:
        return self.members or (self,)


def _little_prince(graph: Graph) -> str:
    number = int(str(graph.id).rpartition(".")[2])
    return "dev" if number <= 145 else "test" if number <= 288 else "train"


def _wsj_section(graph: Graph) -> str:
    return "dev" if str(graph.id).startswith("220") else "train"


def _wiki_passage(graph: Graph) -> str:
    number = int(graph.id)
    return "train" if number <= 676 else "dev" if number <= 808 else "test"


def _parts(pattern: str, **names: str) -> tuple[Part, ...]:
    """A part for each of the names, separated by spaces, of each split."""
    return tuple(
        Part(pattern.format(name), split) for split in names for name in names[split].split()
    )


def _german_ucca(folder: str, least: int) -> Part:
    lists = {"train": "conll2020_training.txt", "test": "conll2020_evaluation.txt"}
    paths = {split: f"{folder}/{name}" for split, name in lists.items()}
    return Part(f"{folder}/sentences/*.xml", paths, least)


def _sdp(name: str) -> Bank:
    parts = (Part(f"sdp/en.{name}.sdp", _wsj_section), Part(f"sdp/en.id.{name}.sdp", "test"))
    return Bank(name, "sdp", parts, framework=name)


_REDWOODS = _parts(
    "erg/tsdb/gold/{}",
    train="bcs ccs control csli ecoc ecos esd fracas hike mrs ps rtc000 rtc001 scm tg trec vm6 "
    "vm13 vm31 ws201 ws202 ws203 ws204 ws205 ws206 ws207 ws208 ws209 ws210 ws211",
    dev="ecpa ws212",
    test="ecpr jhk jhu psk psu rondane tgk tgu vm32 ws213 ws214",
)
_DEEPBANK = _parts("erg/tsdb/gold/wsj{}*", train="[01][0-9]", dev="20", test="21")
_AMR = (
    Part("amr/amr-bank-struct-v3.0.txt", _little_prince, 1562),
    # The mirror's copy breaks off in the middle of a graph.
    Part("amr/amr-release-training-bio.txt", "train", 838, flawed=True),
    Part("amr/amr-release-dev-bio.txt", "dev", 499),
    Part("amr/amr-release-test-bio.txt", "test", 500),
    Part("amr/qald-9-amr-train.txt", "train", 349),
    Part("amr/qald-9-amr-test.txt", "test", 150),
)
_AMR_3 = _parts("ldc-amr/{}/*.txt", train="training", dev="dev", test="test")
_CAMR = (Part("camr/The-Little-Prince-AMR-cn.txt", _little_prince, 1500, flawed=True),)
_PMB = (
    Part("pmb/train.txt", "train", 6606),
    Part("pmb/dev.txt", "dev", 885),
    Part("pmb/test.txt", "test", 898),
)
_GERMAN_PMB = _parts("pmb-deu/{}.txt", train="train", dev="dev", test="test")
_PDT_SAMPLES = (
    *_parts("pdt20-sample/pdt20_sample/sample/sample{}.t.gz", train="[0-59]", dev="6", test="7"),
    Part("pdt30-sample/xt/author/treebanks/pdt_test/data/*.t.gz", "train", 54),
)
_PDT = _parts("pdt/{}/*.t.gz", train="train*", dev="dtest", test="etest")
_EWT_LISTS = {split: f"ucca-ewt/{split}.txt" for split in SPLITS}
_EWT = (Part("ucca-ewt/sentences/*.xml", _EWT_LISTS, 3742, spacing="ucca-ewt/ewt.txt"),)
_WIKI = (Part("ucca-wiki/wiki/xml/*.xml", _wiki_passage, 367),)
_GERMAN_UCCA = (_german_ucca("ucca-20k", 3689), _german_ucca("ucca-lpp", 879))

# The published schedules are for tens of thousands of sentences: on the open banks of AMR and PTG,
# most or all of a run would be warm-up.
_SHORT = {
    "training.optimizer.warmup_steps": 300,
    "training.optimizer.encoder_delay": 100,
    "training.eval_frequency": 250,
}
_GERMAN = {"nlp.lang": "de"}
_TRANSLATIONS = {
    "@misc": "spacy_perin.TranslationModel.v1",
    "name": "Helsinki-NLP/opus-mt-de-en",
    "language": "de",
}
_TRANSLATED = _GERMAN | {"initialize.components.semantic_graph.translations": _TRANSLATIONS}
_DRG = Bank("drg", "pmb", _PMB)
_GERMAN_DRG = Bank("drg-deu", "pmb", _GERMAN_PMB, "drg", _TRANSLATED, language="deu")

BANKS = {
    bank.name: bank
    for bank in (
        Bank("eds", "tsdb", _REDWOODS, clean=strip_gml),
        Bank("eds-wsj", "tsdb", _DEEPBANK, "eds"),
        Bank("amr", "penman", _AMR, overrides=_SHORT, clean=strip_html),
        Bank("amr-ldc", "penman", _AMR_3, "amr"),
        Bank("amr-zho", "camr", _CAMR, overrides=_SHORT, language="zho"),
        _DRG,
        _GERMAN_DRG,
        Bank("drg-eng-deu", "pmb", members=(_DRG, _GERMAN_DRG)),
        Bank("ptg", "pml", _PDT_SAMPLES, overrides=_SHORT, language="ces"),
        Bank("ptg-pdt", "pml", _PDT, "ptg", language="ces"),
        Bank("ucca", "ucca", _EWT),
        Bank("ucca-wiki", "ucca", _WIKI, "ucca"),
        Bank("ucca-deu", "ucca", _GERMAN_UCCA, "ucca", _GERMAN, language="deu"),
        *map(_sdp, ("dm", "pas", "psd")),
        Bank("generic", "mrp", language=None),
    )
}
