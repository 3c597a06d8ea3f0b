"""The workflow that retrains the bundled weights, with a tiny random encoder."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import spacy_perin
from spacy_perin.pipeline import bundled

FRAMEWORKS = ("eds", "drg", "ucca", "amr")


@pytest.fixture
def banks(project, gold_file):
    """Each bank's training graphs. Its first is also its dev and test set, with other words."""
    banks = {
        name: list(spacy_perin.read(gold_file.with_name(f"{name}.mrp"))) for name in FRAMEWORKS
    }
    for name, graphs in banks.items():
        Path("assets", name).mkdir(parents=True)
        held_out = [replace(graphs[0], input=f"{graphs[0].input} Indeed.")]
        for split, own in {"train": graphs, "dev": held_out, "test": held_out}.items():
            spacy_perin.write(own, f"assets/{name}/{split}.mrp.gz")
    return banks


def test_held_out_and_non_commercial_sentences_are_not_trained_on(script, banks):
    first, *others = banks["eds"]
    Path("assets/other").mkdir()
    shouted = replace(first, input=first.input.upper().replace(".", "!"))
    spacy_perin.write([shouted], "assets/other/wsj-dev.mrp")
    free, *rest = banks["amr"]
    unfree = [replace(graph, extra={"source": "massive"}) for graph in rest]
    spacy_perin.write([free, *unfree], "assets/amr/train.mrp.gz")

    script("__main__").main(["bundled", "select"])
    for name, expected in {"eds": others, "amr": [free]}.items():
        kept = spacy_perin.read(f"assets/bundled/{name}.train.mrp")
        assert [graph.input for graph in kept] == [graph.input for graph in expected]


def test_its_weights_can_take_the_place_of_the_packages(run, banks, tiny_encoder, monkeypatch):
    settings = {
        "components.transformer.model.name": tiny_encoder,
        "components.transformer.model.transformer_config.num_hidden_layers": 3,
        "training.max_steps": 4,
        "training.eval_frequency": 4,
    }
    run("bundled-model", overrides=" ".join(f"{name}={value}" for name, value in settings.items()))
    for name in FRAMEWORKS:
        assert json.loads(Path("metrics", f"bundled.{name}.json").read_text())["n"] == 1

    monkeypatch.setattr(bundled, "FOLDER", Path("packages/bundled"))
    graphs = spacy_perin.load(*FRAMEWORKS)("Kim sleeps.")._.graphs
    assert [(graph.framework, bool(graph.nodes)) for graph in graphs.values()] == [
        (name, True) for name in FRAMEWORKS
    ]
