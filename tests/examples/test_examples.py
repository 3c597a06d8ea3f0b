"""The programs in examples/."""

import runpy
import sys
from pathlib import Path

import pytest

from spacy_perin import read

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_relations(run):
    expected = ["Acme -> Globex", "Initech -> The bakery", "Google -> The company"]
    assert run("relations.py") == expected


def test_negation(run):
    assert run("negation.py") == [
        "yes called: The nurse | the doctor",
        "no  take: The patient | the medicine",
        "no  signed: Nobody | the form",
        "no  warm: The room",
    ]


def test_parse_folder(run, tmp_path):
    (tmp_path / "deeper").mkdir()
    (tmp_path / "a.txt").write_text("The dog barked. The cat slept.\n")
    (tmp_path / "blank.txt").write_text("")
    (tmp_path / "deeper" / "b.txt").write_text("Birds sing.", "utf-8-sig")
    run("parse_folder.py", tmp_path, tmp_path / "graphs.mrp.gz")
    graphs = read(tmp_path / "graphs.mrp.gz")
    assert [(graph.id, graph.predicates()[0].get("ARG1").text) for graph in graphs] == [
        ("a.txt:1", "The dog"),
        ("a.txt:2", "The cat"),
        ("deeper/b.txt:1", "Birds"),
    ]
