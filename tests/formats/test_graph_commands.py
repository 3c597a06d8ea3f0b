"""`score`, `convert` and `inspect`."""

import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from spacy_perin.cli import convert, inspect, score
from spacy_perin.errors import FormatError
from spacy_perin.formats import read, write
from spacy_perin.graph import Edge, Graph, Node

app = typer.Typer()
for command in (convert.convert, inspect.inspect, score.score):
    app.command()(command)


def run(line, **options):
    return CliRunner().invoke(app, line, **options)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, role in (("gold.mrp", "ARG1"), ("system.mrp", "ARG2")):
        nodes = [Node(0, "q", anchors=[(0, 4)]), Node(1, "owl", anchors=[(0, 4)])]
        nodes.append(Node(2, "hoot", anchors=[(5, 9)]))
        edges = [Edge(0, 1, "BV"), Edge(2, 1, role)]
        write([Graph("a", "Owls hoot", "eds", 1, nodes, edges, [2])], name)
    stray = '{"id": "b", "input": "x", "nodes": [{"id": 0, "anchors": [{"from": 0, "to": 5}]}]}'
    (tmp_path / "broken.mrp").write_text(f"{{\n{stray}\n" + (tmp_path / "gold.mrp").read_text())


def test_convert_says_on_standard_error_what_it_could_not_keep():
    result = run("convert gold.mrp - --to penman")
    assert "(h / hoot" in result.stdout
    assert result.stderr == "not kept: anchors (3)\n"
    assert run("convert gold.mrp copy.mrp.gz").output == ""
    assert list(read("copy.mrp.gz")) == list(read("gold.mrp"))


def test_convert_counts_the_readers_losses_and_sets_fields():
    result = run("convert - - --from penman --language deu", input="(e / eule~e.1)")
    assert json.loads(result.stdout)["language"] == "deu"
    assert result.stderr == "not kept: alignments (1)\n"


def test_convert_restores_a_text(tmp_path):
    (tmp_path / "texts").write_text("a\tOwls hoot\n")
    assert "input texts (1)" in run("convert gold.mrp gold.eds").stderr
    run("convert gold.eds back.mrp --text texts")
    assert next(read("back.mrp")).input == "Owls hoot"


def test_convert_stops_at_a_broken_graph_unless_told_to_skip_it(tmp_path):
    assert isinstance(run("convert broken.mrp out.mrp").exception, FormatError)
    assert not (tmp_path / "out.mrp").exists()
    result = run("convert broken.mrp out.mrp --skip-broken")
    assert result.stderr.startswith("skipped: broken.mrp:1: invalid JSON")
    assert [graph.id for graph in read("out.mrp")] == ["b", "a"]


def test_inspect_lists_every_error_and_counts_the_rest():
    result = run("inspect broken.mrp")
    lines = result.stdout.splitlines()
    assert result.exit_code == 1
    assert lines[0].startswith("broken.mrp:1: invalid JSON")
    assert lines[1] == "broken.mrp:2: graph 'b': anchor 0:5 of node 0 lies outside the input"
    assert lines[-1].split(maxsplit=1) == ["fertility", "2 for every graph (2 fits 100.0%)"]
    result = run("inspect gold.mrp --json")
    counts = json.loads(result.stdout)
    assert (result.exit_code, counts["errors"]) == (0, [])
    assert [counts[key] for key in ("graphs", "tokens", "nodes", "edges")] == [1, 2, 3, 2]
    assert counts["edge_labels"] == {"BV": 1, "ARG1": 1}


@pytest.mark.parametrize(("metric", "g"), [("mrp", 9), ("smatch", 6), ("edm", 6), ("sdp", 3)])
def test_score(metric, g):
    total = json.loads(run(f"score gold.mrp system.mrp --json --metric {metric}").stdout)["all"]
    assert (total["g"], total["c"]) == (g, g - 1)
    output = run(f"score gold.mrp system.mrp --metric {metric} --trace --bootstrap 9").stdout
    f1 = f"{100 * (g - 1) / g:.2f}"
    assert f"F1: {f1} to {f1}" in output
    assert "2 'hoot' -> 1 'owl': 'arg2'" in output.lower()


def test_score_takes_a_format_for_files_whose_suffix_names_none(tmp_path):
    (tmp_path / "parsed.txt").write_text("(h / hoot :ARG1 (o / owl))")
    result = run("score gold.mrp parsed.txt --format penman --in-order --metric smatch --json")
    assert json.loads(result.stdout)["all"]["c"] == 4


def test_the_commands_import_neither_spacy_nor_torch():
    script = (
        "import sys; from spacy_perin.cli import convert, inspect, score;"
        "convert.convert('gold.mrp', 'gold.amr'); score.score('gold.amr', 'system.mrp');"
        "inspect.inspect('gold.mrp');"
        "assert not {'torch', 'spacy', 'delphin'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
