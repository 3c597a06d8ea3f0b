import copy
import random
from html.parser import HTMLParser
from itertools import combinations, islice
from xml.etree import ElementTree

import pygraphviz
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_perin import Edge, Graph, GraphError, Node, PerinError, read, write
from spacy_perin.cli import app
from spacy_perin.display import render
from spacy_perin.graph import union

FRAMEWORKS = ["eds", "amr", "drg", "ucca", "ptg", "dm", None]
AWKWARD = "<script>alert(\"x\")</script> \\N \\ & &amp; &#65; '{a|b}' ]]> -->\\"


def owls(framework="eds", id="owls"):
    nodes = [Node(0, "owl", {"NUM": "pl"}, [(0, 4)]), Node(1, "hoot", anchors=[(8, 12)])]
    return Graph(id, "Owls do hoot.", framework, None, nodes, [Edge(1, 0, "ARG1")], [1])


def saying(text, framework="eds"):
    nodes = [Node(0, text, {"k": text}), Node(1, "x", anchors=[(0, len(text))])]
    return Graph(text, text, framework, None, nodes, [Edge(0, 1, text)], [0])


def find(svg, kind):
    root = ElementTree.fromstring(svg) if isinstance(svg, str) else svg
    return [it for it in root.iter() if kind in it.get("class", "").split()]


def texts(element):
    return ["".join(it.itertext()) for it in element.iterfind(".//{*}text")]


def rectangle(node):
    x, y, width, height = (
        float(node.find("{*}rect").get(k)) for k in ("x", "y", "width", "height")
    )
    return x, y, x + width, y + height


def drawn_by_graphviz(dot):
    """The lines of text that Graphviz draws for the nodes and edges."""
    svg = ElementTree.fromstring(pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot"))
    return [text for it in find(svg, "node") + find(svg, "edge") for text in texts(it)]


def test_a_picture_shows_the_sentence_labels_words_properties_and_roles():
    svg = owls().to_svg()
    assert [texts(it) for it in find(svg, "node")] == [["owl", "Owls", "NUM pl"], ["hoot", "hoot"]]
    assert [texts(it) for it in find(svg, "edge")] == [["ARG1"]]
    assert "".join(find(svg, "sentence")[0].itertext()) == "Owls do hoot."
    assert drawn_by_graphviz(owls().to_dot()) == ["owl", "Owls", "NUM pl", "hoot", "hoot", "ARG1"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("&#;<>\"'\\Nnlx6é猫{}|", min_size=1, max_size=12))
@example(AWKWARD)
def test_text_appears_as_typed_in_svg_and_dot(text):
    graph = saying(text)
    svg = graph.to_svg()
    assert texts(find(svg, "node")[0]) == [text, f"k {text}"]
    assert texts(find(svg, "edge")[0]) == [text]
    assert "".join(words for it in find(svg, "sentence") for words in it.itertext()) == text
    drawn = drawn_by_graphviz(graph.to_dot())
    assert (drawn[:2], drawn[-1]) == ([text, f"k {text}"], text)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text(st.characters(exclude_categories=())), st.sampled_from(FRAMEWORKS))
@example("\x00\x1b\ud800\uffff\r\n" * 999, "eds")
def test_any_text_gives_well_formed_xml(text, framework):
    assert len(find(saying(text, framework).to_svg().encode().decode(), "node")) == 2


def test_text_appears_as_typed_in_html(tmp_path):
    render([saying(AWKWARD)] * 2, tmp_path / "page.html")
    tags, data = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), data.append
    parser.feed((tmp_path / "page.html").read_text("utf-8"))
    assert "script" not in tags
    assert data.count(AWKWARD) >= 6


def check_geometry(graph):
    svg = ElementTree.fromstring(graph.to_svg())
    assert len(find(svg, "node")) == len(graph.nodes)
    assert len(find(svg, "edge")) == len(graph.edges)
    tips = dict.fromkeys((node.id for node in graph.nodes), 0)
    for panel in find(svg, "panel"):
        boxes = {int(it[0].text.split(",")[0][5:]): rectangle(it) for it in find(panel, "node")}
        for a, b in combinations(boxes.values(), 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        for id, (left, top, right, bottom) in boxes.items():
            assert left >= -0.1 and top >= -0.1 and right <= float(svg.get("width"))
            for edge in find(panel, "edge"):
                x, y = map(float, edge.find("{*}polygon").get("points").split()[0].split(","))
                tips[id] += left - 4 < x < right + 4 and top - 4 < y < bottom + 4
    for id, count in tips.items():
        assert count >= sum(edge.target == id for edge in graph.edges)


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_in_any_graph_boxes_stay_apart_and_arrows_reach_their_targets(framework, capfd):
    rng = random.Random(0)
    for _ in range(40):
        n = rng.randint(1, 9)
        graph = Graph("", "a b c d e f g h i", framework, tops=[0])
        for i in range(n):
            anchors = [(2 * i, 2 * i + 1)] * (framework == "dm" or rng.random() < 0.5)
            graph.nodes.append(Node(i, rng.choice([None, "x", "Long label"]), {}, anchors))
        for _ in range(rng.randint(0, 2 * n)):
            label, remote = rng.choice([None, "A", "in", "coref.text"]), rng.random() < 0.3
            graph.edges.append(Edge(rng.randrange(n), rng.randrange(n), label, {"remote": remote}))
        check_geometry(graph)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "bank", ["eds", "amr-eng", "amr-zho", "drg-eng", "ucca-deu", "ptg-ces", "sdp/dm-erg"]
)
def test_gold_graphs_are_drawn(corpus_dir, bank):
    for graph in islice(read(corpus_dir / bank / "dev.mrp.gz"), 15):
        check_geometry(graph)


def test_bilexical_graphs_are_a_row_of_all_the_words():
    svg = owls("dm").to_svg()
    first, second = map(rectangle, find(svg, "node"))
    assert first[1] == second[1] and first[2] < second[0]
    assert "do" in texts(ElementTree.fromstring(svg))


def test_a_ucca_tree_keeps_the_order_of_words_and_dashes_remote_edges():
    nodes = [Node(i, anchors=[(2 * i, 2 * i + 1)]) for i in (2, 0, 3, 1)] + [Node(4)]
    edges = [Edge(4, i, "A") for i in (3, 1, 2, 0)] + [Edge(0, 3, "R", {"remote": True})]
    svg = Graph("", "a b c d", "ucca", 1, nodes, edges, [4]).to_svg()
    assert [word for it in sorted(find(svg, "node"), key=rectangle) for word in texts(it)] == [
        *"abcd"
    ]
    dashed = [it for it in find(svg, "edge") if it.find("{*}path").get("stroke-dasharray")]
    assert [texts(it) for it in dashed] == [["R"]]


def book(n):
    return union([(owls(), 14 * i) for i in range(n)], input="Owls do hoot. " * n, id="book")


def test_each_sentence_has_its_own_panel():
    panels = find(book(3).to_svg(), "panel")
    assert [(texts(it)[0], len(find(it, "node"))) for it in panels] == [("Owls do hoot. ", 2)] * 3
    assert [it.text for it in find(panels[2], "w1")] == ["hoot"]


def test_notebooks_draw_small_graphs_only():
    assert owls()._repr_mimebundle_(include=None)["image/svg+xml"] == owls().to_svg()
    assert book(400)._repr_mimebundle_() == {}


def test_no_nodes_and_too_many():
    assert texts(ElementTree.fromstring(Graph(input="Hm").to_svg())) == ["Hm"]
    crowd = Graph(nodes=[Node(i) for i in range(2001)])
    with pytest.raises(GraphError, match="2,001 nodes and edges"):
        crowd.to_svg()
    assert crowd.to_dot().count("shape=") == 2001


def coloured(panel):
    parts = (it for wrong in find(panel, "wrong") for it in wrong)
    return [it.text for it in parts if it.get("fill") in ("#0061c2", "#d53e00") and it.text]


@pytest.mark.parametrize(
    ("edit", "missing", "spurious"),
    [
        (lambda it: it.nodes.reverse(), [], []),
        (lambda it: setattr(it.nodes[0], "label", "bat"), ["owl"], ["bat"]),
        (lambda it: setattr(it.nodes[0], "anchors", [(0, 7)]), ["Owls"], ["Owls do"]),
        (lambda it: it.nodes[0].properties.clear(), ["NUM pl"], []),
        (lambda it: setattr(it.edges[0], "label", "ARG2"), ["ARG1"], ["ARG2"]),
        (lambda it: it.edges.append(Edge(1, 0, "X-of")), [], ["X-of"]),
    ],
)
def test_only_the_differences_are_coloured(edit, missing, spurious):
    edit(system := copy.deepcopy(owls()))
    gold_panel, system_panel = find(system.to_svg(gold=owls()), "panel")
    assert (coloured(gold_panel), coloured(system_panel)) == (missing, spurious)
    assert ("#d53e00" in system.to_dot(gold=owls())) == bool(spurious)


def run(line, **options):
    return CliRunner().invoke(app, f"render {line}", catch_exceptions=False, **options)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write([owls(id=id) for id in "abc"], "gold.mrp")
    write([owls(id=id) for id in "ca"], "system.mrp")
    return tmp_path


def test_render_command(files):
    run("gold.mrp -o all.html")
    assert (files / "all.html").read_text().count("<svg") == 3
    assert run("--to dot", input=(files / "gold.mrp").read_text()).stdout.count("digraph") == 3
    for ids, headings in [("--id c --id a", ["a", "c"]), ("--id c", ["Owls do hoot."])]:
        assert [texts(it)[0] for it in find(run(f"gold.mrp {ids}").stdout, "panel")] == headings
    result = run("gold.mrp --limit 2")
    assert len(find(result.stdout, "panel")) == 2 and "first 2" in result.stderr
    panels = find(run("system.mrp --gold gold.mrp").stdout, "panel")
    assert [len(find(it, "wrong")) for it in panels] == [0, 0, 3, 0, 0, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gold.mrp -o out.png", "choose from svg, html, dot"),
        ("gold.mrp --id z -o out.html", "no graph has the id 'z'"),
        ("gold.mrp --to svg -o gold.mrp", "would replace the input"),
        ("gold.mrp --model eds -o out.svg", "are for text"),
    ],
)
def test_a_mistake_leaves_the_files_as_they_were(files, line, message):
    before = {path: path.read_bytes() for path in files.iterdir()}
    with pytest.raises(PerinError, match=message):
        run(line)
    assert {path: path.read_bytes() for path in files.iterdir()} == before
