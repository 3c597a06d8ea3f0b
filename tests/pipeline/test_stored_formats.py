"""What format version 1 wrote still opens whole. The archive is never rebuilt."""

import json
import tarfile
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_perin
from spacy_perin.pipeline.resume import resume

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "version-1.tar.xz"
PARSERS = ["perin", "am"]


@pytest.fixture(autouse=True)
def _unpacked(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def f_score(folder, gold_file):
    gold, nlp = list(spacy_perin.read(gold_file)), spacy.load(folder)
    pairs = [(graph, nlp(graph.input)._.graph) for graph in gold]
    return spacy_perin.metrics.score_pairs(pairs)["all"]["f"]


@pytest.mark.parametrize("parser", PARSERS)
def test_a_pipeline_still_knows_its_training_graphs(parser):
    assert f_score(f"{parser}/checkpoint-400/model-last", f"{parser}.mrp") == 1


@pytest.mark.parametrize("parser", PARSERS)
def test_a_checkpoint_resumes(parser):
    resume(Path(parser), overrides={"training.max_steps": 402, "training.eval_frequency": 2})
    assert f_score(f"{parser}/checkpoint-402/model-last", f"{parser}.mrp") == 1


def test_docs_keep_their_graphs_scores_and_trees():
    docs = list(DocBin().from_disk("docs.spacy").get_docs(spacy.blank("en").vocab))
    written = [json.loads(line) for line in Path("docs.mrp").read_text().splitlines()]
    assert [doc._.graph.to_mrp(scores=True) for doc in docs] == written
    assert len(docs[1]._.derivations["dm"]) == len(list(docs[1].sents)) == 2
