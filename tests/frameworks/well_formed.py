"""What makes a sentence's graph well-formed in each framework."""

import io
from collections import Counter
from itertools import pairwise

import networkx

import spacy_perin
from spacy_perin.text import tokenize


def check_amr(graph):
    assert len(graph.tops) == 1
    assert networkx.is_weakly_connected(graph.to_networkx())
    for name in (node for node in graph.nodes if node.label == "name"):
        if any(key.startswith("op") for key in name.properties):
            assert [e.label for e in graph.edges if name.id in (e.source, e.target)] == ["name"]
    [copy] = spacy_perin.read(io.StringIO(graph.to_penman()), "penman")
    assert Counter(n.label for n in copy.nodes) == Counter(n.label for n in graph.nodes)
    assert len(copy.edges) == len(graph.edges)


def check_drg(graph):
    labels = {node.id: node.label for node in graph.nodes}
    assert [labels[top] for top in graph.tops] == [None]
    roles = {id for id, label in labels.items() if label and label[0].isupper()}
    arguments = [edge for edge in graph.edges if edge.label is None]
    assert sorted(e.source for e in arguments if e.source in roles) == sorted(roles)
    assert sorted(e.target for e in arguments if e.target in roles) == sorted(roles)
    assert len(arguments) == 2 * len(roles)
    assert all(labels[edge.source] is None for edge in graph.edges if edge.label)
    assert not any(node.anchors or node.properties for node in graph.nodes)
    boxes = Counter(e.target for e in graph.edges if e.label == "in" and e.target not in roles)
    assert set(boxes.values()) <= {1}


def check_ptg(graph):
    assert graph.tops == [node.id for node in graph.nodes if node.label is None]
    assert len(graph.tops) == 1
    assert not any(edge.target in graph.tops for edge in graph.edges)
    assert networkx.is_weakly_connected(graph.to_networkx())
    frames = {(n.label, n.properties["frame"]) for n in graph.nodes if "frame" in n.properties}
    assert frames <= {("sing", "ev-w7f1"), ("dance", "ev-w3f2"), ("eat", "ev-w4f1")}


def check_ucca(graph):
    tree = networkx.DiGraph((e.source, e.target) for e in graph.edges if not e.attributes)
    assert networkx.is_arborescence(tree)
    assert graph.tops == [id for id, n_parents in tree.in_degree if not n_parents]
    assert networkx.is_directed_acyclic_graph(graph.to_networkx())
    assert len(tree) == len(graph.nodes)
    assert all(node.label is None for node in graph.nodes)
    assert all(node.anchors for node in graph.nodes if not tree.out_degree(node.id))
    assert not any(node.anchors for node in graph.nodes if node.id in graph.tops)
    under_root = {e.target: set() for e in graph.edges if e.source in graph.tops}
    for edge in graph.edges:
        if edge.source in graph.tops:
            under_root[edge.target].add("remote" if edge.attributes else edge.label)
    assert all(labels & {"H", "L", "U", "F", "G", "remote"} for labels in under_root.values())
    anchors = sorted(anchor for node in graph.nodes for anchor in node.anchors)
    assert "".join(graph.input[i:j] for i, j in anchors) == "".join(tokenize(graph.input).forms)


def check_bilexical(graph):
    assert graph.tops
    assert all(len(node.anchors) == 1 for node in graph.nodes)
    assert all(a.anchors[0][1] <= b.anchors[0][0] for a, b in pairwise(graph.nodes))


CHECKS = {"amr": check_amr, "camr": check_amr, "drg": check_drg, "ptg": check_ptg}
CHECKS |= {"ucca": check_ucca} | dict.fromkeys(["dm", "pas", "psd"], check_bilexical)
