"""The AM workflows on the parallel sample, with a tiny random encoder."""

import json
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_perin import read

BANKS = ("dm", "pas", "psd")


@pytest.fixture
def quick(project, corpus_dir, tiny_encoder):
    """Lays the sample out as the SDP release, and gives variables for two steps of training."""
    folder = project / "assets" / "sources" / "sdp"
    folder.mkdir(parents=True)
    for bank in BANKS:
        sentences = (corpus_dir / "sdp" / "parallel" / f"{bank}.sdp").read_text().split("\n\n")
        (folder / f"en.{bank}.sdp").write_text("\n\n".join(sentences[:12]))
        (folder / f"en.id.{bank}.sdp").write_text("\n\n".join(sentences[12:14]))
    overrides = f"components.transformer.model.name={tiny_encoder} training.max_steps=2"
    overrides += " components.transformer.model.transformer_config={} training.eval_frequency=2"
    overrides += " components.transformer.model.max_token_pieces=1"
    return {"overrides": overrides, "build": "none"}


def test_three_published_banks_become_one_package(run, quick):
    run("am", trees="plain", **quick)
    for bank in BANKS:
        scores = json.loads(Path("metrics", f"am.{bank}.json").read_text())
        edges = sum(len(graph.edges) for graph in read(f"assets/{bank}/test.mrp.gz"))
        assert (scores["n"], scores["missing"], scores["edges"]["g"]) == (2, 0, edges)
    nlp = spacy.load("packages/en_perin_am-0.1.0/en_perin_am/en_perin_am-0.1.0")
    assert tuple(nlp("Kim sleeps")._.derivations) == BANKS
    assert Path(nlp.config["paths"]["trees"]).name == "plain"
    shutil.rmtree("assets/am/normalized")
    with pytest.raises(SystemExit, match="lacks trees; run `am-trees`"):
        run("am-model", **quick)


def test_the_target_size_reaches_the_experiment(run, quick, capfd):
    with pytest.raises(SystemExit):
        run("am-experiment", target_size=500, **quick)
    assert "left for training, not 500" in capfd.readouterr().err
