"""Damaged files, and files past the limits."""

import io
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from fuzz_readers import FILES, cases
from native_samples import PML

from spacy_perin import Edge, FormatError, Graph, GraphError, Node, read
from spacy_perin.formats import _input


@pytest.mark.parametrize("reader", FILES)
def test_damaged_files_give_graphs_or_the_readers_own_error(reader, tmp_path):
    outcomes = Counter(attempt() for _, attempt in islice(cases(reader, 0, tmp_path), 200))
    assert outcomes.keys() == {"read", "refused"}


def test_an_error_quotes_little_of_a_long_input():
    with pytest.raises(FormatError, match=r"the :a+\.\.\.a+ of x has no value") as error:
        list(read(io.StringIO(f"(x :{'a' * 9999})"), "penman"))
    assert len(str(error.value)) < 500


@pytest.mark.parametrize("number", ["NaN", "1e999"])
@pytest.mark.parametrize(
    ("format", "text"), [("mrp", '{"id": "a", "x": %s}'), ("penman", '# ::mrp {"x": %s}\n(a)')]
)
def test_a_number_that_could_not_be_written_is_refused(format, text, number):
    with pytest.raises(FormatError, match=f"JSON has no {number}"):
        list(read(io.StringIO(text % number), format))


def test_an_error_does_not_keep_the_file_open(tmp_path, monkeypatch):
    (tmp_path / "a.mrp").write_text("{\n{\n")
    file = (tmp_path / "a.mrp").open("rb")
    monkeypatch.setattr(_input, "open", lambda *_: file, raising=False)
    with pytest.raises(FormatError) as error:
        list(read(tmp_path / "a.mrp"))
    assert error.value.line == 1 and file.closed


def chain(length):
    edges = [Edge(i, i + 1, "op1") for i in range(length - 1)]
    return Graph("1", None, "amr", 2, [Node(i, "and") for i in range(length)], edges, [0])


def test_penman_nests_to_the_limit_and_no_further():
    limit = sys.getrecursionlimit()
    text = chain(1000).to_penman()
    assert next(read(io.StringIO(text), "penman")).edges == chain(1000).edges
    with pytest.raises(FormatError, match="nested too deeply"):
        next(read(io.StringIO(text.replace("(a1000 / and", "(a1000 :op1 (z)")), "penman"))
    with pytest.raises(GraphError, match="nested too deeply"):
        chain(1001).to_penman()
    assert sys.getrecursionlimit() == limit


# Each is a head, a piece in which {n} counts up, the number of pieces, and a tail.
NODES, MORE = 100_001, 5_000_000
UNITS = '<root passageID="a"><layer layerID="1">'
TREE = "<tdata><trees><atree.rf>a#r</atree.rf><children>"
CONJUNCTION = "<deepord>1</deepord><functor>CONJ</functor><children>"
CHILDREN = "<LM><deepord>1</deepord><is_member>1</is_member></LM><LM><deepord>1</deepord></LM>"
TOO_MUCH = {
    "mrp nodes": ('{"id": "a", "nodes": [{"id": -1}', ', {"id": {n}}', NODES, "]}"),
    "mrp values": ('{"id": "a", "nodes": [', "{},{},{},{},{},{},", MORE, "{}]}"),
    "mrp nesting": ('{"id": "a", "b": ', "[", MORE, ""),
    "penman nodes": ("(a", "\n:b (c{n})", NODES, ")"),
    "penman parts": ("(a)\n", "# ::part 2\n(a)\n", NODES, ""),
    "penman nesting": ("", "(a{n} :b ", 1001, "c" + ")" * 1001),
    "penman strings": ("(a ", '""' * 9, MORE, ")"),
    "camr nesting": ("", "(((", MORE, ""),
    "eds nodes": ("{", "a{n}:b[] ", NODES, "}"),
    "sdp nodes": ("#a\n", "2\n", NODES, ""),
    "amconll nodes": ("", "{n}\ta\t_\t_\t_\tO\t_\t_\t_\t0\tIGNORE\tfalse\n", NODES, ""),
    "ucca nodes": (UNITS, '<node ID="{n}"/>', NODES, "</layer></root>"),
    "ucca elements": (UNITS, "<a/>", MORE, ""),
    "ucca nesting": (UNITS, "<a>", 1001, ""),
    "pmb nodes": ("", "b1 REF x{n}\n", NODES, ""),
    "pml nodes": (TREE, "<LM/>", NODES, "</children></trees></tdata>"),
    "pml edges": (TREE + CONJUNCTION, CHILDREN, 2000, "</children></children></trees></tdata>"),
    "pml nesting": ("<tdata>", "<children>", 1001, ""),
    "mrp line": ("", "a" * 21, MORE, ""),
}
REFUSE = """
import sys, time, fuzz_readers, spacy_perin

fuzz_readers.cap_memory()
start = time.process_time()
try:
    next(spacy_perin.read(*sys.argv[1:]))
except spacy_perin.FormatError as error:
    print(time.process_time() - start, error.message)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory in Linux's way")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_quickly_in_little_memory(name, tmp_path):
    head, piece, count, tail = TOO_MUCH[name]
    numbered = (piece.replace("{n}", str(n + 1)) for n in range(count))
    path = tmp_path / "big"
    path.write_text(head + ("".join(numbered) if "{n}" in piece else piece * count) + tail)
    path.with_suffix(".raw").write_text("The text of a DRS.")
    for layer in "amw":
        path.with_suffix(f".{layer}").write_text(PML[f"doc.{layer}"])
    command = [sys.executable, "-c", REFUSE, path, name.split()[0]]
    result = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    path.unlink()
    assert any(it in result.stdout for it in ("limit", "too deeply", "100 MB")), result
    assert float(result.stdout.split()[0]) < 10
