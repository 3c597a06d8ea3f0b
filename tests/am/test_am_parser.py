"""The neural AM parser behind the `semantic_graph` component."""

import json
import logging
import pickle
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import spacy
import torch
from am_samples import corpora, graph
from am_training import labelled_f, small_config, train
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from typer.testing import CliRunner

import spacy_perin
from spacy_perin import PipelineError, am
from spacy_perin.cli.am import app

CYCLE = graph("a b", "^a a:ARG1:b b:ARG1:a")
# The last has words of several tokens, a frame, and lemmas that are not their forms.
GOLD = [g for g in corpora()[0] if g.id != "second conjunct first"] + [
    graph(
        "Dr./NNP/doctor Lee/NNP does/VBZ n't/RB/not co-operate/VB ./.",
        "^n't Dr.:compound:Lee co-operate:ARG1:Lee n't:neg:co-operate",
        id="words",
    )
]
GOLD[-1].nodes[-1].properties["frame"] = "v:e-i"

HOSTILE = [
    ".",
    "\x00",
    "\u200b\t\ufeff\n\x00",
    "a\x00b\tc\r\nd \x85 \u2028 e\x1cf",
    "co\u00adoper\u00adate does\u00adn't",
    "\u0600 a \u0301\u0301 \U0001f468\u200d\U0001f469\u200d\U0001f467",
    "#id:1 _ ART-ROOT $LEMMA$ ~~ --LEX-- </s> [PAD] <b>&amp;",
    "猫头鹰在夜里捕猎。 البوم يصطاد",
    "x" * 5000,
    "a-" * 400,
    "owls hunt , " * 120,
]


@pytest.fixture(scope="module")
def config(tiny_encoder, tmp_path_factory):
    path = tmp_path_factory.mktemp("dm") / "train.mrp"
    spacy_perin.write(GOLD, path)
    paths = {"paths.train": str(path), "paths.dev": str(path)}
    return lambda **overrides: small_config("am", tiny_encoder, paths | overrides)


@pytest.fixture(scope="module")
def parser(config):
    return train(config(**{"training.max_steps": 100}))


@pytest.fixture(scope="module")
def folder(parser, tmp_path_factory):
    parser.to_disk(path := tmp_path_factory.mktemp("model"))
    return path


def parses(nlp):
    docs = nlp.pipe(gold.input for gold in GOLD)
    return [(doc._.graph, doc._.derivations) for doc in docs]


def test_a_few_sentences_overfit_and_reload(parser, folder):
    expected = parses(parser)
    pairs = [(gold, found) for gold, (found, _) in zip(GOLD, expected, strict=True)]
    assert spacy_perin.metrics.score_pairs(pairs)["all"]["f"] == 1
    from_bytes = spacy.util.load_model_from_config(parser.config).from_bytes(parser.to_bytes())
    for copy in (spacy.load(folder), from_bytes, pickle.loads(pickle.dumps(parser))):
        assert parses(copy) == expected


def test_running_text_gets_the_graph_of_its_words(parser):
    doc = parser("Owls have hooted\n\nDr. Lee doesn't co-operate.")
    found = list(doc.sents)[-1]._.graph
    assert labelled_f([(GOLD[-1], found)]) == 1
    words = [doc.text[slice(*node.anchors[0])] for node in doc._.graph.nodes]
    assert words == ["Owls", "hooted", "Dr.", "Lee", "n't", "co-operate"]
    assert all(0.5 < item.score <= 1 for item in (*found.nodes, *found.edges))


def test_the_derivation_is_kept_beside_the_graph(parser):
    doc = parser("Owls have hooted\n\nThe owl hoots")
    first, second = doc._.derivations["dm"]
    assert second.tokens == tuple(
        replace(token, anchor=found.anchor)
        for token, found in zip(am.decompose(GOLD[0]).tokens, second.tokens, strict=True)
    )
    assert [sentence._.derivations for sentence in doc.sents] == [{"dm": [first]}, {"dm": [second]}]
    assert am.to_graph(first).is_isomorphic(next(doc.sents)._.graph)
    assert "derivations" not in json.dumps(doc._.graph.to_mrp())
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [loaded] = DocBin().from_bytes(stored).get_docs(parser.vocab)
    assert loaded._.derivations == {"dm": [first, second]}
    labels = {"".join(it.itertext()) for it in ElementTree.fromstring(second.to_svg()).iter()}
    assert {"owl", "MOD_det", "APP_s", "(det())", "BV →det"} <= labels


@pytest.mark.parametrize("bank", range(3), ids=am.Triple._fields)
def test_random_weights_give_valid_graphs_for_any_text(bank, config, tmp_path):
    trees = [am.normalize(*trees)[bank] for _, trees in am.parallel_sentences(*corpora())]
    am.write_trees(trees, path := tmp_path / "train.amconll")
    name = am.Triple._fields[bank]
    settings = {"paths.train": str(path), "components.semantic_graph.framework": name}
    nlp = init_nlp(config(**settings, **{"system.seed": bank}))
    for weights in nlp.get_pipe("semantic_graph").parser.module.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    for doc in nlp.pipe([*HOSTILE, *(gold.input for gold in GOLD)]):
        found = doc._.graph
        found.validate()
        assert found.tops and found.input == doc.text and found.framework == name
        parts = [am.to_graph(tree) for tree in doc._.derivations[name]]
        assert sum(len(part.edges) for part in parts) == len(found.edges)
        assert [n.label for part in parts for n in part.nodes] == [n.label for n in found.nodes]
    for doc in nlp.pipe(["", " \n"]):
        assert (doc._.graph.nodes, doc._.derivations) == ([], {})


def test_a_sentence_that_is_cut_has_a_tree_for_each_piece(parser):
    doc = parser(HOSTILE[-1])
    trees = doc._.derivations["dm"]
    assert [tree[1].anchor[0] for tree in trees[1:]] == doc._.graph.extra["cut"]
    words = [doc.text[slice(*word.anchor)] for tree in trees for word in tree.words]
    assert words == doc.text.split()


def test_padding_changes_no_score(parser):
    text = "Owls never rely on barns"
    alone, batched = parser(text)._.graph, next(parser.pipe([text, "mice " * 30]))._.graph
    assert alone == batched
    assert [e.score for e in alone.edges] == pytest.approx([e.score for e in batched.edges], 1e-3)


def test_graphs_without_a_tree_are_counted_and_skipped(config, tmp_path, caplog, read_examples):
    spacy_perin.write([*GOLD[:2], CYCLE], path := tmp_path / "train.mrp")
    with caplog.at_level(logging.WARNING, "spacy"):
        nlp = init_nlp(config(**{"paths.train": str(path)}))
    assert "1 of 3 sentences have no AM dependency tree" in caplog.text
    assert nlp.update(read_examples(nlp, path)[2:])["semantic_graph"] == 0
    spacy_perin.write([CYCLE], path)
    with pytest.raises(PipelineError, match="None of the 1 dm graphs"):
        init_nlp(config(**{"paths.train": str(path)}))


def test_other_frameworks_are_refused(config, gold_file):
    settings = {"paths.train": str(gold_file), "components.semantic_graph.framework": "eds"}
    with pytest.raises(PipelineError, match="The AM parser is for dm, pas, psd"):
        init_nlp(config(**settings))


def test_saved_labels_serve_sentences_with_unknown_classes(parser, config, read_examples, tmp_path):
    labels = json.loads(json.dumps(parser.get_pipe("semantic_graph").label_data))
    spacy_perin.write([graph("Bats/XX/flit fly/YY", "^fly fly:ARG4:Bats")], tmp_path / "new.mrp")
    nlp = init_nlp(config())
    pipe, examples = nlp.get_pipe("semantic_graph"), read_examples(nlp, tmp_path / "new.mrp")
    pipe.initialize(lambda: examples, nlp=nlp, labels=labels)
    assert json.loads(json.dumps(pipe.label_data)) == labels
    assert pipe.labels == ("ARG1", "ARG2", "BV", "_and_c", "compound", "neg")
    assert 0 < nlp.update(examples)["semantic_graph"] < 100


def test_the_commands_write_and_draw_the_parsers_trees(parser, folder, tmp_path):
    text, trees, page = (tmp_path / name for name in ("in.txt", "out.amconll", "trees.html"))
    text.write_text("The owl hoots\n\nDr. Lee doesn't co-operate.\n")
    run = CliRunner().invoke
    assert run(app, ["parse", str(folder), str(text), "-o", str(trees)]).exit_code == 0
    assert [tree.id for tree in am.read_trees(trees)] == ["1", "2"]
    assert labelled_f(zip([GOLD[0], GOLD[-1]], spacy_perin.read(trees), strict=True)) == 1
    assert run(app, ["render", str(trees), "-o", str(page)]).exit_code == 0
    assert page.read_text(encoding="utf-8").count("APP_s") == 2
    refused = run(app, ["parse", str(folder), str(text), "-o", str(text)])
    assert "would replace the input" in str(refused.exception)
