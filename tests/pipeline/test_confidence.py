import json
import random
from dataclasses import replace

import pytest
import spacy
from typer.testing import CliRunner

import spacy_perin
from spacy_perin import Edge, Graph, Node
from spacy_perin.cli import app
from spacy_perin.coding.calibration import Calibration, calibration_error, outcomes


def guess(rng):
    """A parse whose second node, with the score p, is right with probability p squared."""
    p = rng.random()
    gold = Graph(nodes=[Node(0, "a"), Node(1, "b")], edges=[Edge(0, 1, "X")])
    nodes = [Node(0, "a", score=1), Node(1, "b" if rng.random() < p * p else "c", score=p)]
    label = "X" if rng.random() < p**0.5 else "Y"
    return gold, Graph(nodes=nodes, edges=[Edge(0, 1, label, score=p)])


def test_calibration_finds_the_true_chances():
    rng = random.Random(0)
    calibration = Calibration.fit(guess(rng) for _ in range(3000))
    graph = Graph(nodes=[Node(score=0.5)], edges=[Edge(score=0.25)])
    calibration.apply(graph)
    assert graph.nodes[0].score == pytest.approx(0.25, abs=0.04)
    assert graph.edges[0].score == pytest.approx(0.5, abs=0.04)
    assert graph.score == pytest.approx((graph.nodes[0].score + graph.edges[0].score) / 2, abs=1e-4)


def test_a_node_needs_its_anchor_and_an_edge_may_be_inverted():
    gold = Graph(input="a b", nodes=[Node(0, "a", anchors=[(0, 1)]), Node(1, "b", {}, [(2, 3)])])
    gold.edges = [Edge(0, 1, "ARG0")]
    nodes = [Node(5, "A", {}, [(0, 1)], 0.9), Node(6, "b", {}, [(0, 3)], 0.8)]
    edges = [Edge(6, 5, "ARG0-of", score=0.7), Edge(6, 5, "ARG1-of", score=0.6)]
    found = outcomes([(gold, replace(gold, nodes=nodes, edges=edges))])
    assert found == ([(0.9, True), (0.8, False)], [(0.7, True), (0.6, False)])


def test_calibrate_saves_new_scores_with_the_model(trained, gold_file, tmp_path):
    graphs = list(spacy_perin.read(gold_file))
    for node in (node for graph in graphs for node in graph.nodes[::2]):
        node.label = "wrong"
    spacy_perin.write(graphs, tmp_path / "dev.mrp")
    trained.to_disk(tmp_path / "model")
    result = CliRunner().invoke(app, ["calibrate", f"{tmp_path}/model", f"{tmp_path}/dev.mrp"])
    assert result.exit_code == 0, result.output
    before, after = (
        nlp(graphs[0].input)._.graph for nlp in (trained, spacy.load(tmp_path / "model"))
    )
    assert before == after
    assert min(node.score for node in before.nodes) > 0.8
    assert max(node.score for node in after.nodes) < 0.8


def test_scores_are_written_only_on_request(trained, tmp_path):
    trained.to_disk(tmp_path / "model")
    (tmp_path / "in.txt").write_text("McKay did not sing.")
    graph = trained("McKay did not sing.")._.graph
    assert "score" not in json.dumps(graph.to_mrp())
    arguments = [f"{tmp_path}/in.txt", "--model", f"{tmp_path}/model", "-o", f"{tmp_path}/out.mrp"]
    assert CliRunner().invoke(app, ["parse", *arguments, "--scores"]).exit_code == 0
    written = json.loads((tmp_path / "out.mrp").read_text())
    assert written["score"] == graph.score
    assert [edge["score"] for edge in written["edges"]] == [edge.score for edge in graph.edges]


def test_the_bundled_model_is_calibrated(corpus_dir):
    gold = list(spacy_perin.read(corpus_dir / "eds" / "dev.mrp.gz"))[::3]
    docs = spacy_perin.load().pipe(graph.input for graph in gold)
    for results in outcomes(zip(gold, (doc._.graph for doc in docs), strict=True)):
        assert calibration_error(results) < 0.02
