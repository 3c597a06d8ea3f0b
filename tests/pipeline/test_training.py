import json
import logging
import pickle
import random
from dataclasses import replace

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.training.initialize import init_nlp

import spacy_perin
from spacy_perin import FormatError, PipelineError

NETWORK = "components.semantic_graph.model.network"
PUBLISHED = {f"{NETWORK}.character_width": 8, f"{NETWORK}.n_mixtures": 3, "training.max_steps": 250}


def parses(nlp, path):
    return [nlp(graph.input)._.graph for graph in spacy_perin.read(path)]


def f1(nlp, path):
    pairs = zip(spacy_perin.read(path), parses(nlp, path), strict=True)
    return spacy_perin.metrics.score_pairs(pairs)["all"]["f"]


def test_a_few_sentences_overfit_and_reload(trained, gold_file, read_examples, tmp_path):
    assert f1(trained, gold_file) == 1
    assert trained.evaluate(read_examples(trained))["mrp_f"] == 1
    trained.to_disk(tmp_path / "model")
    from_bytes = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    for copy in (spacy.load(tmp_path / "model"), from_bytes, pickle.loads(pickle.dumps(trained))):
        assert parses(copy, gold_file) == parses(trained, gold_file)


def test_the_published_network_overfits_and_reloads(overfit, tiny_config, gold_file, tmp_path):
    nlp = overfit(tiny_config("eds", **PUBLISHED))
    assert f1(nlp, gold_file) > 0.97
    weights = nlp.get_pipe("semantic_graph").parser.module.gradnorm.weights
    assert weights.sum().item() == pytest.approx(1)
    assert weights.std() > 0.01
    nlp.to_disk(tmp_path / "model")
    assert parses(spacy.load(tmp_path / "model"), gold_file) == parses(nlp, gold_file)


def test_carg_keeps_its_case(trained):
    values = [node.properties.get("CARG") for node in trained("McKay did not sing.")._.graph.nodes]
    assert "McKay" in values


@pytest.mark.parametrize("name", ["eds-small", "eds"])
def test_the_loss_ignores_the_order_of_gold_nodes(name, overfit, tiny_config, read_examples):
    nlp = overfit(tiny_config(name, **PUBLISHED | {"training.max_steps": 5}))

    def loss(change):
        examples = read_examples(nlp)
        for example in examples:
            example.reference._.graph = change(example.reference._.graph)
        return nlp.update(examples, sgd=False)["semantic_graph"]

    def shuffled(graph):
        ids = rng.sample(range(100), len(graph.nodes))
        nodes = [replace(node, id=ids[node.id]) for node in graph.nodes]
        edges = [replace(e, source=ids[e.source], target=ids[e.target]) for e in graph.edges]
        rng.shuffle(nodes)
        rng.shuffle(edges)
        return replace(graph, nodes=nodes, edges=edges, tops=[ids[graph.tops[0]]])

    rng = random.Random(0)
    expected = loss(lambda graph: graph)
    assert [loss(shuffled) for _ in range(5)] == pytest.approx([expected] * 5, rel=1e-6)
    assert loss(lambda graph: replace(graph, edges=graph.edges[1:])) != pytest.approx(expected)


def test_the_encoder_waits_for_its_delay_and_its_embeddings_stay(tiny_config, read_examples):
    nlp = init_nlp(tiny_config(**{"training.optimizer.encoder_delay": 3}))
    encoder = nlp.get_pipe("transformer").model.shims[0].module
    before = {name: tensor.clone() for name, tensor in encoder.state_dict().items()}
    optimizer, moved = nlp.create_optimizer(), []
    for _ in range(4):
        nlp.update(read_examples(nlp), sgd=optimizer)
        moved.append({n for n, t in encoder.state_dict().items() if not torch.equal(t, before[n])})
    assert moved[:3] == [set()] * 3
    assert moved[3] == {name for name in before if "embeddings" not in name}


def test_a_blank_pipeline_trains_with_the_stock_optimizer(tiny_encoder, read_examples):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_graph", config={"model": {"tok2vec": {"name": str(tiny_encoder)}}})
    with pytest.raises(PipelineError, match="no weights yet"):
        nlp("Owls hunt.")
    with pytest.raises(PipelineError, match="No training example has a gold 'eds' graph"):
        nlp.initialize()
    examples = read_examples(nlp)
    nlp.initialize(lambda: examples)
    losses = [nlp.update(examples)["semantic_graph"] for _ in range(15)]
    assert losses[-1] < losses[0] / 2


def test_surplus_nodes_are_counted_and_reported(tiny_config, read_examples, caplog):
    config = tiny_config(**{f"{NETWORK}.fertility": 1})
    with caplog.at_level(logging.WARNING, "spacy"):
        nlp = init_nlp(config)
    assert "3 of 6 sentences have more nodes than queries" in caplog.text
    assert 0 < nlp.update(read_examples(nlp))["semantic_graph"] < 1000


def test_a_sentence_without_a_graph_teaches_nothing(tiny_config, read_examples):
    nlp = init_nlp(tiny_config())
    examples = read_examples(nlp)
    others = [Example.from_dict(nlp.make_doc(text), {}) for text in ("No graph here.", "", " ")]
    alone = nlp.update(examples, sgd=False)["semantic_graph"]
    assert nlp.update(others + examples, sgd=False)["semantic_graph"] == pytest.approx(alone)
    assert nlp.update(others, sgd=False)["semantic_graph"] == 0


def test_initializing_reads_the_corpus_once_and_refuses_docs(tiny_config, read_examples):
    nlp = init_nlp(tiny_config())
    pipe, once = nlp.get_pipe("semantic_graph"), iter(read_examples(nlp))
    pipe.initialize(lambda: once, nlp=nlp)
    assert pipe.labels == ("ARG1", "ARG2", "BV")
    with pytest.raises(TypeError, match="E978"):
        pipe.initialize(lambda: [nlp.make_doc("Kim sleeps.")], nlp=nlp)


def test_saved_labels_initialize_the_same_model(trained, tiny_config, read_examples):
    labels = json.loads(json.dumps(trained.get_pipe("semantic_graph").label_data))
    nlp = init_nlp(tiny_config())
    pipe = nlp.get_pipe("semantic_graph")
    pipe.initialize(lambda: read_examples(nlp)[:1], nlp=nlp, labels=labels)
    assert pipe.label_data == labels
    assert pipe.labels == ("ARG1", "ARG2", "BV")


@pytest.mark.parametrize(
    "line",
    [
        '{"id": "7", "input": "Oh',
        '{"id": "7", "input": "Oh", "nodes": [], "edges": [{"source": 0, "target": 1}]}',
        '{"id": "7", "nodes": [{"id": 0}]}',
        '{"id": "7", "input": "Oh", "nodes": [{"id": 0, "anchors": [{"from": 0, "to": 9}]}]}',
    ],
)
def test_a_broken_corpus_line_is_named(line, gold_file, tiny_config, tmp_path):
    path = tmp_path / "broken.mrp"
    path.write_text(gold_file.read_text() + "\n" + line + "\n")
    with pytest.raises(FormatError, match=r"broken\.mrp:8: "):
        init_nlp(tiny_config(**{"paths.train": str(path)}))
