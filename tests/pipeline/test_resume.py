import json
import os

import pytest
import spacy
import torch
from spacy.cli.train import train

from spacy_perin import PipelineError
from spacy_perin.pipeline.resume import resume

GPU = int(os.environ.get("SPACY_PERIN_GPU", -1))
NETWORK = "components.semantic_graph.model.network"
stop_at = []


@spacy.registry.callbacks("test.stopper.v1")
def make_stopper():
    def before_update(nlp, info):
        if info["step"] in stop_at:
            stop_at.clear()
            raise KeyboardInterrupt

    return before_update


@pytest.fixture
def config_path(tiny_config, tmp_path):
    config = tiny_config(
        "eds",
        **{
            f"{NETWORK}.character_width": 8,
            f"{NETWORK}.n_mixtures": 2,
            f"{NETWORK}.head_dropout": 0.2,
            "training.optimizer.encoder_delay": 2,
            "training.batcher.size": 2,
            "training.max_steps": 12,
            "training.eval_frequency": 4,
            "training.before_update": {"@callbacks": "test.stopper.v1"},
        },
    )
    config.to_disk(tmp_path / "config.cfg")
    return tmp_path / "config.cfg"


def weights(folder):
    shims = [pipe.model.shims[0] for _, pipe in spacy.load(folder).pipeline]
    return torch.cat([p.flatten() for shim in shims for p in shim.module.parameters()])


def test_a_resumed_run_ends_like_an_unbroken_one(config_path, tmp_path):
    train(config_path, tmp_path / "whole", use_gpu=GPU)
    stop_at.append(7)
    with pytest.raises(KeyboardInterrupt):
        train(config_path, tmp_path / "broken", use_gpu=GPU)
    (tmp_path / "broken" / "model-last" / "transformer" / "model").write_bytes(b"cut sh")
    resume(tmp_path / "broken", gpu_id=GPU)
    for model in ("model-last", "model-best"):
        whole, resumed = (weights(tmp_path / run / model) for run in ("whole", "broken"))
        assert (whole - resumed).norm() <= (1e-3 if GPU >= 0 else 0) * whole.norm()
    assert [path.name for path in (tmp_path / "broken").glob("*checkpoint*")] == ["checkpoint-12"]


def test_an_earlier_best_model_is_kept(config_path, tmp_path):
    train(config_path, tmp_path, use_gpu=GPU, overrides={"training.max_steps": 4})
    path = tmp_path / "checkpoint-4" / "progress.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"checkpoints": [[2.0, 4]]}))
    best = weights(tmp_path / "model-best")
    resume(tmp_path, gpu_id=GPU, overrides={"training.max_steps": 8})
    assert torch.equal(weights(tmp_path / "model-best"), best)
    assert not torch.equal(weights(tmp_path / "model-last"), best)


def test_a_folder_without_a_checkpoint_is_refused(tmp_path):
    with pytest.raises(PipelineError, match="has no checkpoint"):
        resume(tmp_path)
