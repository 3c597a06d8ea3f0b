"""The readers of publishers' formats."""

import gzip
import io
import re

import pytest
from native_samples import EDS, PENMAN, SAMPLES, SDP

from spacy_perin.errors import FormatError
from spacy_perin.formats import format_of, losses, read, read_lines, scan
from spacy_perin.formats.mrp import decode
from spacy_perin.metrics import score


@pytest.fixture
def saved(tmp_path):
    """Saves a format's sample, each file passed through `change`, and gives the path to read."""

    def save(format, change=lambda text: text):
        for name, text in SAMPLES[format].items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            content = change(text)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / next(iter(SAMPLES[format])).partition("/")[0]

    return save


def read_with_losses(path):
    with losses() as lost:
        return list(read(path)), lost


def nodes(graph):
    return [(it.label, it.property_items(), it.anchors) for it in graph.nodes]


def edges(graph):
    return {(it.source, it.label, it.target, *it.attributes) for it in graph.edges}


def test_penman(saved):
    (owl, rain), lost = read_with_losses(saved("penman"))
    assert (owl.id, owl.input, owl.tops) == ("owl.1", "Mr. Owl (a::b) does not hoot", [0])
    assert (owl.framework, owl.extra["source"]) == ("amr", "field notes")
    assert nodes(owl) == [
        ("hoot-01", [("polarity", "-")], []),
        ("owl", [], []),
        ("name", [("op1", 'Mr. ("O")'), ("op1", "2")], []),
        ("see-01", [], []),
        ("grey", [], []),
    ]
    assert owl.nodes[1].extra == {"wiki": "Q1"}
    assert [(it.source, it.label, it.target, it.normal) for it in owl.edges] == [
        (0, "ARG0", 1, None),
        (1, "name", 2, None),
        (1, "ARG1-of", 3, "ARG1"),
        (1, "mod", 4, "domain"),
        (3, "ARG2", 0, None),
    ]
    assert (rain.id, rain.input, lost) == ("0", None, {"alignments": 1})
    assert ':wiki "Q1"' in owl.to_penman()


def test_camr(saved):
    [graph], lost = read_with_losses(saved("camr"))
    assert [(it.label, [graph.input[a:b] for a, b in it.anchors]) for it in graph.nodes] == [
        ("说-01", ["说"]),
        ("猫", ["猫"]),
        ("小", ["小"]),
        ("睡觉-01", ["睡", "觉"]),
        ("thing", []),
    ]
    assert edges(graph) >= {(3, "arg0", 1), (4, "poss", 1), (0, "arg1", 3)}
    assert lost == {"words aligned to roles": 1, "coreferent words": 1}


def test_sdp(saved):
    [graph], lost = read_with_losses(saved("sdp"))
    assert (graph.id, graph.input, graph.tops) == ("owl", "Owls do n’t swim", [2])
    assert nodes(graph) == [
        ("owl", [("pos", "NNS"), ("frame", "n:x")], [(0, 4)]),
        ("n’t", [("pos", "RB")], [(8, 11)]),
        ("swim", [("pos", "VB"), ("frame", "v:e-i")], [(12, 16)]),
    ]
    assert edges(graph) == {(3, "ARG1", 0), (2, "neg", 3)}
    assert lost == {"lemmas and tags of tokens without edges": 1}


@pytest.mark.parametrize(
    ("label", "framework"), [("ARG1", "dm"), ("verb_ARG1", "pas"), ("ACT-arg", "psd")]
)
def test_edge_labels_name_the_framework_of_an_sdp_file(saved, label, framework):
    path = saved("sdp", lambda text: re.sub("ARG1|neg", label, text))
    assert next(read(path)).framework == framework
    graph = next(read(path, framework="mine", language="ces"))
    assert (graph.framework, graph.extra["language"]) == ("mine", "ces")


def test_eds(saved):
    (owl, rain), _ = read_with_losses(saved("eds"))
    assert (owl.id, owl.input, owl.tops, rain.id) == ("owl", None, [2], "1")
    assert nodes(owl) == [
        ("proper_q", [], [(0, 3)]),
        ("named", [("CARG", 'A"l}'), ("NUM", "sg")], [(0, 3)]),
        ("_hoot_v_1", [("TENSE", "pres")], [(4, 10)]),
    ]
    assert edges(owl) == {(0, "BV", 1), (2, "ARG1", 1)}
    assert nodes(rain) == [("_rain_v_1", [], [])]


def test_ucca(saved):
    [graph], lost = read_with_losses(path := saved("ucca"))
    assert (graph.id, graph.input, graph.tops) == ("owl", "Wake R&D up", [2])
    assert [it.anchors for it in graph.nodes] == [[(0, 4), (9, 11)], [(5, 8)], [], []]
    assert edges(graph) == {
        (2, "H", 3),
        (2, "A", 1, "remote"),
        (3, "P", 0),
        (3, "A", 1),
        (3, "G", 1),
    }
    assert lost == {"implicit units": 1, "linkages": 1}
    assert list(read(path.parent, "ucca")) == [graph]


def test_pmb(saved):
    (graph, other), _ = read_with_losses(saved("pmb"))
    assert (graph.id, graph.input, other.id, other.input) == (
        "p01/d0042",
        "Al hoots.",
        "1",
        "It is.",
    )
    labels = [
        '"a l%"',
        None,
        None,
        None,
        None,
        "hoot.v.01",
        "male.n.02",
        "Name",
        "Agent",
        "Patient",
    ]
    assert ([it.label for it in graph.nodes], graph.tops) == (labels, [2])
    assert edges(graph) == {
        *[(1, "PRESUPPOSITION", 2), (2, "DIS", 3), (3, "DIS", 4)],
        *[(1, "in", 6), (3, "in", 5), (4, "in", 9)],
        *[(6, None, 7), (7, None, 0), (5, None, 8), (8, None, 6), (5, None, 9), (9, None, 6)],
    }


def test_pmb_without_headers_is_divided_at_blank_lines(saved):
    assert len(list(read(saved("pmb", lambda text: re.sub("%%%.*\n", "", text))))) == 2


def test_tsdb(saved):
    [graph], lost = read_with_losses(path := saved("tsdb"))
    assert (graph.id, graph.input, graph.tops) == ("birds.10", "Zorbs were hooting @ home", [2])
    assert nodes(graph) == [
        ("udef_q", [], [(0, 5)]),
        ("_zorbs_n_unknown", [("NUM", "pl")], [(0, 5)]),
        ("_hoot_v_1", [("TENSE", "past"), ("PROG", "+")], [(11, 18)]),
    ]
    assert edges(graph) == {(0, "BV", 1), (2, "ARG1", 1)}
    assert lost["items not marked well-formed"] == lost["items without an analysis"] == 1
    assert list(read(path.parent, "tsdb")) == [graph]


def test_pml(saved):
    [graph], lost = read_with_losses(saved("pml"))
    assert (graph.id, graph.input, graph.extra["language"]) == (
        "s1",
        "Sova sedí a směje se.",
        "ces",
    )
    assert nodes(graph) == [
        (None, [], []),
        ("sova", [("sempos", "n.denot")], [(0, 4)]),
        ("sedět", [("frame", "v#f1")], [(5, 9)]),
        ("a", [], [(10, 11)]),
        ("smát_se", [], [(12, 17), (18, 20)]),
        ("#Oblfm", [], []),
    ]
    assert edges(graph) == {
        *[(0, "CONJ", 3), (3, "ACT", 1), (4, "LOC.in", 5), (5, "bridging.REST", 1)],
        *[(3, "PRED", 2, "member"), (3, "PRED", 4, "member")],
        *[(0, "PRED", 2, "effective"), (0, "PRED", 4, "effective")],
        *[(2, "ACT", 1, "effective"), (4, "ACT", 1, "effective")],
    }
    assert lost == {"grammatemes": 1, "links to other sentences": 1}


def test_an_original_text_moves_the_anchors(saved):
    [graph] = read(saved("sdp"), text=io.StringIO("other\tHm\n\nowl\t “Owls  don't swim”\n"))
    assert [graph.input[slice(*it.anchors[0])] for it in graph.nodes] == ["Owls", "n't", "swim"]
    for texts, cause in [("a\tb", "no text for"), ("owl\tCats purr", "not its"), ("owl", "a tab")]:
        with pytest.raises(FormatError, match=cause):
            list(read(saved("sdp"), text=io.StringIO(texts)))


@pytest.mark.parametrize("format", SAMPLES)
def test_ways_of_saving_do_not_matter(saved, format):
    assert format_of(saved(format)) == format
    expected = list(read(saved(format)))
    for change in [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n\n \t\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.rstrip(),
        lambda text: gzip.compress(text.encode()),
    ]:
        assert list(read(saved(format, change))) == expected


@pytest.mark.parametrize(
    ("format", "old", "new", "place", "cause"),
    [
        ("penman", "(r / rain-01)", "(r / rain-01", "a.amr:11", "not closed"),
        ("penman", "(r / rain-01)", "(r / rain-01))", "a.amr:11", "nothing beside it"),
        ("penman", "(r / rain-01)", "It rains.", "a.amr:11", "one graph in brackets"),
        ("penman", ":mod (g", "mod (g", "a.amr:9", "expected: role"),
        ("penman", "(g / grey)", "(o / grey)", "a.amr:3", "o is defined twice"),
        ("penman", "(g / grey)", "", "a.amr:3", ":mod of o has no value"),
        ("camr", "(x1_2 / 猫))", "(x1_2 / 狗))", "a.camr:1", "defined twice"),
        ("camr", "x1_2 / 猫", "x1_2 / x3", "a.camr:1", "refers to itself"),
        ("sdp", "\tVBP", "", "a.sdp:4", "expected 9 columns"),
        ("sdp", "2\tdo", "7\tdo", "a.sdp:4", "token number 2"),
        ("sdp", "RB\t+", "RB\tyes", "a.sdp:5", r"\+ or -"),
        ("eds", "BV x3", "BV x9", "a.eds:1", "no node x9"),
        ("eds", "[ARG1 x3]", "[ARG1]", "a.eds:5", "invalid EDS"),
        ("eds", "_1:proper", "x3:proper", "a.eds:1", "same name"),
        ("ucca", 'toID="0.2"', 'toID="0.9"', "a.xml:13", "'0.9', which is no node"),
        ("ucca", 'ID="1.6"', 'ID="1.5"', "a.xml:16", "ID of its own"),
        ("ucca", "</root>", "", "a.xml:18", "invalid XML"),
        ("ucca", "&amp;", "&owl;", "a.xml:5", "undefined entity"),
        ("ucca", "root", "html", "a.xml:18", "expected <root>"),
        ("pmb", "b3 REF e1", "b3 REF", "a.clf:9", "one or two arguments"),
        ("pmb", "It is.\n", "", "a.clf:15", "no sentence"),
        ("pmb", "It is.\n", "It is.\nMore.\n", "a.clf.raw:3", "no DRS"),
        ("tsdb", "2@20", "2", "parse:2", "expected 2 fields"),
        ("tsdb", "RELS: <", "RELS:", "result:1", "invalid MRS"),
        ("pml", "a#a4", "a#a9", "doc.t:1", "'a9', which is missing"),
        ("pml", "<deepord>4<", "<deepord>x<", "doc.t:8", "deepord"),
        ("pml", "</s>", "", "doc.m:8", "mismatched tag"),
    ],
)
def test_an_error_names_file_line_and_cause(saved, format, old, new, place, cause):
    with pytest.raises(FormatError, match=f"{place}: .*{cause}"):
        list(read(saved(format, lambda text: text.replace(old, new))))


@pytest.mark.parametrize(("format", "name"), [("pmb", "a.clf.raw"), ("pml", "doc.w")])
def test_a_missing_companion_is_named(saved, format, name):
    path = saved(format)
    path.with_name(name).unlink()
    with pytest.raises(FormatError, match=name):
        list(read(path))


@pytest.mark.parametrize(
    ("format", "broken", "whole"),
    [("penman", "(a / b :c (d\n", PENMAN), ("sdp", "#a\n1\tb\n", SDP), ("eds", "{a: a:b[\n", EDS)],
    ids=["penman", "sdp", "eds"],
)
def test_scan_goes_on_after_a_broken_graph(format, broken, whole):
    first, second, *_ = scan(io.StringIO(broken + whole), format)
    assert isinstance(first.content, FormatError)
    assert second.content == next(read(io.StringIO(whole), format))


def test_a_long_xml_comment_is_read_and_an_endless_one_refused(saved):
    def with_comment(comment):
        return list(read(saved("ucca", lambda text: text.replace("<layer", f"{comment}<layer", 1))))

    assert with_comment("<!--" + "é\n" * 100_000 + "-->") == with_comment("")
    with pytest.raises(FormatError, match="a tag or comment is over"):
        with_comment("<!--" + "é\n" * 1_000_000)


@pytest.mark.parametrize(("format", "root"), [("ucca", "<root"), ("pml", "<tdata")])
@pytest.mark.parametrize("entity", ['"many"', 'SYSTEM "doc.w"'])
def test_xml_entities_are_not_expanded(saved, format, root, entity):
    declaration = f"<!DOCTYPE x [<!ENTITY e {entity}>]>{root}"
    with pytest.raises(FormatError, match="DOCTYPE"):
        list(read(saved(format, lambda text: text.replace(root, declaration))))


@pytest.mark.parametrize(
    ("format", "folder", "name"),
    [
        ("penman", "amr", "sample.txt"),
        ("camr", "camr", "sample.txt"),
        ("camr", "camr", "sample.plain.txt"),
        ("pmb", "pmb/data/pmb-3.0.0/gold", "dev.txt"),
        ("pml", "pdt/pdt20_sample/sample", "sample9.t.gz"),
        ("pml", "pdt/xt/author/treebanks/pdt_test/data", ""),
    ],
)
def test_published_files(corpus_dir, format, folder, name):
    folder = corpus_dir / "native" / folder
    gold, ours = list(read(folder / "expected.mrp")), list(read(folder / name, format))
    # mtool renumbers the ids of The Little Prince.
    assert score(gold, ours, in_order=format == "penman")["all"]["f"] >= 0.999
    assert [graph.input for graph in ours] == [graph.input for graph in gold]


def test_published_ucca(corpus_dir):
    folder = corpus_dir / "native" / "ucca"
    names = (folder / "files.txt").read_text().split()
    ours = (graph for it in names for graph in read(folder / it, text=folder / "input.txt"))
    assert score(read(folder / "expected.mrp"), ours)["all"]["f"] == 1


@pytest.mark.parametrize("bank", ["dm", "pas", "psd"])
def test_published_sdp(corpus_dir, bank):
    path = corpus_dir / "sdp" / "parallel" / f"{bank}.sdp"
    gold = list(read(path.with_suffix(".mrp")))
    texts = io.StringIO("".join(f"{graph.id}\t{graph.input}\n" for graph in gold))
    assert score(gold, read(path, text=texts))["all"]["f"] == 1


def test_published_profiles(corpus_dir):
    lines = (line for _, line in read_lines(corpus_dir / "eds" / "train.mrp.gz"))
    gold = [decode(it) for it in lines if re.match(r'{"id": "(ccs|hike|mrs)\.', it)]
    result = score(gold, read(corpus_dir / "native" / "erg" / "tsdb" / "gold", "tsdb"))
    assert (result["n"], result["missing"]) == (475, 0)
    assert result["all"]["f"] >= 0.999
