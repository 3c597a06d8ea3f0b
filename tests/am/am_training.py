"""Tiny AM parsers from the shipped configs."""

import io
from pathlib import Path

from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_perin.metrics import score_pairs

ROOT = Path(__file__).parent.parent.parent
NETWORK = {"width": 48, "n_layers": 1, "n_attention_heads": 2, "feedforward_width": 64}
NETWORK |= {"arc_width": 24, "operation_width": 24, "head_dropout": 0.0}


def small_settings(encoder, parsers):
    settings = {
        "components.transformer.model.name": str(encoder),
        "components.transformer.model.transformer_config": {},
        "components.transformer.model.precision": "float32",
        "training.optimizer.learn_rate": 0.01,
        "training.optimizer.encoder_learn_rate": 0.001,
        "training.optimizer.warmup_steps": 10,
    }
    for name in parsers:
        settings[f"components.{name}.precision"] = "float32"
        settings |= {f"components.{name}.model.network.{k}": v for k, v in NETWORK.items()}
    return settings


def small_config(name, encoder, overrides):
    path = ROOT / "configs" / f"{name}.cfg"
    parsers = load_config(path)["nlp"]["pipeline"][1:]
    return load_config(path, overrides=small_settings(encoder, parsers) | overrides)


def train(config):
    """With the loop of `spacy train`."""
    return loop.train(init_nlp(config), stdout=io.StringIO(), stderr=io.StringIO())[0]


def labelled_f(pairs):
    return score_pairs(pairs, "sdp")["all"]["f"]
