import json
import pickle
import subprocess
import sys

import pytest
import regex
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_perin
from spacy_perin import Graph, PipelineError
from spacy_perin.metrics import score_pairs
from spacy_perin.network.encoder import Encoder
from spacy_perin.pipeline import bundled

TEXTS = ["Kim wants to buy a bike. It must be red.", "Anna visited Paris.", "", "The dog barked."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_graph")
    return nlp


def check(doc):
    graph = doc._.graph
    graph.validate()
    assert graph.input == doc.text
    assert Graph.from_mrp(json.loads(json.dumps(graph.to_mrp()))) == graph
    assert bool(graph.nodes) == bool(graph.tops) == bool(doc.text.strip())
    assert all(len(node.anchors) == 1 and node.label for node in graph.nodes)
    assert len({(edge.source, edge.label) for edge in graph.edges}) == len(graph.edges)
    return graph


def test_a_plain_sentence(nlp):
    graph = check(nlp("Kim wants to buy a bike."))
    label = {node.id: node.label for node in graph.nodes}
    assert {(label[e.source], e.label, label[e.target]) for e in graph.edges} == {
        ("proper_q", "BV", "named"),
        ("_want_v_1", "ARG1", "named"),
        ("_want_v_1", "ARG2", "_buy_v_1"),
        ("_buy_v_1", "ARG1", "named"),
        ("_buy_v_1", "ARG2", "_bike_n_1"),
        ("_a_q", "BV", "_bike_n_1"),
    }
    assert [label[top] for top in graph.tops] == ["_want_v_1"]


def test_a_word_may_have_more_nodes_than_queries(nlp):
    graph = nlp("I lost my keys.")._.graph
    labels = {node.label for node in graph.nodes if node.anchors == [(7, 9)]}
    assert labels == {"def_explicit_q", "poss", "pronoun_q", "pron"}


def test_names_keep_their_case(nlp):
    graph = nlp("McKinley visited Paris and NASA.")._.graph
    names = [node.properties["CARG"] for node in graph.nodes if "CARG" in node.properties]
    assert names == ["McKinley", "Paris", "NASA"]


ODD = {
    "empty": "",
    "blank": " \n\t ",
    "emoji": "🎉🎉 👩‍👩‍👧",
    "zero-width": "\u200bDogs\u200b ch\u200dase \ufeffcats.",
    "only zero-width": "\u200b\u200b",
    "markup": "Dogs </s> chase [SEP] cats <pad>.",
    "table": "\n".join("\t".join(str(row * 37 + n) for n in range(8)) for row in range(40)),
    "long word": "Dogs chase " + "x" * 6000 + " cats.",
    "long sentence": "big dogs chase small cats near green trees, " * 250,
}


@pytest.mark.parametrize("text", ODD.values(), ids=ODD)
def test_odd_text_gives_a_valid_graph_that_has_every_word(nlp, text):
    graph = check(nlp(text))
    covered = {i for node in graph.nodes for start, end in node.anchors for i in range(start, end)}
    words = regex.finditer(r"\p{L}{2,}|\d+", text)
    assert [word[0] for word in words if not covered.issuperset(range(*word.span()))] == []


def test_a_graph_says_where_it_was_cut(nlp):
    doc = nlp("Dogs bark. " + ODD["long sentence"].capitalize())
    short, long = (sentence._.graph for sentence in doc.sents)
    assert "cut" not in short.extra
    assert len(long.tops) == len(long.extra["cut"]) + 1
    assert {doc.text[at - 2 : at + 3] for at in doc._.graph.extra["cut"]} == {", big"}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text() | st.sampled_from(["Kim", " saw ", ". ", "\n\n", "42"])).map("".join))
def test_any_text_gives_a_valid_graph(nlp, text):
    check(nlp(text))


def test_a_graph_does_not_depend_on_its_batch_or_tokenizer(nlp):
    docs = list(nlp.pipe(TEXTS))
    assert [doc._.graph for doc in docs] == [nlp(text)._.graph for text in TEXTS]
    assert list(docs[0].sents)[1]._.graph == nlp("It must be red.")._.graph
    merged = spacy.tokens.Doc(nlp.vocab, ["Anna visited", "Paris."], [True, False])
    assert nlp(merged)._.graph == docs[1]._.graph


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
def test_each_precision_gives_the_same_graphs(nlp, precision):
    other = spacy.blank("en")
    other.add_pipe("semantic_graph", config={"precision": precision})
    assert [other(text)._.graph for text in TEXTS] == [nlp(text)._.graph for text in TEXTS]


def test_int8_scores_do_not_depend_on_the_batch(gold_file):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_graph", config={"precision": "int8"})
    texts = [graph.input for graph in spacy_perin.read(gold_file)] + TEXTS

    def scores(docs):
        return [node.score for doc in docs for node in doc._.graph.nodes]

    assert scores(nlp.pipe(texts)) == pytest.approx(scores(map(nlp, texts)), abs=2e-4)


def test_long_docs_are_not_gathered_into_one_batch(nlp):
    texts = iter(["\n " * 20_000 + "Dogs bark."] * 100)
    docs = (spacy.tokens.Doc(nlp.vocab, text.split(" ")) for text in texts)
    assert next(nlp.pipe(docs))._.graph.nodes
    assert len(list(texts)) > 90


def test_bundled_parsers_share_one_pass_also_after_saving(nlp, tmp_path, monkeypatch):
    both = spacy_perin.load()
    both.add_pipe("semantic_graph", name="again", config={"key": "again"})
    both.to_disk(tmp_path / "model")
    expected = [nlp(text)._.graph for text in TEXTS]
    encoded, forward = [], Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda *args: encoded.extend(args[1]) or forward(*args))
    for pipeline in (both, spacy.load(tmp_path / "model")):
        encoded.clear()
        graphs = [doc._.graphs for doc in pipeline.pipe(TEXTS, batch_size=3)]
        assert [own["again"] for own in graphs] == [own["eds"] for own in graphs] == expected
        assert len(encoded) == 4


def test_it_saves_and_pickles_before_first_use(nlp, tmp_path, monkeypatch):
    fresh = spacy_perin.load()
    fresh.initialize()
    copies = [pickle.loads(pickle.dumps(fresh))]
    copies[0](TEXTS[0])
    fresh.to_disk(tmp_path / "model")
    data = spacy_perin.load().to_bytes()
    expected = nlp(TEXTS[0])._.graph
    monkeypatch.setattr(bundled, "FOLDER", tmp_path)  # a saved pipeline has its own weights
    (tmp_path / "encoder.safetensors").write_bytes(b"those of another release")
    copies += [spacy.load(tmp_path / "model"), spacy_perin.load().from_bytes(data)]
    assert [copy(TEXTS[0])._.graph for copy in copies] == [expected] * 3


def test_it_can_be_fine_tuned(read_examples):
    nlp = spacy_perin.load()
    examples, optimizer = read_examples(nlp), nlp.resume_training()
    optimizer.learn_rate = 1e-4
    before = nlp.evaluate(examples)["mrp_f"]
    for _ in range(15):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["mrp_f"] > before


def test_other_languages_and_frameworks_are_refused():
    german = spacy.blank("de")
    german.add_pipe("semantic_graph")
    with pytest.raises(PipelineError, match="parses the language 'en', but the pipeline's is 'de'"):
        german("Der Hund bellt.")
    with pytest.raises(PipelineError, match="spacy train"):
        spacy_perin.load("ptg")("Dogs bark.")


WORKERS = """
import multiprocessing, socket, sys, spacy, torch

def refuse(*args, **kwargs):
    raise AssertionError("the network was contacted")

socket.getaddrinfo = socket.create_connection = refuse
torch.set_num_threads(2)

@spacy.Language.component("threads")
def threads(doc):
    doc.user_data["threads"] = torch.get_num_threads()
    return doc

if __name__ == "__main__":
    method, *texts = sys.argv[1:]
    multiprocessing.set_start_method(method)
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_graph")
    nlp.add_pipe("threads")
    before = list(nlp.pipe(texts, n_process=2, batch_size=1))
    parent = list(nlp.pipe(texts * 20))[: len(texts)]
    after = list(nlp.pipe(texts, n_process=2, batch_size=1))
    graphs = [[doc._.graph for doc in docs] for docs in (before, parent, after)]
    assert graphs[0] == graphs[1] == graphs[2] and graphs[0][0].nodes
    assert [docs[0].user_data["threads"] for docs in (before, parent, after)] == [1, 2, 1]
"""


@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_workers_parse_offline_on_one_thread_each(method, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    (script := tmp_path / "workers.py").write_text(WORKERS)
    result = subprocess.run(
        [sys.executable, script, method, *TEXTS], capture_output=True, timeout=300
    )
    assert result.returncode == 0, result.stderr.decode()
    assert not (tmp_path / "cache").exists()


def test_the_weights_fit_their_budget():
    assert 1e6 < sum(path.stat().st_size for path in bundled.FOLDER.iterdir()) <= 40e6


@pytest.mark.parametrize(("split", "floor"), [("dev", 0.93), ("wsj-dev", 0.895)])
def test_accuracy_from_raw_text(nlp, corpus_dir, read_examples, split, floor):
    examples = read_examples(nlp, corpus_dir / "eds" / f"{split}.mrp.gz")[::4]
    parsed = nlp.pipe(example.predicted for example in examples)
    pairs = ((e.reference._.graph, doc._.graph) for e, doc in zip(examples, parsed, strict=True))
    assert score_pairs(pairs)["all"]["f"] >= floor
