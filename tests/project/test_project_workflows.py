"""Whole workflows, with a tiny random encoder and two steps of training."""

import json
import os
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
import spacy

from spacy_perin.formats import read, write

SPLITS = ("train", "dev", "test")


@pytest.fixture
def quick(tiny_encoder):
    """Variables that make a workflow take seconds. Further overrides go by their dotted names."""

    def variables(**overrides):
        widths = dict.fromkeys(("feedforward", "edge", "edge_label", "anchor"), 16)
        network = "components.semantic_graph.model.network"
        settings = {f"{network}.{name}_width": width for name, width in widths.items()} | {
            f"{network}.n_layers": 1,
            "components.transformer.model.name": tiny_encoder,
            "components.transformer.model.max_token_pieces": 1,
            "components.semantic_graph.model.loss.max_permutations": 2,
            "corpora.train.limit": 8,
            "corpora.dev.limit": 2,
            "training.max_steps": 2,
            "training.eval_frequency": 2,
        }
        pairs = (f"{name}={value}" for name, value in (settings | overrides).items())
        return {"overrides": " ".join(pairs), "build": "none"}

    return variables


@pytest.fixture
def own_splits(project, gold_file):
    folder = project / "my splits"
    folder.mkdir()
    for split in SPLITS:
        shutil.copy(gold_file, folder / f"{split}.mrp")
    return folder


def assert_scored(name, gold):
    scores = json.loads(Path("metrics", f"{name}.json").read_text())
    graphs = list(read(gold))
    assert (scores["n"], scores["missing"]) == (len(graphs), 0)
    assert scores["tops"]["g"] == sum(len(graph.tops) for graph in graphs) > 0


def assert_packaged(name, framework):
    nlp = spacy.load(Path("packages", f"{name}-0.1.0", name, f"{name}-0.1.0"))
    graph = nlp("Kim sleeps")._.graph
    assert graph.framework == framework
    assert graph.nodes


def test_eds_runs_through_spacys_own_command(project, corpus_dir, quick):
    variables = quick() | {"source": corpus_dir / "native/erg/tsdb/gold/mrs"}
    flags = [str(it) for name, value in variables.items() for it in (f"--vars.{name}", value)]
    command = [sys.executable, "-m", "spacy", "project", "run", "eds", ".", *flags]
    subprocess.run(command, check=True)
    assert_scored("eds", "assets/eds/test.mrp.gz")
    assert_packaged("en_perin_eds", "eds")


@pytest.mark.parametrize(
    ("workflow", "bank", "source", "package"),
    [
        ("amr", "amr", "native/amr/sample.txt", "en_perin_amr"),
        ("drg", "drg", "native/pmb", "en_perin_drg"),
        ("ptg", "ptg", "native/pdt/pdt20_sample", "cs_perin_ptg"),
        ("ucca", "ucca", "native/ucca/UCCA_English-EWT", "en_perin_ucca"),
        ("dm", "dm", "sdp/parallel/dm.sdp", "en_perin_dm"),
        ("pas", "pas", "sdp/parallel/pas.sdp", "en_perin_pas"),
        ("psd", "psd", "sdp/parallel/psd.sdp", "en_perin_psd"),
        ("all", "amr-zho", "native/camr/sample.txt", "zh_perin_amr_zho"),
        ("all", "ucca-deu", "native/ucca/UCCA_German-20K", "de_perin_ucca_deu"),
    ],
)
def test_published_files_become_a_package(run, corpus_dir, quick, workflow, bank, source, package):
    named = {"bank": bank} if workflow == "all" else {}
    run(workflow, source=corpus_dir / source, **named, **quick())
    assert_scored(bank, f"assets/{bank}/test.mrp.gz")
    assert_packaged(package, bank.partition("-")[0])


def test_two_languages_train_together_and_are_scored_apart(run, corpus_dir, quick):
    for bank, folder, count in (("drg", "drg-eng", 2), ("drg-deu", "drg-deu", 3)):
        os.makedirs(f"assets/{bank}")
        for split in SPLITS:
            graphs = islice(read(corpus_dir / folder / f"{split}.mrp.gz"), count)
            write(graphs, f"assets/{bank}/{split}.mrp.gz")
    offline = {"initialize.components.semantic_graph.translations": "null"}
    run("from-splits", bank="drg-eng-deu", **quick(**offline))
    for bank in ("drg", "drg-deu"):
        assert_scored(f"drg-eng-deu.{bank}", f"assets/{bank}/test.mrp.gz")
    assert_packaged("xx_perin_drg_eng_deu", "drg")


def test_own_splits_and_config_need_no_conversion(run, own_splits, quick):
    run("from-splits", splits=own_splits, config="configs/eds-small.cfg", **quick())
    config = spacy.util.load_config("training/eds/model-best/config.cfg")
    assert config["components"]["semantic_graph"]["model"]["network"]["anchors"] == "pointers"
    assert_scored("eds", own_splits / "test.mrp")
    assert_packaged("en_perin_eds", "eds")


def test_training_again_loses_no_work(run, own_splits, quick, monkeypatch):
    from spacy_perin.pipeline import checkpoints

    def interrupted(*arguments, save=checkpoints._save):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "_save", interrupted)
        run("train", splits=own_splits, **quick())
    assert Path("training/eds/checkpoint-0").is_dir()

    run("train", splits=own_splits, **quick())
    assert Path("training/eds/checkpoint-2").is_dir()
    last = Path("training/eds/model-last/meta.json")
    written = last.stat().st_mtime_ns
    run("train", splits=own_splits, **quick())
    assert last.stat().st_mtime_ns == written
    assert not Path("training/eds.previous").exists()

    run("train", splits=own_splits, **quick(**{"system.seed": 1}))
    assert Path("training/eds.previous/model-last/meta.json").stat().st_mtime_ns == written
    assert spacy.util.load_config(last.with_name("config.cfg"))["system"]["seed"] == 1


@pytest.mark.parametrize(
    ("command", "variables", "message"),
    [
        ("split", {}, r"assets/eds/all.mrp.gz is missing; run `convert`"),
        ("train", {"bank": "drg"}, r"assets/drg/train.mrp.gz is missing; run `convert` and"),
        ("evaluate", {}, r"training/eds/model-best is missing; run `train`"),
        ("package", {}, r"training/eds/model-best is missing; run `train`"),
        ("train", {"bank": "esd"}, r"no bank 'esd'; choose from eds, "),
        ("train", {"overrides": "max_steps 5"}, r"'max_steps 5' is no override"),
        ("convert", {"bank": "generic"}, r"name yours with --vars.source"),
        ("convert", {"source": "nowhere"}, r"nowhere: No such file"),
        ("convert", {"source": "configs"}, r"configs has no tsdb graphs"),
        ("convert", {"bank": "drg-eng-deu", "source": "x"}, r"drg and drg-deu one by one"),
    ],
)
def test_a_mistake_names_its_cure(run, command, variables, message):
    with pytest.raises(SystemExit, match=message):
        run(command, **variables)


def test_overrides_keep_their_types(script):
    parsed = script("options").parse_overrides("a.b=1e-5 a.c=my file.tsv a.d=[en, de] a.e=null")
    assert parsed == {"a.b": 1e-5, "a.c": "my file.tsv", "a.d": ["en", "de"], "a.e": None}
