import json
from dataclasses import replace

import pytest

from spacy_perin.errors import GraphError
from spacy_perin.formats import read
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.metrics import COMPONENTS, pair_graphs, score, score_pairs


def counts(gold, system, component, **options):
    result = score_pairs([(gold, system)], **options)[component]
    return result["g"], result["s"], result["c"]


def linked(*edges, **fields):
    return Graph(nodes=[Node(0, "a"), Node(1, "b")], edges=list(edges), **fields)


def test_a_worked_example():
    gold = linked(Edge(0, 1, "ARG1", {"remote": True}), tops=[0], input="a b")
    gold.nodes[1] = Node(1, "b", {"NUM": "sg", "PERS": 3}, [(2, 3)])
    node = Node(5, "c", {"num": "SG", "pers": "3"}, [(2, 3)])
    system = Graph(input="a b", nodes=[node, Node(4, "A")], edges=[Edge(4, 5, "arg1")], tops=[5])
    result = score([gold], [system])
    assert [result[name]["c"] for name in COMPONENTS] == [0, 1, 2, 1, 1, 0]
    expected = {"g": 8, "s": 7, "c": 5, "p": 5 / 7, "r": 5 / 8, "f": 2 / 3}
    assert result["all"] == pytest.approx(expected)
    assert result["attributes"] == {"g": 1, "s": 0, "c": 0, "p": 0, "r": 0, "f": 0}
    assert (result["n"], result["missing"], result["inexact"]) == (1, 0, 0)


@pytest.mark.parametrize(
    ("edge", "normal"),
    [
        (Edge(1, 0, "ARG0-of"), Edge(0, 1, "arg0")),
        (Edge(1, 0, "mod"), Edge(0, 1, "domain")),
        (Edge(1, 0, "x", normal="y"), Edge(0, 1, "y")),
        (Edge(1, 0, "consist-of"), Edge(0, 1, "consist")),
        (Edge(1, 0, "prep-out-of-of"), Edge(0, 1, "PREP-OUT-OF")),
        (Edge(0, 1, "prep-out-of"), Edge(0, 1, "PREP-OUT-OF")),
        (Edge(0, 1), Edge(0, 1)),
    ],
)
def test_inverted_edges(edge, normal):
    assert counts(linked(edge), linked(normal), "all") == (3, 3, 3)


def test_inversion_minds_case():
    assert counts(linked(Edge(0, 1, "MOD")), linked(Edge(0, 1, "mod")), "edges") == (1, 1, 0)


def test_repeated_edges_and_default_attributes_do_not_count():
    gold = linked(Edge(0, 1, "A", {"remote": False, "x": False}), Edge(0, 1, "A", {"y": 1}))
    system = linked(Edge(0, 1, "A", {"X": "false", "member": "False"}))
    assert counts(gold, system, "edges") == counts(gold, system, "attributes") == (1, 1, 1)


def test_a_repeated_property_counts_with_each_value():
    gold = Graph.from_mrp({"nodes": [{"id": 0, "properties": ["op", "op"], "values": [1, 2]}]})
    assert counts(gold, Graph(nodes=[Node(0, None, {"op": 1})]), "properties") == (2, 1, 1)


@pytest.mark.parametrize(
    ("text", "ours", "theirs", "same"),
    [
        ("“New York,”", [(0, 11)], [(5, 9), (1, 4)], True),
        ("a-b", [(0, 3)], [(0, 1), (1, 3)], True),
        ("a, b", [(0, 4)], [(0, 2), (3, 4)], False),
        ("a,  b", [(0, 5)], [(0, 3), (4, 5)], True),
        ("?! ", [(0, 1)], [(1, 3)], True),
        ("ab", [(0, 2)], [(-3, 9)], True),
        ("ab", [(0, 2)], [(0, 1)], False),
        (None, [(0, 4)], [(0, 2), (1, 4)], True),
        (None, [(0, 4)], [(0, 2), (3, 4)], False),
    ],
)
def test_anchors(text, ours, theirs, same):
    gold, system = (Graph(input=text, nodes=[Node(anchors=it)]) for it in (ours, theirs))
    assert counts(gold, system, "anchors") == (1, 1, int(same))


def test_missing_graphs_are_empty_and_surplus_ones_ignored():
    gold = [linked(id=name, extra={"language": "eng"}) for name in "123"]
    system = [linked(id="3"), linked(id="9"), linked(id="1"), Graph(id="1"), Graph(id="3")]
    result = score(gold, system)
    assert (result["n"], result["missing"]) == (3, 1)
    assert [result["all"][key] for key in "gsc"] == [6, 4, 4]
    assert score(gold, [])["all"]["f"] == score([], [])["all"]["f"] == 0


@pytest.mark.parametrize("change", [{"id": "2"}, {"framework": "x"}, {"extra": {"language": "x"}}])
def test_corpora_that_cannot_be_paired(change):
    with pytest.raises(GraphError, match="no system graph pairs"):
        score([linked(id="1")], [replace(linked(id="1"), **change)])


def test_graphs_without_ids_pair_in_order():
    graphs = [Graph(input="first"), Graph(input="second")]
    assert list(pair_graphs(graphs, graphs)) == [(graph, graph) for graph in graphs]


def test_pairing_reads_no_further_than_it_must():
    system = iter([Graph(id="1"), Graph(id="2")])
    next(pair_graphs([Graph(id="1"), Graph(id="2")], system))
    assert next(system).id == "2"


def test_a_dangling_edge_is_an_error():
    with pytest.raises(GraphError, match="no node 7"):
        score([linked()], [linked(Edge(0, 7))])


def test_graphs_too_large_to_search_say_so():
    nodes = [Node(i, "x") for i in range(6000)]
    chain = Graph(nodes=nodes, edges=[Edge(i, i + 1) for i in range(5999)])
    same = score([chain], [chain])
    assert (same["all"]["f"], same["inexact"]) == (1, 0)
    assert score([chain], [replace(chain, nodes=nodes[::-1])])["inexact"] == 1


def test_ucca_leaves_map_to_leaves():
    def tree(anchored):
        nodes = [Node(i, anchors=[(0, 2)] * (i == anchored)) for i in range(3)]
        edges = [Edge(0, 1, f"A{anchored}"), Edge(1, 2, f"B{anchored}")]
        return Graph(input="Hi", framework="ucca", nodes=nodes, edges=edges, tops=[0])

    assert counts(tree(1), tree(2), "anchors") == (1, 1, 0)
    assert counts(tree(1), tree(2), "anchors", restrict_ucca=False) == (1, 1, 1)
    empty = Graph(input="Hi", framework="ucca")
    assert (counts(tree(1), empty, "all"), counts(empty, tree(1), "all")) == ((4, 0, 0), (0, 4, 0))


def conformance_pairs(corpus_dir, pattern):
    for path in sorted((corpus_dir / "scoring").glob(f"{pattern}.expected.json")):
        expected = json.loads(path.read_text(encoding="utf-8"))["graphs"]
        stem = str(path).removesuffix("expected.json")
        for pair in pair_graphs(read(stem + "gold.mrp.gz"), read(stem + "system.mrp.gz")):
            yield pair, expected[pair[0].id]


def test_counts_are_mtools_and_the_total_is_the_optimum(corpus_dir):
    cases = list(conformance_pairs(corpus_dir, "*"))
    assert cases
    for pair, expected in cases:
        result = score_pairs([pair], restrict_ucca=False)
        for name in COMPONENTS:
            assert [result[name][k] for k in "gs"] == [expected[name][k] for k in "gs"], pair[0].id
        assert (result["all"]["c"], result["inexact"]) == (expected["optimum_c"], 0), pair[0].id


def test_restricted_ucca_is_solved_exactly(corpus_dir):
    total = 0
    for pair, _ in conformance_pairs(corpus_dir, "ucca-perturbed"):
        total += score_pairs([pair])["all"]["c"]
    assert total == 1126  # Stated with the data, from an independent integer program.


def test_shared_tuples_are_mtools_unless_it_hit_its_limit(corpus_dir):
    for pair, expected in conformance_pairs(corpus_dir, "*"):
        official = sum(expected[name]["c"] for name in COMPONENTS)
        allowance = pair[0].framework == "ucca"
        most = expected["optimum_c"] if expected["hit_limit"] else official + allowance
        assert official <= score_pairs([pair])["all"]["c"] <= most, pair[0].id
