from collections import Counter

import numpy as np
import pytest
from am_samples import BANKS, relations, relations_by_definition

from spacy_perin import am, read

PUBLISHED_UF = {"dm-pas": 76.3, "dm-psd": 78.8, "pas-psd": 82.0}


def parallel(corpus_dir, suffix="sdp"):
    return [read(corpus_dir / "sdp" / "parallel" / f"{bank}.{suffix}") for bank in BANKS]


def assert_gold_scores_decode(trees):
    vocabulary = am.Vocabulary.from_trees(trees)
    decoder = am.Decoder(vocabulary)
    classes = (vocabulary.operations, vocabulary.constants, vocabulary.labels)
    for tree in trees:
        widths = (len(tree.tokens) + 1, *map(len, classes))
        gold = zip(widths, vocabulary.encode(tree), strict=True)
        heads, *scores = (np.arange(width) == indices[:, None] for width, indices in gold)
        assert decoder.decode(tree, decoder.choose_heads(heads), *scores).tree == tree


@pytest.mark.parametrize("name", ["dm-gold", "dm-control"])
def test_reference_trees_evaluate_to_their_graphs(corpus_dir, name):
    folder = corpus_dir / "native" / "amconll"
    gold = {graph.input: graph for graph in read(folder / f"{name}.sdp")}
    found = {graph.input: graph for graph in read(folder / f"{name}.amconll")}
    assert found.keys() == gold.keys()
    for text, graph in found.items():
        assert graph.nodes == gold[text].nodes
        assert relations(graph) == relations(gold[text])


def test_decomposition_agrees_with_the_reference(corpus_dir):
    folder = corpus_dir / "native" / "amconll"
    ours = {tree.id: tree for tree in am.decompose_all(read(folder / "dm-gold.sdp"))}
    for tree in am.read_trees(folder / "dm-gold.amconll"):
        assert [(t.constant, t.label, t.head, t.operation) for t in ours.pop(tree.id).tokens] == [
            (t.constant, t.label, t.head, t.operation) for t in tree.tokens
        ]
    assert not ours


def test_parallel_trees_keep_their_graphs(corpus_dir):
    every_tree, undone, report = [], Counter(), am.ParallelReport()
    for graphs, trees in am.parallel_sentences(*parallel(corpus_dir), report=report):
        for version in (trees, am.normalize(*trees, undone=undone)) if trees else ():
            for graph, tree in zip(graphs, version, strict=True):
                wanted = am.lift_coordination(graph) if graph.framework == "psd" else graph
                assert relations_by_definition(tree) == relations(wanted)
                assert am.evaluate(tree).nodes == graph.nodes
            every_tree += version
    assert report.trees >= 86
    assert len(report.banks["psd"].lossy) <= 2
    assert not undone
    assert_gold_scores_decode(every_tree)


@pytest.mark.parametrize("suffix", ["sdp", "mrp"])
def test_normalization_reaches_the_published_similarity(corpus_dir, suffix):
    result = am.compare(*parallel(corpus_dir, suffix))
    for pair, published in PUBLISHED_UF.items():
        assert result["l19"][pair]["uf"] < published <= result["normalized"][pair]["uf"]


def test_most_of_a_larger_corpus_decomposes(corpus_dir):
    graphs = {graph.id: graph for graph in read(corpus_dir / "sdp" / "dm-erg" / "dev.sdp.gz")}
    trees = list(am.decompose_all(graphs.values()))
    assert len(trees) >= 0.98 * len(graphs)
    for tree in trees:
        assert relations_by_definition(tree) == relations(graphs[tree.id])
    assert_gold_scores_decode(trees[:300])
