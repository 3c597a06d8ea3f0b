import copy
import random
import subprocess
import sys

import networkx
import pytest
from graph_samples import NLP, build, on_doc, random_graph, relative, wants

from spacy_perin import Edge, Graph, GraphError, GraphMatcher, Node
from spacy_perin.graph import union


def labels(nodes):
    return [node.label for node in nodes]


def test_children_and_parents_by_role():
    view = wants().view()
    [want], [kim] = view.find("want"), view.find("Kim")
    assert view.find("_want_v_1") == view.tops == [want]
    assert labels(want.children()) == ["named", "_buy_v_1"]
    assert want.children("ARG1", "ARG3") == [kim]
    assert labels(kim.parents("ARG1")) == ["_want_v_1", "_buy_v_1"]
    assert labels(want.descendants("ARG2")) == ["_buy_v_1", "_bike_n_1"]


@pytest.mark.parametrize("seed", range(30))
def test_neighbours_agree_with_networkx(seed):
    graph = random_graph(seed)
    view, oracle = graph.view(), graph.to_networkx()
    for node in view:
        assert sorted(it.id for it in node.children()) == sorted(oracle.successors(node.id))
        assert sorted(it.id for it in node.parents()) == sorted(oracle.predecessors(node.id))
        assert {it.id for it in node.descendants()} == networkx.descendants(oracle, node.id)
    parts = sorted(sorted(it.id for it in part) for part in view.components())
    assert parts == sorted(map(sorted, networkx.weakly_connected_components(oracle)))


def test_inverse_roles_are_turned_round_but_mod_is_not():
    graph = build("amr", "", "boy boy ARG0-of>run mod>tall; run run-02; tall tall")
    boy, run, tall = graph.view()
    assert (run.children("ARG0"), boy.children()) == ([boy], [tall])
    assert graph.triples()[3:] == [(1, ":ARG0", 0), (0, ":mod", 2)]


def test_edits_show_in_the_next_question():
    graph = wants()
    assert str(graph.predicates()[0]) == "want(ARG1: Kim, ARG2: buy a red bike)"
    graph.edges[0].target = 6
    del graph.edges[1]
    graph.nodes.append(Node(9, "neg"))
    graph.edges.append(Edge(9, 0, "ARG1"))
    assert labels(graph.view()[0].children()) == ["_bike_n_1"]
    assert graph.predicates()[0].negated
    graph.nodes.pop()
    with pytest.raises(GraphError, match="no node 9"):
        graph.view()


@pytest.mark.parametrize("seed", range(10))
def test_at_finds_what_a_scan_finds(seed):
    rng = random.Random(seed)

    def stretch():
        return tuple(sorted(rng.sample(range(200), 2)))

    graph = Graph(nodes=[Node(id, anchors=[stretch(), stretch()]) for id in range(12)])
    view = graph.view()
    for where in [stretch() for _ in range(10)] + [(at, at + 1) for at in range(200)]:
        wanted = set(range(*where))
        scan = {n.id for n in graph.nodes for it in n.anchors if wanted & set(range(*it))}
        assert {node.id for node in view.at(where)} == scan


def test_from_tokens_and_spans_to_nodes():
    doc = on_doc(wants(), relative())
    shop = doc[10]
    assert labels(shop._.nodes) == ["_shop_n_1", "compound"]
    assert labels(doc[0]._.nodes) == ["named", "proper_q"]
    assert doc[2]._.nodes == []
    assert labels(doc[6:9]._.nodes) == ["_bike_n_1", "_the_q"]
    assert shop._.nodes[0].phrase.span == doc[8:14]
    assert labels(doc._.graph.view().at(shop)) == labels(shop._.nodes)
    assert NLP("Not parsed")[0]._.nodes == []
    with pytest.raises(GraphError, match="no spans in this Doc"):
        wants().view().at(shop)


def test_heads_need_no_dependency_parse():
    heads = {node.label: node.head.text for node in on_doc(relative())._.graph.view()}
    assert (heads["compound"], heads["_sell_v_1"]) == ("shop", "sold")
    ptg = build("ptg", "It has been raining hard", "v rain [has|been|raining|hard]")
    assert on_doc(ptg)._.graph.view()[0].head.text == "raining"
    ucca = build("ucca", "the owl there", "u . F>a C>b E>c; a . [the]; b . [owl]; c . [there]")
    assert on_doc(ucca)._.graph.view()[0].head.text == "owl"
    assert wants().view()[0].head is None


def test_each_repeated_sentence_has_its_own_spans():
    doc = on_doc(wants(), wants(), wants())
    for sentence in doc.sents:
        assert sentence._.graph.predicates()[1].get("ARG2").span == sentence[4:7]


def test_unanchored_nodes_with_spans_have_phrases():
    doc = NLP("Well then. A tall boy ran.")
    graph = build("amr", "A tall boy ran.", "run run-02 ARG0>boy; boy boy mod>tall; tall tall")
    for node, at in zip(graph.nodes, (6, 5, 4), strict=True):
        node.spans = [doc[at : at + 1]]
    [boy] = graph.predicates()[0].arguments
    assert (boy.span, boy.head, boy.range) == (doc[4:6], doc[5], (2, 10))


def test_subgraphs_are_copies_that_keep_their_spans():
    graph = on_doc(wants())._.graph
    part = graph.view().find("buy")[0].subgraph()
    assert labels(part.nodes) == ["named", "_buy_v_1", "_a_q", "_red_a_1", "_bike_n_1"]
    assert (part.tops, len(part.edges)) == ([3], 4)
    assert part.predicates()[0].get("ARG2").span.text == "a red bike"
    part.nodes[0].properties.clear()
    part.edges[0].label = "changed"
    assert graph == wants()
    pair = graph.subgraph([0, graph.nodes[2]])
    assert (pair.tops, pair.edges) == ([0], [Edge(0, 2, "ARG1")])


def renumbered(graph, rng):
    other = copy.deepcopy(graph)
    new = rng.sample(range(100), 30)
    for node in other.nodes:
        node.id = new[node.id]
    for edge in other.edges:
        edge.source, edge.target = new[edge.source], new[edge.target]
    other.tops = [new[top] for top in other.tops]
    rng.shuffle(other.nodes)
    rng.shuffle(other.edges)
    return other


@pytest.mark.parametrize("seed", range(30))
def test_isomorphism_ignores_ids_and_order_but_no_content(seed):
    graph = random_graph(seed)
    edits = [
        lambda it: setattr(it.nodes[0], "label", "other"),
        lambda it: it.nodes[0].properties.update(x=1),
        lambda it: it.nodes[0].anchors.append((0, 1)),
        lambda it: it.nodes.append(Node(100)),
        lambda it: it.edges.append(Edge(it.nodes[0].id, it.nodes[-1].id, "A")),
        lambda it: setattr(it, "tops", [] if it.tops else [it.nodes[0].id]),
    ]
    assert graph.is_isomorphic(renumbered(graph, random.Random(seed)))
    for number, edit in enumerate(edits):
        edit(other := renumbered(graph, random.Random(seed)))
        assert not graph.is_isomorphic(other) and not other.is_isomorphic(graph)
        assert graph.is_isomorphic(other, anchors=False) == (number == 2)


def test_isomorphism_tells_apart_graphs_with_the_same_local_facts():
    def ring(*chords):
        edges = [Edge(i, (i + 1) % 6) for i in range(6)] + [Edge(*it) for it in chords]
        return Graph(nodes=[Node(i) for i in range(6)], edges=edges)

    assert ring((0, 2)).is_isomorphic(ring((3, 5)))
    assert not ring((0, 2)).is_isomorphic(ring((0, 3)))


def test_reprs_are_short():
    graph = wants()
    assert repr(graph) == "<Graph '1' (eds, 7 nodes, 7 edges): 'Kim wants to buy a red bike.'>"
    assert repr(graph.view()[0]) == "<NodeView 0 _want_v_1 'wants'>"
    assert [eval(repr(it)) for it in graph.nodes + graph.edges] == graph.nodes + graph.edges
    assert len(repr(Graph(input="long " * 1000))) < 120


def book(n):
    part = relative()
    size = len(part.input) + 1
    return union([(part, i * size) for i in range(n)], input=f"{part.input} " * n, id="book")


def chain(n):
    """ "say say say ...", each verb the object of the one before."""
    nodes = [Node(i, "_say_v_1", anchors=[(4 * i, 4 * i + 3)]) for i in range(n)]
    edges = [Edge(i, i + 1, "ARG2") for i in range(n - 1)]
    return Graph("chain", "say " * n, "eds", 1, nodes, edges, [0])


def lines_run(work, graph):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work(graph)
    finally:
        sys.settrace(previous)
    return count


def navigate(graph):
    view = graph.view()
    return [(n.parents(), n.phrase, n.negated, view.at(n.ranges[0])) for n in view]


def match(graph):
    matcher = GraphMatcher()
    matcher.add("any", ["(verb / *_v_* :ARG1 (subject))"])
    return matcher(graph)


def compare(graph):
    return graph.is_isomorphic(graph)


@pytest.mark.parametrize(
    ("make", "work"),
    [(book, it) for it in (navigate, Graph.predicates, match, compare)]
    + [(chain, it) for it in (navigate, Graph.predicates)],
)
def test_work_grows_linearly(make, work):
    work(make(2))  # imports
    assert lines_run(work, make(120)) < 4.2 * lines_run(work, make(30))


def test_depth_needs_no_recursion():
    assert chain(3000).predicates()[0].get("ARG2").range == (4, 11999)


def test_using_graphs_imports_neither_spacy_nor_torch():
    code = """
import sys, spacy_perin.cli
from spacy_perin import Edge, Graph, GraphMatcher, Node
assert not {"networkx", "pygraphviz", "http.server"} & set(sys.modules)
graph = Graph(framework="amr", nodes=[Node(0, "run-02"), Node(1, "i")], edges=[Edge(0, 1, "ARG0")])
matcher = GraphMatcher()
matcher.add("", ["(x :ARG0 (y))"])
assert graph.predicates() and matcher(graph) and graph.to_svg(gold=graph)
assert not {"spacy", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
