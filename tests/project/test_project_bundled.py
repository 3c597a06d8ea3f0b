"""The workflow that retrains the bundled weights, with a tiny random encoder."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import spacy_perin
from spacy_perin import Edge, Graph, Node
from spacy_perin.pipeline import bundled

FRAMEWORKS = ("eds", "drg", "ucca", "amr")


def passage():
    """Two tokenised sentences, in the categories of the older guidelines."""
    text = "Kim sang in 1990 . Then 12 people left ."
    leaves = [Node(i, anchors=[word.span()]) for i, word in enumerate(re.finditer(r"\S+", text))]
    units = {
        10: {11: "H", 4: "U", 5: "L", 12: "H", 9: "U"},
        11: {0: "A", 1: "P", 13: "D"},
        12: {14: "A", 8: "P"},
        13: {2: "R", 3: "C"},
        14: {6: "E", 7: "C"},
    }
    edges = [Edge(unit, *child) for unit, own in units.items() for child in own.items()]
    edges.append(Edge(12, 0, "A", {"remote": True}))
    return Graph("120", text, "ucca", 1, [*leaves, *map(Node, units)], edges, [10])


@pytest.fixture
def banks(project, gold_file):
    """Each bank's training graphs. Its dev and test sentence is not among them."""
    banks = {
        name: list(spacy_perin.read(gold_file.with_name(f"{name}.mrp"))) for name in FRAMEWORKS
    }
    for name, graphs in banks.items():
        Path("assets", name).mkdir(parents=True)
        held_out = [replace(graphs[0], input=f"{graphs[0].input} Indeed.")]
        for split, own in {"train": graphs, "dev": held_out, "test": held_out}.items():
            spacy_perin.write(own, f"assets/{name}/{split}.mrp.gz")
    Path("assets/ucca-wiki").mkdir()
    spacy_perin.write([passage()], "assets/ucca-wiki/train.mrp.gz")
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


def test_wikipedia_becomes_marked_sentences_in_the_current_categories(script, banks):
    script("__main__").main(["bundled", "select"])
    found = {}
    for graph in spacy_perin.read("assets/bundled/ucca-wiki.train.mrp"):
        graph.validate()
        words = {n.id: graph.input[slice(*n.anchors[0])] if n.anchors else "*" for n in graph.nodes}
        found[graph.input] = " ".join(sorted(f"{e.label}:{words[e.target]}" for e in graph.edges))
    assert found == {
        "¤ Kim sang in 1990.": "A:Kim C:1990 H:* P:sang R:in T:* U:. U:¤",
        "¤ Then 12 people left.": "A:* C:people H:* L:Then P:left Q:12 U:. U:¤",
    }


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
