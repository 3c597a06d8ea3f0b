"""Smatch, EDM and SDP F1, and what all metrics share: intervals, traces and pairing."""

import io
import json
import random
from dataclasses import replace

import numpy as np
import pytest
import scipy.stats
from delphin import edm as delphin_edm
from delphin.eds import EDS
from delphin.eds import Node as Predication
from delphin.lnk import Lnk

from spacy_perin.errors import GraphError, PerinError
from spacy_perin.formats import read
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.metrics import METRICS, score, score_pairs

TEXT = "Owls hoot at night"
SPANS = [(0, 4), (5, 9), (10, 12), (13, 18), (0, 9)]


def random_graph(rng, framework="eds"):
    """Few labels and spans, so that many nodes look alike. A node has each role once at most."""
    ids = range(rng.randint(1, 7))
    nodes = [
        Node(
            id,
            rng.choice("abc"),
            {name: rng.choice("xy") for name in ("CARG", "NUM") if rng.random() < 0.4},
            [rng.choice(SPANS)],
        )
        for id in ids
    ]
    edges = [Edge(i, rng.choice(ids), it) for i in ids for it in "AB" if rng.random() < 0.6]
    return Graph("1", TEXT, framework, 1, nodes, edges, [rng.choice(ids)])


def random_pairs(count):
    rng = random.Random(0)
    return [(random_graph(rng), random_graph(rng)) for _ in range(count)]


def random_penman(rng, variables):
    variable = f"v{len(variables)}"
    earlier = list(variables)
    variables.append(variable)
    parts = [f"{variable} / {rng.choice(['owl', 'Owl', 'see-01', 'and'])}"]
    constants = [":polarity -", ':op1 "Al"', ":op1 al", ':wiki "Q1"', ":quant 2"]
    parts += rng.sample(constants, rng.randint(0, 2))
    for role in rng.sample([":ARG0", ":ARG1", ":ARG0-of", ":time"], rng.randint(1, 3)):
        if len(variables) < 7 and rng.random() < 0.7:
            parts.append(f"{role} {random_penman(rng, variables)}")
        elif earlier:
            parts.append(f"{role} {rng.choice(earlier)}")
    return f"({' '.join(parts)})"


def gsc(row):
    return row["g"], row["s"], row["c"]


def test_smatch_agrees_with_smatchpps_exact_solver():
    pytest.importorskip("mip")
    smatchpp = pytest.importorskip("smatchpp")
    from smatchpp import solvers
    from smatchpp.formalism.generic.tools import GenericStandardizer

    class WithoutRepeats(GenericStandardizer):
        def _standardize(self, triples):
            return list(dict.fromkeys(super()._standardize(triples)))

    oracle = smatchpp.Smatchpp(alignmentsolver=solvers.ILP(), graph_standardizer=WithoutRepeats())
    rng = random.Random(0)
    for _ in range(25):
        texts = random_penman(rng, []), random_penman(rng, [])
        shared, _, g, s = oracle.process_pair(*texts)[0]["main"]
        result = score(*(read(io.StringIO(it), "penman") for it in texts), "smatch")
        assert gsc(result["all"]) == (g, s, shared), texts


def test_smatch_ignores_anchors_and_takes_mod_for_the_inverse_of_domain():
    gold = Graph(nodes=[Node(0, "owl", anchors=[(0, 3)]), Node(1, "grey")], tops=[0])
    gold.edges = [Edge(0, 1, "mod", {"remote": True})]
    system = Graph(nodes=[Node(0, "owl"), Node(1, "grey")], edges=[Edge(1, 0, "domain")], tops=[1])
    assert gsc(score([gold], [system], "smatch")["all"]) == (4, 4, 3)


def test_edm_agrees_with_pydelphin():
    def structure(graph):
        nodes = [
            Predication(
                str(node.id),
                node.label,
                edges={it.label: str(it.target) for it in graph.edges if it.source == node.id},
                properties={name: it for name, it in node.properties.items() if name != "CARG"},
                carg=node.properties.get("CARG"),
                lnk=Lnk.charspan(*node.anchors[0]),
            )
            for node in graph.nodes
        ]
        return EDS(str(graph.tops[0]), nodes)

    pairs = random_pairs(200)
    result = score_pairs(pairs, "edm")
    golds, systems = ([structure(graph) for graph in side] for side in zip(*pairs, strict=True))
    assert [result["all"][key] for key in "prf"] == pytest.approx(
        delphin_edm.compute(golds, systems)
    )
    weights = {f"{name}_weight": 0 for name in ("name", "argument", "property", "top")}
    assert result["constants"]["f"] == pytest.approx(
        delphin_edm.compute(golds, systems, **weights)[2]
    )


def test_sdp_counts_labelled_dependencies_and_tops_however_the_text_is_spaced():
    gold = Graph("1", "Al, go.", nodes=[Node(0, "al", anchors=[(0, 2)])], tops=[2])
    gold.nodes += [Node(1, ",", anchors=[(2, 3)]), Node(2, "go", anchors=[(4, 6)])]
    gold.edges = [Edge(2, 0, "ARG1"), Edge(1, 0, "punct"), Edge(1, 2, "x-of")]
    spans = {7: (0, 2), 8: (3, 4), 9: (5, 7)}
    system = Graph("1", "Al , go .", nodes=[Node(i, anchors=[it]) for i, it in spans.items()])
    system.tops = [9, 7]
    system.edges = [Edge(9, 7, "ARG1"), Edge(9, 7, "ARG1"), Edge(8, 7, "ARG2"), Edge(9, 8, "x")]
    result = score([gold], [system], "sdp")
    assert (gsc(result["tops"]), gsc(result["edges"])) == ((1, 2, 1), (3, 3, 1))
    assert result["all"]["f"] == pytest.approx(4 / 9)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("framework", ["eds", "ucca"])
def test_a_graph_scores_one_against_itself(metric, framework):
    rng = random.Random(1)
    for graph in [
        Graph(),
        Graph(nodes=[Node()]),
        *(random_graph(rng, framework) for _ in range(30)),
    ]:
        reordered = replace(graph, nodes=graph.nodes[::-1], edges=graph.edges[::-1])
        for same in (graph, reordered):
            assert score([graph], [same], metric)["all"]["f"] == 1
    assert score([Graph()], [], metric)["all"]["f"] == 0


def test_a_graph_without_text_borrows_its_partners():
    gold = Graph("1", "Hoot!", nodes=[Node(anchors=[(0, 5)])])
    assert score([gold], [Graph("1", nodes=[Node(anchors=[(0, 4)])])])["all"]["f"] == 1


def test_the_interval_is_scipys():
    pairs = random_pairs(60)
    result = score_pairs(pairs, "edm", bootstrap=2000)
    g, s, c = np.array([gsc(score_pairs([pair], "edm")["all"]) for pair in pairs]).T
    expected = scipy.stats.bootstrap(
        (c, g + s),
        lambda c, total, axis: 2 * c.sum(axis) / total.sum(axis),
        paired=True,
        method="percentile",
        random_state=1,
    ).confidence_interval
    interval = result["interval"]
    assert (interval["low"], interval["high"]) == pytest.approx(expected, abs=0.002)
    assert interval == score_pairs(pairs, "edm", bootstrap=2000)["interval"]
    assert score_pairs([], bootstrap=10)["interval"]["high"] == 0


def test_a_trace_names_the_wrong_tuples_by_each_graphs_own_ids():
    gold = Graph("1", nodes=[Node(4, "see"), Node(2, "owl")], edges=[Edge(4, 2, "A")], tops=[4])
    system = Graph("1", nodes=[Node(0, "owl"), Node(1, "see")], edges=[Edge(1, 0, "B")], tops=[1])
    [graph] = score([gold], [system], trace=True)["graphs"]
    edge = {"component": "edges", "labels": ["see", "owl"]}
    assert (graph["id"], graph["f"]) == ("1", 0.75)
    assert graph["missing"] == [{**edge, "nodes": [4, 2], "values": ["a"]}]
    assert graph["spurious"] == [{**edge, "nodes": [1, 0], "values": ["b"]}]


@pytest.mark.parametrize("metric", METRICS)
def test_a_trace_accounts_for_every_error(metric):
    pairs = random_pairs(20)
    pairs[0] = pairs[0][0], None
    result = json.loads(json.dumps(score_pairs(pairs, metric, trace=True)))
    for name in METRICS[metric].components:
        for kind, side in (("missing", "g"), ("spurious", "s")):
            listed = [it for graph in result["graphs"] for it in graph[kind]]
            count = sum(it["component"] == name for it in listed)
            assert count == result[name][side] - result[name]["c"]


def test_pairing_in_order_ignores_ids_but_not_lengths():
    graphs = [Graph(id, nodes=[Node(0, id)]) for id in "ab"]
    renamed = [replace(graph, id="") for graph in graphs]
    assert score(graphs, renamed, in_order=True)["all"]["f"] == 1
    with pytest.raises(GraphError, match="system graphs end after 1"):
        score(graphs, renamed[:1], in_order=True)


def test_an_unknown_metric():
    with pytest.raises(PerinError, match="choose from mrp, smatch"):
        score([], [], "bleu")
