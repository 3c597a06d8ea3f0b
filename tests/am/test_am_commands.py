import doctest
import json
from pathlib import Path

import pytest
from am_samples import BANKS, PARALLEL, corpora, graph
from typer.testing import CliRunner

from spacy_perin import PerinError, am, read, score, write
from spacy_perin.cli.am import app


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.fixture(params=["sdp", "mrp"])
def files(request, tmp_path):
    paths = [tmp_path / f"{bank}.{request.param}" for bank in BANKS]
    for path, graphs in zip(paths, corpora(), strict=True):
        write(graphs, path)
    return paths


def test_the_manual_runs():
    manual = Path(__file__).parents[2] / "docs" / "am.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_decompose_writes_trees_and_reports_the_rest(tmp_path):
    write([graph("a b", "^a a:ARG1:b b:ARG1:a", id="loop"), *corpora()[0]], tmp_path / "dm.sdp")
    printed = run("decompose", tmp_path / "dm.sdp")
    assert f"{len(PARALLEL)} of {len(PARALLEL) + 1} graphs" in printed.stderr
    assert "form a cycle (loop)" in printed.stderr
    run("decompose", tmp_path / "dm.sdp", "-o", tmp_path / "dm.amconll")
    assert (tmp_path / "dm.amconll").read_text() == printed.stdout
    assert score(corpora()[0], read(tmp_path / "dm.amconll"))["all"]["f"] == 1
    assert "reached its limit" in run("decompose", tmp_path / "dm.sdp", "--max-steps", 1).stderr


def test_normalize_writes_the_trees_that_compare_measures(files, tmp_path):
    run("normalize", *files, "-o", tmp_path / "out")
    outputs = [tmp_path / "out" / f"{bank}.amconll" for bank in BANKS]
    for original, output in zip(files, outputs, strict=True):
        assert score(read(original), read(output))["all"]["f"] == 1
    before, after = (json.loads(run("compare", *f, "--json").stdout) for f in (files, outputs))
    assert after["l19"] == before["normalized"] != before["l19"]
    assert after["graphs"] == before["graphs"]


def test_compare_prints_three_tables(files):
    lines = run("compare", *files, "--signatures", 2).stdout.splitlines()
    assert [line[:7] for line in lines if line.startswith("Table")] == [
        f"Table {n}" for n in (1, 2, 3)
    ]
    figures = [f"{pair['uf']:.1f}" for pair in am.compare(*corpora())["normalized"].values()]
    assert ["normalised,", "UF", *figures] in map(str.split, lines)
    assert sum("[" in line for line in lines) == 2


def test_a_mistake_leaves_no_output(files, tmp_path):
    with files[2].open("a") as file:
        file.write("broken\n")
    with pytest.raises(PerinError, match=rf"{files[2].name}:\d+: "):
        run("normalize", *files, "-o", tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())
