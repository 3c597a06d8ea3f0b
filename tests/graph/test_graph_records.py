import copy
import gzip
import json
import pickle

import pytest

from spacy_perin.errors import FormatError, GraphError, PerinError, PipelineError
from spacy_perin.graph import MAX_NESTING, MAX_NODES, Edge, Graph, Node, union


def kim_sleeps():
    return Graph(
        id="1",
        input="Kim sleeps",
        framework="eds",
        flavor=1,
        nodes=[
            Node(7, "named", {"CARG": "Kim"}, [(0, 3)], score=0.5, spans=["Kim"]),
            Node(3, "_sleep_v_1", anchors=[(4, 10)]),
        ],
        edges=[Edge(3, 7, "ARG1", score=0.25, extra={"id": 0})],
        tops=[3],
        extra={"language": "eng"},
    )


def test_to_mrp_writes_the_standard_fields_and_no_scores():
    assert kim_sleeps().to_mrp() == {
        "id": "1",
        "input": "Kim sleeps",
        "framework": "eds",
        "flavor": 1,
        "language": "eng",
        "tops": [3],
        "nodes": [
            {
                "id": 7,
                "label": "named",
                "properties": ["CARG"],
                "values": ["Kim"],
                "anchors": [{"from": 0, "to": 3}],
            },
            {"id": 3, "label": "_sleep_v_1", "anchors": [{"from": 4, "to": 10}]},
        ],
        "edges": [{"source": 3, "target": 7, "label": "ARG1", "id": 0}],
    }
    assert Graph.from_mrp(kim_sleeps().to_mrp()) == kim_sleeps()


def test_an_empty_graph_writes_empty_lists():
    assert Graph(id="0").to_mrp() == {"id": "0", "tops": [], "nodes": [], "edges": []}


def with_node(**fields):
    return {"id": "1", "nodes": [{"id": 0, **fields}]}


def with_edge(**fields):
    return {**with_node(), "edges": [{"source": 0, "target": 0, **fields}]}


UNUSUAL = [
    {"id": "1"},
    {"id": 0, "input": "", "flavor": 0},
    {"input": "No id"},
    {"id": None, "input": None, "tops": None, "nodes": [], "edges": None},
    {"id": "1", "tops": [], "notes": {"by": ["a", {"b": None}]}},
    with_node(label="", anchors=[], properties=[], values=[]),
    with_node(label=None, colour=["red"]),
    with_node(anchors=[{"from": 0, "to": 1}, {"from": 0, "to": 1, "token": [4]}]),
    with_node(properties=["op", "op", "n"], values=["a", "b", [1]]),
    with_edge(properties=["remote"], values=[True]),
    with_edge(properties=[], values=[]),
    with_edge(attributes=["a"], values=[1], properties=["kept"]),
    with_edge(label="ARG0-of", normal="ARG0", id=5),
]


def wipe(value):
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            wipe(item)
        value.clear()


@pytest.mark.parametrize("expected", UNUSUAL, ids=json.dumps)
def test_round_trip_is_exact_and_shares_nothing(expected):
    data = copy.deepcopy(expected)
    graph = Graph.from_mrp(data)
    wipe(data)
    wipe(graph.to_mrp())
    assert graph.to_mrp() == expected
    assert pickle.loads(pickle.dumps(graph)).to_mrp() == expected


def test_edits_win_over_the_remembered_spelling():
    graph = Graph.from_mrp({**with_node(properties=["a", "a"], values=[1, 2], anchors=[]), "id": 4})
    assert graph.id == "4"
    graph.id, graph.tops = "5", [0]
    graph.nodes[0].properties["a"] = 3
    graph.nodes[0].anchors.append((0, 1))
    node = with_node(properties=["a"], values=[3], anchors=[{"from": 0, "to": 1}])
    assert graph.to_mrp() == {**node, "id": "5", "tops": [0]}


def test_legacy_edge_properties_are_attributes():
    graph = Graph.from_mrp(with_edge(properties=["remote"], values=[True]))
    assert graph.edges == [Edge(0, 0, attributes={"remote": True})]


def test_real_graphs_round_trip(corpus_dir):
    paths = [path for path in corpus_dir.rglob("*.mrp*") if "train" not in path.name]
    assert paths
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            for data in map(json.loads, file):
                assert Graph.from_mrp(data).to_mrp() == data, path


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "a graph must be an object"),
        ({"text": "Hello"}, "at least one of"),
        ({"id": ["1"]}, "'id' must be a string"),
        ({"id": "1", "nodes": {}}, "'nodes' must be a list"),
        ({"id": "1", "nodes": [{"id": 0}, {}]}, r"nodes\[1\]: 'id' is missing"),
        ({"id": "1", "nodes": [{"id": True}]}, "'id' must be an integer"),
        ({"id": "1", "tops": [2]}, "top 2"),
        (with_node(label=3), "'label' must be a string"),
        (with_node(anchors=[[0, 1]]), "an anchor must be an object"),
        (with_node(anchors=[{"from": 0, "to": "1"}]), "'to' must be an integer"),
        (with_node(properties=["a"]), "'values' has 0"),
        (with_edge(attributes=[[]], values=[1]), r"edges\[0\]: a name in 'attributes'"),
        (with_edge(target=9), "no node 9"),
    ],
)
def test_from_mrp_names_what_is_wrong(data, message):
    with pytest.raises(GraphError, match=message):
        Graph.from_mrp(data)


def test_limits():
    with pytest.raises(GraphError, match="100,001 nodes"):
        Graph.from_mrp({"nodes": [{"id": 0}] * (MAX_NODES + 1)})
    nested = []
    for _ in range(MAX_NESTING - 2):
        nested = [nested]
    assert "x" in Graph.from_mrp({"id": "1", "x": nested}).to_mrp()
    with pytest.raises(GraphError, match="nested"):
        Graph.from_mrp({"id": "1", "x": [nested]})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda g: g.nodes.append(Node(3)), "duplicate node id 3"),
        (lambda g: g.edges.append(Edge(8, 3)), "no node 8"),
        (lambda g: g.tops.append(8), "top 8"),
        (lambda g: g.nodes[0].anchors.append((4, 11)), "4:11 of node 7 lies outside"),
        (lambda g: g.nodes[0].anchors.append((-1, 2)), "outside"),
        (lambda g: g.nodes[0].anchors.append((3, 2)), "reversed"),
        (lambda g: g.nodes[0].anchors.append(3), "pairs of integers"),
        (lambda g: g.nodes[0].properties.update({1: 2}), "a key of nodes"),
        (lambda g: g.nodes.append("Kim"), r"nodes\[2\] must be of type Node"),
        (lambda g: setattr(g.edges[0], "source", [3]), r"edges\[0\].source"),
        (lambda g: setattr(g, "tops", None), "tops must be"),
        (lambda g: setattr(g, "flavor", 3), "flavor"),
    ],
)
def test_validate(spoil, message):
    graph = kim_sleeps()
    graph.validate()
    spoil(graph)
    assert len(graph.problems()) == 1
    with pytest.raises(GraphError, match=message):
        graph.validate()


def test_validate_abridges_a_long_list():
    with pytest.raises(GraphError, match=r"and 95 more$"):
        Graph(tops=list(range(100))).validate()


def test_pickling_keeps_scores_and_drops_spans():
    graph = kim_sleeps()
    clone = pickle.loads(pickle.dumps(graph))
    assert clone == graph
    assert (clone.nodes[0].score, clone.nodes[0].spans) == (0.5, [])
    assert graph.nodes[0].spans == ["Kim"]


@pytest.mark.parametrize("error", [FormatError("x", "a.mrp", 3), GraphError("x"), PipelineError()])
def test_errors_survive_pickling(error):
    clone = pickle.loads(pickle.dumps(error))
    assert isinstance(clone, PerinError)
    assert (type(clone), str(clone), vars(clone)) == (type(error), str(error), vars(error))


def test_networkx_keeps_parallel_edges():
    graph = kim_sleeps()
    graph.edges.append(Edge(3, 7, "ARG2"))
    result = graph.to_networkx()
    assert list(result.edges(data="label")) == [(3, 7, "ARG1"), (3, 7, "ARG2")]
    assert dict(result.nodes(data="top")) == {7: False, 3: True}
    assert result.nodes[7]["properties"] == {"CARG": "Kim"}
    assert result.graph["input"] == "Kim sleeps"


def test_union_renumbers_and_shifts():
    part, text = kim_sleeps(), "Kim sleeps. Kim sleeps"
    whole = union([(part, 0), (Graph(), 11), (part, 12)], input=text, id="doc")
    whole.validate()
    assert [node.id for node in whole.nodes] == [0, 1, 2, 3]
    assert [node.anchors for node in whole.nodes] == [[(0, 3)], [(4, 10)], [(12, 15)], [(16, 22)]]
    assert [(e.source, e.target, e.extra["id"]) for e in whole.edges] == [(1, 0, 0), (3, 2, 1)]
    assert whole.tops == [1, 3]
    assert (whole.id, whole.framework, whole.flavor, whole.extra) == ("doc", "eds", 1, part.extra)
    assert (whole.nodes[2].score, whole.nodes[2].spans) == (0.5, ["Kim"])
    assert whole.edges[1].score == 0.25
    whole.nodes[0].properties.clear()
    whole.extra.clear()
    assert part == kim_sleeps()


def test_union_of_nothing_and_of_a_broken_part():
    assert union([], input=" ", id="0") == Graph(id="0", input=" ")
    with pytest.raises(GraphError, match="top 1"):
        union([(Graph(tops=[1]), 0)], input="", id="0")
