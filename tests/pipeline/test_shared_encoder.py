import copy
import gc

import pytest
import spacy
import torch
from spacy.training import Example
from thinc.api import fix_random_seed, xp2torch

from spacy_perin import PipelineError
from spacy_perin.coding import align, encode
from spacy_perin.network.losses import task_losses
from spacy_perin.text import tokenize

LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}
TAGGER = {"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": LISTENER}}
NER = {"model": {"tok2vec": LISTENER}}


@pytest.fixture
def build(tiny_config, read_examples):
    """A pipeline with stock listeners, a few steps into training, and its examples."""

    def build(before=(), after=()):
        fix_random_seed(0)
        nlp = spacy.util.load_model_from_config(tiny_config(), auto_fill=True)
        for name in (*before, *after):
            place = {"before": "semantic_graph"} if name in before else {}
            nlp.add_pipe(name, config={"tagger": TAGGER, "ner": NER}[name], **place)
        examples = read_examples(nlp)
        for example in examples:
            for token in example.reference:
                token.tag_ = "LONG" if len(token) > 4 else "SHORT"
            example.reference.ents = [spacy.tokens.Span(example.reference, 0, 1, "FIRST")]
        optimizer = nlp.initialize(lambda: examples)
        for _ in range(3):
            nlp.update(examples, sgd=optimizer)
        return nlp, examples

    return build


def encoder_of(nlp):
    return nlp.get_pipe("transformer").model.shims[0].module


def gradients(module):
    return torch.cat([p.grad.flatten() for p in module.parameters() if p.requires_grad])


def plain_gradients(nlp, examples, with_tagger):
    """One autograd graph from subwords to the summed loss, with no listener in between."""
    pipe = nlp.get_pipe("semantic_graph")
    encoder, network = copy.deepcopy(encoder_of(nlp)), copy.deepcopy(pipe.parser.module)
    graphs = [align(e.reference._.graph, pipe.framework, property_nodes=False) for e in examples]
    sentences = [tokenize(example.text) for example in examples]
    encodings = encoder(sentences, 10_000)
    targets = [encode(graph, network.inventory) for graph in graphs]
    loss = sum(task_losses(network, sentences, encodings, targets, pipe.parser.loss, 10_000))
    if with_tagger:
        tagger = nlp.get_pipe("tagger")
        softmax = tagger.model.get_ref("softmax")
        weight, bias = (xp2torch(softmax.get_param(name)) for name in "Wb")
        for example, encoding in zip(examples, encodings, strict=True):
            words = encoding.layers[:, -1].split([len(ids) for ids in encoding.pieces])
            logits = torch.stack([word.mean(0) for word in words]) @ weight.T + bias
            tags = torch.tensor([tagger.labels.index(token.tag_) for token in example.reference])
            entropy = torch.nn.functional.cross_entropy(
                logits, tags.to(bias.device), reduction="sum"
            )
            loss = loss + entropy
    loss.backward()
    return gradients(encoder)


@pytest.mark.parametrize("where", [{}, {"before": ["tagger"]}, {"after": ["tagger"]}])
def test_encoder_gradients_equal_plain_autograd(build, where):
    nlp, examples = build(**where)
    expected = plain_gradients(nlp, examples, with_tagger=bool(where))
    nlp.update(examples, sgd=False)
    assert (gradients(encoder_of(nlp)) - expected).norm() < 1e-4 * expected.norm()


def test_ner_adds_its_gradient_to_the_parsers(build):
    nlp, examples = build(before=["ner"])
    parser_alone = plain_gradients(nlp, examples, with_tagger=False)
    fix_random_seed(0)  # NER draws the lengths of its move sequences
    nlp.update(examples, sgd=False)
    both = gradients(encoder_of(nlp))
    encoder_of(nlp).zero_grad()
    unlabelled = [Example(e.predicted, e.reference.copy()) for e in examples]
    for example in unlabelled:
        example.reference.user_data.clear()
    fix_random_seed(0)
    nlp.update(unlabelled, sgd=False)
    ner_alone = gradients(encoder_of(nlp))
    assert ner_alone.norm() > 0
    assert (both - parser_alone - ner_alone).norm() < 1e-4 * both.norm()


def test_gradients_arrive_when_the_transformer_split_sentences_otherwise(build):
    nlp, examples = build()
    graph = examples[1].reference._.graph
    graph.input = text = "The old! Goat slept"
    examples[1] = Example(nlp.make_doc(text), nlp.make_doc(text))
    examples[1].reference._.graph = graph
    expected = plain_gradients(nlp, examples, with_tagger=False)
    nlp.update(examples, sgd=False)
    assert (gradients(encoder_of(nlp)) - expected).norm() < 1e-4 * expected.norm()


def test_the_encoder_learns_although_its_last_listener_is_frozen(build):
    nlp, examples = build(after=["tagger"])
    before = copy.deepcopy(encoder_of(nlp).state_dict())
    optimizer = nlp.create_optimizer()
    nlp.update(examples, sgd=False, exclude=["tagger"])
    nlp.get_pipe("transformer").finish_update(optimizer)
    assert any(not torch.equal(t, before[name]) for name, t in encoder_of(nlp).state_dict().items())


def test_a_frozen_annotating_transformer_feeds_the_parser(build):
    nlp, examples = build()
    frozen = {"exclude": ["transformer"], "annotates": ["transformer"]}
    losses = [nlp.update(examples, **frozen)["semantic_graph"] for _ in range(5)]
    assert losses[-1] < losses[0]
    assert all(p.grad is None for p in encoder_of(nlp).parameters())


@pytest.mark.parametrize("name", ["semantic_graph", "tagger"])
def test_replaced_listeners_save_and_load(build, name, tmp_path):
    nlp, _ = build(after=["tagger"])
    text = "Mira paints boats. \n The old goat slept."

    def output(nlp):
        doc = nlp(text)
        return doc._.graph if name == "semantic_graph" else [token.tag_ for token in doc]

    expected = output(nlp)
    nlp.replace_listeners("transformer", name, ["model.tok2vec"])
    for other in set(nlp.pipe_names) - {name}:
        nlp.remove_pipe(other)
    nlp.to_disk(tmp_path / "model")
    assert output(spacy.load(tmp_path / "model")) == expected


def test_stock_listeners_cope_with_empty_and_blank_docs(build):
    nlp, _ = build(before=["tagger"], after=["ner"])
    docs = list(nlp.pipe(["", " \n", "\u200b", "Owls hunt."]))
    assert [all(token.tag_ for token in doc) for doc in docs] == [True] * 4
    assert [bool(doc._.graph.nodes) for doc in docs] == [False, False, True, True]


def test_two_parsers_share_one_pass_and_leave_no_layers(trained):
    nlp = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    config = dict(trained.get_pipe_config("semantic_graph"), key="again")
    del config["factory"]
    again = nlp.add_pipe("semantic_graph", name="again", config=config)
    again.from_bytes(trained.get_pipe("semantic_graph").to_bytes())
    passes = []
    encoder_of(nlp).register_forward_hook(lambda *_: passes.append(1))
    doc = nlp("Mira paints boats.")
    assert list(doc._.graphs) == ["eds", "again"]
    assert doc._.graphs["again"] == doc._.graph
    assert len(passes) == 1
    assert doc._.trf_data.layers(encode=False) == {}


def test_a_doc_keeps_no_tensors_until_they_are_asked_for(trained):
    def n_tensors():
        gc.collect()
        return sum(type(it) is torch.Tensor for it in gc.get_objects())

    text = "Mira paints boats. " * 50
    with trained.select_pipes(enable="transformer"):
        expected = trained(text).copy()._.trf_data.tensors[0]
    trained(text)
    before = n_tensors()
    doc = trained(text)
    assert n_tensors() == before
    assert not doc.copy()._.trf_data.tensors
    assert (doc._.trf_data.tensors[0] == expected).all()
    restored = spacy.tokens.Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert (restored._.trf_data.tensors[0] == expected).all()


def test_a_later_stock_listener_shares_the_parsers_pass(build):
    nlp, _ = build(after=["tagger"])
    passes = []
    encoder_of(nlp).register_forward_hook(lambda *_: passes.append(1))
    docs = list(nlp.pipe(["Owls hunt.", "Mira paints boats."]))
    assert len(passes) == 1
    assert [doc._.trf_data.layers(encode=False) for doc in docs] == [{}, {}]


def test_a_missing_transformer_is_an_error(trained):
    with trained.select_pipes(disable="transformer"), pytest.raises(PipelineError, match="enabled"):
        trained("Owls hunt.")
