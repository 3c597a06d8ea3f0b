import os
import socket
import subprocess
import sys

import pytest
import spacy
import torch
from spacy.cli.train import train

from spacy_perin import PipelineError

NETWORK = "components.semantic_graph.model.network"


def torchrun(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2]
    launcher += ["--master-addr", "127.0.0.1", "--master-port", port]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    return subprocess.run(
        list(map(str, [*launcher, "-m", *arguments])),
        env=os.environ | loopback,
        capture_output=True,
        text=True,
        timeout=600,
    )


@pytest.fixture
def config_path(tiny_config, tmp_path):
    """Adam with so large an epsilon follows the gradient's size, and so shows a wrong average."""
    settings = {
        f"{NETWORK}.character_width": 8,
        f"{NETWORK}.n_mixtures": 2,
        "components.semantic_graph.model.loss.gradnorm_interval": 2,
        "training.optimizer.eps": 1.0,
        "training.optimizer.clipping": "none",
        "training.optimizer.warmup_steps": 1,
        "training.optimizer.learn_rate": 0.1,
        "training.optimizer.encoder_learn_rate": 0.1,
        "training.optimizer.gradnorm_learn_rate": 0.01,
        "corpora.train.limit": 4,
        "training.batcher.size": 3,  # the second batch of an epoch leaves one process idle
        "training.max_steps": 4,
        "training.eval_frequency": 2,
    }
    tiny_config("eds", **settings).to_disk(tmp_path / "config.cfg")
    return tmp_path / "config.cfg"


def weights(folder):
    encoder, parser = (pipe.model.shims[0].module for _, pipe in spacy.load(folder).pipeline)
    parts = (encoder, parser, parser.gradnorm)
    return [torch.cat([p.flatten() for p in part.parameters()]) for part in parts]


def test_two_processes_train_and_resume_like_one(config_path, tmp_path):
    train(config_path, tmp_path / "start", overrides={"training.max_steps": 1})
    train(config_path, tmp_path / "one")
    two = tmp_path / "two"
    first = torchrun("spacy_perin", "train", config_path, "-o", two, "--training.max_steps", 2)
    assert first.returncode == 0, first.stderr
    assert first.stdout.count("Pipeline:") == 1
    second = torchrun("spacy_perin", "resume", two, "--max-steps", 4)
    assert second.returncode == 0, second.stderr
    runs = (weights(tmp_path / run / "model-last") for run in ("start", "one", "two"))
    for start, alone, together in zip(*runs, strict=True):
        assert (together - alone).norm() < 1e-3 * (alone - start).norm()


def test_plain_spacy_train_under_torchrun_is_refused(config_path, monkeypatch):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "test")
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(PipelineError, match="-m spacy_perin train"):
        train(config_path)
