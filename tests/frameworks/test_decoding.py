"""What a framework makes of a network's mistakes, through its `link` and `postprocess`."""

from itertools import pairwise, product
from random import Random

import networkx
import numpy as np
import pytest
from well_formed import CHECKS

from spacy_perin import Graph, Node
from spacy_perin.frameworks import get_framework
from spacy_perin.frameworks.linking import Candidates


def decode(name, text, nodes, guesses):
    """The graph for (label, word, properties) nodes, the first of which is the likeliest top.

    `guesses` maps a pair of nodes to its presence and the logits of its labels.
    """
    framework, n = get_framework(name), len(nodes)
    labels = sorted({label for _, logits in guesses.values() for label in logits})
    presence = np.full((n, n), 0.001, np.float32)
    label_logits = np.full((n, n, len(labels)), -9, np.float32)
    for pair, (presence[pair], logits) in guesses.items():
        for label, logit in logits.items():
            label_logits[*pair, labels.index(label)] = logit
    built = [
        Node(i, label, dict(*more), [(text.index(word), text.index(word) + len(word))], 0.9)
        for i, (label, word, *more) in enumerate(nodes)
    ]
    tops, attributes = -np.arange(n, dtype=np.float32), np.zeros((n, n, 1), np.float32)
    found = Candidates(built, [0], tops, presence, labels, label_logits, [{}], attributes, True)
    edges = framework.link(found)
    graph = Graph(input=text, framework=name, nodes=built, edges=edges, tops=found.tops)
    return framework.postprocess(graph)


def sure(label):
    return 0.95, {label: 4}


def arcs(graph):
    labels = {node.id: node.label for node in graph.nodes}
    return sorted(
        (labels[e.source] or "", e.label or "", labels[e.target] or "") for e in graph.edges
    )


def predicates(graph):
    return [str(predicate) for predicate in graph.predicates()]


def test_an_amr_role_goes_to_its_likeliest_argument_and_the_other_gets_its_second_choice():
    nodes = [("chase-01", "chase"), ("dog", "Dogs"), ("cat", "cats")]
    guesses = {(0, 1): sure("ARG0"), (0, 2): (0.9, {"ARG0": 0.5, "ARG1": -0.5})}
    graph = decode("amr", "Dogs chase cats", nodes, guesses)
    assert arcs(graph) == [("chase-01", "ARG0", "dog"), ("chase-01", "ARG1", "cat")]


def test_an_amr_pronoun_is_one_node():
    nodes = [("wash-01", "washed"), ("i", "I"), ("car", "car"), ("i", "my")]
    guesses = {(0, 1): sure("ARG0"), (0, 2): sure("ARG1"), (2, 3): sure("poss")}
    graph = decode("amr", "I washed my car", nodes, guesses)
    assert [node.label for node in graph.nodes] == ["wash-01", "i", "car"]
    assert ("car", "poss", "i") in arcs(graph)


@pytest.mark.parametrize(
    ("text", "parts", "spelled"),
    [
        ("We saw Ada McKay", {"op1": "ada", "op2": "mckay"}, ["Ada", "McKay"]),
        ("We saw NASA, not nasal hair", {"op2": "nasa"}, ["NASA"]),
        ("We saw C++ (v2)", {"op1": "c++"}, ["C++"]),
        ("We saw Ada J. Moss", {"op1": "ada", "op3": "moss"}, ["Ada", "Moss"]),
        ("We saw paris", {"op1": "Paris"}, ["Paris"]),
        ("We saw Chinese art", {"op1": "china"}, ["china"]),
    ],
)
def test_an_amr_name_has_an_entity_and_the_case_of_the_text(text, parts, spelled):
    nodes = [("see-01", "saw"), ("name", "We", parts)]
    graph = decode("amr", text, nodes, {(0, 1): sure("ARG1")})
    assert arcs(graph) == [("see-01", "ARG1", "thing"), ("thing", "name", "name")]
    assert graph.nodes[1].properties == {f"op{i}": word for i, word in enumerate(spelled, 1)}


def test_an_amr_entity_takes_the_words_and_edges_of_its_name():
    nodes = [("sing-01", "sang"), ("person", "Then"), ("name", "Then", {"op1": "ada"})]
    nodes += [("young", "young"), ("city", "in"), ("name", "in")]
    guesses = {(0, 1): sure("ARG0"), (1, 2): sure("name"), (3, 2): sure("domain")}
    guesses |= {(0, 2): (0.6, {"name": 1}), (0, 4): sure("location"), (4, 5): sure("name")}
    graph = decode("amr", "Then young Ada sang in town", nodes, guesses)
    assert arcs(graph) == [
        ("person", "mod", "young"),
        ("person", "name", "name"),
        ("sing-01", "ARG0", "person"),
        ("sing-01", "location", "city"),
    ]
    assert graph.predicates()[0].get("ARG0").text == "young Ada"


TOM = [(None, "."), ("sing.v.01", "sang"), ("male.n.02", "."), ("tom", "Tom"), (None, ".")]
TOM_SANG = {
    (0, 1): sure("in"),
    (4, 2): sure("in"),
    (4, 0): sure("PRESUPPOSITION"),
    (1, 2): sure("role Agent"),
    (2, 3): sure("role Name"),
}
TIME = {(0, 5): sure("in"), (1, 5): sure("role Time")}


@pytest.mark.parametrize(
    ("nodes", "guesses"),
    [
        ([(None, "Tom")], {(5, 0): sure("PRESUPPOSITION")}),
        ([], {(0, 2): (0.94, {"in": 4})}),
        ([], {(1, 2): (0.95, {"role Agent": 2, "role Theme": 1})}),
    ],
    ids=["an empty box", "a second box", "a second role"],
)
def test_a_drg_loses_its_surplus(nodes, guesses):
    graph = decode("drg", "Tom sang.", TOM + nodes, TOM_SANG | guesses)
    assert arcs(graph) == arcs(decode("drg", "Tom sang.", TOM, TOM_SANG))
    assert len(graph.nodes) == 7


def test_an_empty_box_stays_if_it_governs_another():
    nodes = [(None, "not"), (None, "not"), ("rain.v.01", "rain")]
    graph = decode("drg", "do not rain", nodes, {(0, 1): sure("NEGATION"), (1, 2): sure("in")})
    assert predicates(graph) == ["not rain()"]


@pytest.mark.parametrize(
    ("nodes", "guesses"),
    [([("time.n.08", "Tom")], TIME), ([("now", "Tom")], {(2, 5): (0.1, {"role EQU": 0})})],
    ids=["without now", "without a time"],
)
def test_half_a_tense_is_completed(nodes, guesses):
    graph = decode("drg", "Tom sang.", TOM + nodes, TOM_SANG | guesses)
    path = ["sing.v.01", "Time", "time.n.08", "EQU", '"now"']
    assert set(arcs(graph)) >= {(a, "", b) for a, b in pairwise(path)}
    assert ("", "in", "time.n.08") in arcs(graph)
    assert predicates(graph) == ["sing(Agent: Tom)"]


def test_a_drg_time_has_the_words_of_its_value_and_a_future_tense_is_no_argument():
    nodes = [*TOM, ("time.n.08", "Tom"), ("now", "Tom"), ("2030", "2030")]
    future = TOM_SANG | TIME | {(6, 5): sure("role TPR")}
    graph = decode("drg", "Tom sang in 2030.", nodes, future | {(5, 7): sure("role Year")})
    assert predicates(graph) == ["sing(Agent: Tom, Time: 2030)"]
    assert predicates(decode("drg", "Tom sang.", nodes[:-1], future)) == ["sing(Agent: Tom)"]


def test_loose_words_under_a_ucca_root_become_scenes():
    words = {"We": "A", "sang": "P", ",": "U", "so": "L", "leave": "P", "!": "U"}
    nodes = [(None, "We"), *(("leaf", word) for word in words)]
    guesses = {(0, i): sure(label) for i, label in enumerate(words.values(), 1)}
    graph = decode("ucca", "We sang, so leave!", nodes, guesses)
    CHECKS["ucca"](graph)
    parts = {node.id: [] for node in graph.nodes}
    for edge in sorted(graph.edges, key=lambda edge: edge.target):
        parts[edge.source].append(edge.label)
    assert [labels for labels in parts.values() if labels] == [
        ["U", "L", "H", "H"],
        ["A", "P"],
        ["P", "U"],
    ]


KINDS = {
    "amr": (["name", "name", "i", "city", "see-01"], ["ARG0", "name", "op1", "domain"]),
    "drg": (
        [None, None, "now", "time.n.08", "see.v.01", "ada"],
        ["in", "NEGATION", "PRESUPPOSITION", "role Time", "role Name"],
    ),
    "ucca": ([None, "leaf", "leaf"], ["H", "A", "U", "F", "own words"]),
}


@pytest.mark.parametrize("name", KINDS)
def test_any_guesses_give_a_connected_and_well_formed_graph(name):
    random, text, (labels, edge_labels) = Random(0), "I see Ada now.", KINDS[name]
    for _ in range(300):
        chosen = random.choices(labels, k=random.randint(1, 8))
        parts = [{"op2": "ada"} if it == "name" and random.random() < 0.8 else {} for it in chosen]
        nodes = list(zip(chosen, random.choices(text.split(), k=8), parts, strict=False))
        guesses = {
            pair: (random.random() ** 4, {it: random.gauss(-2, 3) for it in edge_labels})
            for pair in product(range(len(nodes)), repeat=2)
        }
        graph = decode(name, text, nodes, guesses)
        graph.validate()
        graph.predicates()
        assert networkx.is_weakly_connected(graph.to_networkx())
        for node in graph.nodes if name != "ucca" else ():
            node.anchors = []
        CHECKS[name](graph)
