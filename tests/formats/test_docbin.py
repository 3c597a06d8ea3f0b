import io
import json
import shutil

import pytest
import spacy
from spacy.cli import debug_data, evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_perin import FormatError, Graph, GraphError, Node, read, write
from spacy_perin.formats import losses, scan


@pytest.fixture
def gold(gold_file):
    return list(read(gold_file))


@pytest.mark.parametrize("name", ["gold.spacy", "gold.spacy.gz"])
def test_graphs_come_back_as_they_were(gold, tmp_path, name):
    gold.append(Graph("spaced", " Rain ", "amr", 2, [Node(7, "rain-01")], tops=[7]))
    gold.append(Graph("blank", ""))
    assert not write(gold, tmp_path / name)
    assert list(read(tmp_path / name)) == list(read(tmp_path, "docbin")) == gold
    write([], tmp_path / name)
    assert list(read(tmp_path / name)) == []


@pytest.mark.parametrize(
    ("language", "words"),
    [("eng", ["do", "n't"]), ("zho", [*"don't"]), ("no.such", ["don't"]), ("qqq", ["don't"])],
)
def test_a_doc_is_one_sentence_in_the_tokens_of_its_language(language, words):
    write([Graph("1", "don't", extra={"language": language})], file := io.BytesIO(), "docbin")
    [doc] = DocBin().from_bytes(file.getvalue()).get_docs(spacy.blank("en").vocab)
    assert [[token.text for token in sentence] for sentence in doc.sents] == [words]


def test_a_users_own_docs(tmp_path):
    nlp = spacy.blank("en")
    doc = nlp("Rain. Snow.")
    for start, framework in [(0, "eds"), (2, "eds"), (0, "amr")]:
        doc[start : start + 2]._.graph = Graph(framework=framework, nodes=[Node(anchors=[(0, 4)])])
    DocBin(store_user_data=True, docs=[doc, nlp("Hail.")]).to_disk(tmp_path / "own.spacy")
    with losses() as lost:
        first, second = (entry.content for entry in scan(tmp_path / "own.spacy"))
    assert [node.anchors for node in first.nodes] == [[(0, 4)], [(6, 10)]]
    assert lost == {"further graphs of a Doc": 1}
    assert "own.spacy:2: the Doc has no graph" in str(second)


def test_mistakes(gold, gold_file, tmp_path):
    with pytest.raises(FormatError, match="no DocBin"):
        list(read(gold_file, "docbin"))
    with pytest.raises(FormatError, match="binary mode"):
        write(gold, io.StringIO(), "docbin")
    for text, cause in [(None, "no `input`"), ("\ud800", "lone surrogate")]:
        with pytest.raises(GraphError, match=cause):
            write([*gold, Graph("1", text)], tmp_path / "out.spacy")
    assert not list(tmp_path.iterdir())


def test_spacys_own_commands_take_it(gold, tiny_config, tmp_path, capsys):
    write(gold, tmp_path / "train.spacy")
    shutil.copy(tmp_path / "train.spacy", tmp_path / "dev.spacy")
    config = tiny_config(**{"training.eval_frequency": 75})
    for split in ("train", "dev"):
        reader = {"@readers": "spacy.Corpus.v1", "gold_preproc": False}
        config["corpora"][split] = reader | {"path": str(tmp_path / f"{split}.spacy")}
    config.to_disk(tmp_path / "config.cfg")
    write(gold * 20, many := tmp_path / "many.spacy")  # It wants 100 examples.
    debug_data(
        tmp_path / "config.cfg", config_overrides={"corpora.train.path": str(many)}, silent=False
    )
    assert f"{20 * len(gold)} training docs" in capsys.readouterr().out
    train(tmp_path / "config.cfg", tmp_path / "run")
    evaluate(str(tmp_path / "run" / "model-last"), tmp_path / "dev.spacy", tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["mrp_f"] > 0.9
