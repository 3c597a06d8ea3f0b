"""Whatever a writer does not report as lost comes back, as networkx's isomorphism test judges."""

import io
from dataclasses import replace
from itertools import islice
from xml.etree import ElementTree

import networkx
import penman
import pytest
from delphin.codecs import eds as delphin_eds
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_perin.errors import FormatError, GraphError
from spacy_perin.formats import read, write
from spacy_perin.graph import Edge, Graph, Node, union
from spacy_perin.metrics import score

quick = settings(max_examples=30, deadline=None, derandomize=True, database=None)
AWKWARD = ['a"b', "a\\", "<script>", "&amp;", "a b", "(", ":x", "#", "~1", "%41", "a-of", "::id 3"]
AWKWARD += ["x1", "a", "a2", "{", "|", "\n", "\u2028", "\ud800", "\x00", "žluť", "猫", "-", "7"]
names = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=4)


@st.composite
def graphs(draw, *, labels=names, values=None, roles=names, framework="generic"):
    """Any shape: cycles, loops, parallel edges, several parts, any tops."""
    words = draw(st.lists(st.sampled_from(["a", "bc", "猫咪", ",", '"', "<&>"]), max_size=6))
    text = " ".join(words)
    spans = [
        (len(" ".join(words[: at + 1])) - len(word), len(" ".join(words[: at + 1])))
        for at, word in enumerate(words)
    ]
    anchors = st.lists(st.sampled_from(spans), max_size=2, unique=True) if spans else st.just([])
    values = st.dictionaries(names, names, max_size=2) if values is None else values
    ids = draw(st.lists(st.integers(0, 9), max_size=5, unique=True))
    nodes = [Node(id, draw(labels), draw(values), sorted(draw(anchors))) for id in ids]
    graph = Graph(draw(names), text, framework, 1, nodes)
    if ids:
        ends = st.sampled_from(ids)
        graph.edges = draw(st.lists(st.builds(Edge, ends, ends, roles), max_size=7))
        graph.tops = draw(st.lists(ends, max_size=2, unique=True))
    return graph


def round_trip(graph, format):
    file = io.BytesIO()
    lost = write([graph], file, format)
    [back] = read(io.BytesIO(file.getvalue()), format)
    return back, lost, file.getvalue().decode()


def assert_same(ours, theirs, *fields):
    def labelled(edges):
        return sorted(repr((edge["label"], edge["attributes"])) for edge in edges.values())

    assert networkx.is_isomorphic(
        ours.to_networkx(),
        theirs.to_networkx(),
        node_match=lambda a, b: all(a[name] == b[name] for name in fields),
        edge_match=lambda a, b: labelled(a) == labelled(b),
    )


@pytest.mark.parametrize("format", ["penman", "camr"])
@quick
@given(graph=graphs(labels=st.none() | names, roles=st.none() | names), text=st.none() | names)
def test_penman_keeps_any_text_and_shape(format, graph, text):
    if format == "penman":
        graph = replace(graph, input=text, nodes=[replace(it, anchors=[]) for it in graph.nodes])
    graph.extra = {"language": "ces", "note": text, "top": "no"}
    back, lost, written = round_trip(graph, format)
    assert set(lost) <= {"anchors", "further tops of a connected graph"}
    assert len(back.tops) + lost["further tops of a connected graph"] == len(graph.tops)
    assert_same(graph, back, "label", "properties", *([] if lost else ["top", "anchors"]))
    assert (back.id, back.input, back.framework, back.flavor) == (
        graph.id,
        graph.input,
        "generic",
        1,
    )
    assert graph.extra.items() <= back.extra.items()
    parts = networkx.number_weakly_connected_components(graph.to_networkx())
    assert len(list(penman.iterparse(written))) == max(parts, 1)


@quick
@given(graphs(roles=st.sampled_from(["ARG0", "ARG1-of", "mod", "domain", "prep-to", "a b"])))
def test_an_amr_keeps_its_meaning_whichever_way_its_edges_are_written(graph):
    graph = replace(graph, framework="amr", tops=graph.tops[:1])
    back, _, _ = round_trip(graph, "penman")
    assert score([graph], [back], "smatch")["all"]["f"] == 1


@quick
@given(
    graphs(
        labels=st.none() | names.map(str.lower),
        values=st.fixed_dictionaries({}, optional={"CARG": names, "NUM": names.map(str.lower)}),
        roles=st.none() | names.map(str.upper),
    )
)
def test_eds(graph):
    back, lost, written = round_trip(graph, "eds")
    assert back.id == graph.id
    assert len(delphin_eds.decode(written).nodes) == len(graph.nodes)
    assert len(back.edges) + lost["edges that repeat a role"] == len(graph.edges)
    if not lost["edges that repeat a role"] + lost["exact spellings"]:
        more = [] if lost["further tops"] + lost["gaps between anchors"] else ["top", "anchors"]
        assert_same(graph, back, "label", "properties", *more)


@quick
@given(graphs(labels=st.none(), values=st.just({})), st.booleans())
def test_ucca(graph, remote):
    for edge in graph.edges[::2] * remote:
        edge.attributes = {"remote": True}
    back, lost, written = round_trip(graph, "ucca")
    assert ElementTree.fromstring(written).tag == "root"
    assert (back.id, back.input) == (graph.id, graph.input)
    assert set(lost) <= {"exact spellings", "tops that differ from the roots"}
    if not lost["exact spellings"]:
        assert_same(graph, back, "anchors", *([] if lost else ["top"]))


@quick
@given(graphs(values=st.fixed_dictionaries({}, optional={"pos": names, "frame": names})))
def test_sdp(graph):
    back, lost, _ = round_trip(graph, "sdp")
    dropped = sum(count for kind, count in lost.items() if kind.startswith("nodes"))
    assert len(back.nodes) + dropped == len(graph.nodes)
    assert len(back.edges) + lost["edges"] == len(graph.edges)
    assert back.input == graph.input
    if not lost:
        assert_same(graph, back, "label", "properties", "top", "anchors")


def test_to_penman_is_customary_amr():
    nodes = [Node(0, "want-01", {"polarity": "-"}), Node(1, "wolf"), Node(2, "name", {"op1": "Al"})]
    nodes.append(Node(3, "howl-01"))
    edges = [Edge(0, 1, "ARG0"), Edge(1, 2, "name"), Edge(3, 1, "ARG0")]
    assert Graph("7", "No.", "amr", 2, nodes, edges, [0]).to_penman().splitlines() == [
        "# ::id 7",
        "# ::snt No.",
        "(w / want-01",
        "      :polarity -",
        "      :ARG0 (w2 / wolf",
        "            :name (n / name",
        '                  :op1 "Al")',
        "            :ARG0-of (h / howl-01)))",
    ]


def test_a_union_has_a_block_for_each_sentence_and_reads_back_whole():
    parts = [Graph("", None, "amr", 2, [Node(0, it)], tops=[0]) for it in ("rain-01", "snow-01")]
    whole = union(zip(parts, (0, 6), strict=True), input="Rain.\nSnow.", id="d")
    blocks = penman.loads(whole.to_penman())
    assert [block.instances()[0].target for block in blocks] == ["rain-01", "snow-01"]
    [back] = read(io.StringIO(whole.to_penman()), "penman")
    assert replace(back, extra={}) == whole


def test_a_graph_too_deep_for_penman_is_refused():
    edges = [Edge(i, i + 1, "op1") for i in range(2000)]
    with pytest.raises(GraphError, match="nested too deeply"):
        Graph(nodes=[Node(i, "and") for i in range(2001)], edges=edges, tops=[0]).to_penman()


@pytest.mark.parametrize("format", ["penman", "camr", "sdp", "ucca", "eds"])
def test_no_graphs_several_graphs_and_a_malformed_one(tmp_path, format):
    for ids in ("", "abc"):
        write((Graph(id, "Hm") for id in ids), tmp_path / "out", format)
        assert [graph.id for graph in read(tmp_path / "out", format)] == list(ids)
    with pytest.raises(GraphError, match="dangles"):
        write([Graph(edges=[Edge(0, 1)])], tmp_path / "out", format)


@pytest.mark.parametrize("format", ["pmb", "tsdb", "pml"])
def test_some_formats_are_only_read(tmp_path, format):
    with pytest.raises(FormatError, match="can only be read"):
        write([], tmp_path / "out", format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("format", "bank"),
    [
        ("penman", "amr-eng"),
        ("penman", "drg-eng"),
        ("camr", "amr-zho"),
        ("sdp", "sdp/dm-erg"),
        ("ucca", "ucca-deu"),
        ("eds", "eds"),
    ],
)
def test_graphbanks_read_back(corpus_dir, tmp_path, format, bank):
    gold = list(islice(read(corpus_dir / bank / "dev.mrp.gz"), 100))
    write(gold, tmp_path / "out.gz", format)
    result = score(gold, read(tmp_path / "out.gz", format))
    assert (result["n"], result["all"]["f"]) == (100, 1)
