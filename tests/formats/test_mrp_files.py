import gzip
import io
import json
import os
import subprocess
import sys

import pytest

from spacy_perin.errors import FormatError, GraphError
from spacy_perin.formats import MAX_LINE_BYTES, atomic_output, format_of, read, write
from spacy_perin.graph import Edge, Graph, Node

GRAPHS = [
    Graph("a", "Zoë sings", nodes=[Node(0, "sing"), Node(1)], edges=[Edge(0, 1, "A")], tops=[0]),
    Graph("b", ""),
]
CLEAN = "".join(json.dumps(g.to_mrp(), ensure_ascii=False) + "\n" for g in GRAPHS).encode()
BOM = b"\xef\xbb\xbf"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "graphs.mrp"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        BOM + CLEAN,
        BOM + b"\n" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\n\n \t\n"),
        CLEAN.rstrip(),
        gzip.compress(BOM + CLEAN, mtime=0),
    ],
    ids=["clean", "bom", "bom-blank", "crlf", "blank", "unterminated", "gzip"],
)
def test_ways_of_saving_do_not_matter(path, content):
    path.write_bytes(content)
    assert list(read(path)) == GRAPHS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "c"', "invalid JSON"),
        (b'{"id": "c", "x": NaN}', "NaN"),
        (b'{"id": "caf\xe9"}', "UTF-8"),
        (b"[]", "must be an object"),
        (b'{"nodes": [{"id": "0"}]}', "must be an integer"),
        (b'{"nodes": [{"id": 0}], "edges": [{"source": 0, "target": 1}]}', "no node 1"),
        pytest.param(b'{"id": "c", "x": ' + b"[" * 1001 + b"]" * 1001 + b"}", "nested", id="deep"),
        pytest.param(b"[" * 1_000_000, "nested", id="bottomless"),
    ],
)
def test_a_broken_line_is_named_when_it_is_reached(path, line, cause):
    path.write_bytes(CLEAN + b"\n" + line + b"\n")
    graphs = read(path)
    assert [next(graphs), next(graphs)] == GRAPHS
    with pytest.raises(FormatError, match=cause) as caught:
        next(graphs)
    assert (caught.value.path, caught.value.line) == (str(path), 4)
    assert str(caught.value).startswith(f"{path}:4: ")
    assert "\n" not in str(caught.value)


def test_every_truncation_of_a_gzip_file_is_noticed(path):
    packed = gzip.compress(CLEAN)
    for length in range(1, len(packed)):
        path.write_bytes(packed[:length])
        with pytest.raises(FormatError, match="gzip"):
            list(read(path))


def test_an_overlong_line_is_refused():
    with pytest.raises(FormatError, match=":1: the line is longer than 100 MB"):
        list(read(io.BytesIO(b"x" * (MAX_LINE_BYTES + 1))))


@pytest.mark.parametrize("name", ["a.mrp", "a.MRP.GZ", "a.b.jsonl", "a.Json.gz"])
def test_the_suffix_chooses_format_and_compression(tmp_path, name):
    assert format_of(name) == "mrp"
    write(iter(GRAPHS), tmp_path / name)
    content = (tmp_path / name).read_bytes()
    assert (gzip.decompress(content) if name.lower().endswith(".gz") else content) == CLEAN
    assert list(read(str(tmp_path / name))) == GRAPHS


@pytest.mark.parametrize("name", ["a.txt", "a.gz", "mrp", "a.mrp.txt"])
def test_other_suffixes_need_a_format(tmp_path, name):
    assert format_of(name) is None
    with pytest.raises(FormatError, match="cannot tell the format"):
        write(GRAPHS, tmp_path / name)
    write(GRAPHS, tmp_path / name, "mrp")
    assert list(read(tmp_path / name, "mrp")) == GRAPHS
    with pytest.raises(FormatError, match="unknown format 'yaml'"):
        read(tmp_path / name, "yaml")


@pytest.mark.parametrize("kind", [io.StringIO, io.BytesIO])
def test_open_files_stay_open(kind):
    file = kind()
    write(GRAPHS, file)
    file.seek(0)
    assert list(read(file)) == GRAPHS
    assert not file.closed


def test_files_opened_by_gzip(path):
    with gzip.open(path, "wt", encoding="utf-8") as file:
        write(GRAPHS, file)
    with gzip.open(path) as file:
        assert list(read(file)) == GRAPHS


@pytest.mark.parametrize("out", ["-", pytest.param("/dev/stdout", marks=posix_only)])
def test_standard_streams_are_utf8_and_load_nothing_heavy(path, out):
    script = (
        "import sys; from spacy_perin.formats import read, write; import spacy_perin.metrics;"
        f"write(read('-'), {out!r});"
        "assert not {'torch', 'spacy', 'scipy', 'networkx'} & set(sys.modules)"
    )
    path.write_bytes(b"earlier\n")
    with path.open("ab") as stdout:
        subprocess.run(
            [sys.executable, "-c", script],
            input=gzip.compress(CLEAN),
            stdout=stdout,
            env={**os.environ, "PYTHONIOENCODING": "ascii"},
            check=True,
        )
    assert path.read_bytes() == b"earlier\n" + CLEAN


def test_awkward_text_stays_on_one_line(path):
    graphs = [Graph("a", "\ud83d, \u2028, \x85, \r\n, \x00, 😀")]
    write(graphs, path)
    assert len(path.read_text(encoding="utf-8").splitlines()) == 1
    assert list(read(path)) == graphs


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("name", ["old.mrp", "new.mrp", "new.mrp.gz"])
def test_a_failed_write_leaves_no_trace(tmp_path, name, error):
    def failing():
        yield from GRAPHS * 100
        raise error

    (tmp_path / "old.mrp").write_bytes(CLEAN)
    with pytest.raises(error):
        write(failing(), tmp_path / name)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"old.mrp": CLEAN}


def test_a_value_that_json_cannot_hold(path):
    with pytest.raises(GraphError, match="graph 'a' cannot be written"):
        write([Graph("a", extra={"x": float("nan")})], path)


def test_a_file_can_be_rewritten_from_itself(path):
    path.write_bytes(BOM + CLEAN)
    write(read(path), path)
    assert path.read_bytes() == CLEAN


def test_errors_name_the_destination(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"out\.mrp"):
        write(GRAPHS, tmp_path / "absent" / "out.mrp")
    with pytest.raises(IsADirectoryError):
        write(GRAPHS, tmp_path, "mrp")


@posix_only
def test_permissions_and_links_are_those_of_an_ordinary_write(tmp_path, path):
    (tmp_path / "plain").touch()
    write(GRAPHS, path)
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o640)
    (tmp_path / "link").symlink_to(path)
    with atomic_output(tmp_path / "link") as file:
        file.write("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)


@posix_only
def test_a_named_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(GRAPHS, tmp_path / "pipe")
        assert reader.read() == CLEAN


def test_a_stream_gets_each_graph_before_the_next_is_made():
    received = io.BytesIO()
    stream = io.BufferedWriter(received)

    def graphs():
        for count, graph in enumerate(GRAPHS):
            assert received.getvalue().count(b"\n") == count
            yield graph

    write(graphs(), stream)
    assert received.getvalue() == CLEAN
