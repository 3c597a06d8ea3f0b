import os
import string
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpus_dir():
    """The folder of real graphbanks named by SPACY_PERIN_DATA; tests skip without it."""
    folder = os.environ.get("SPACY_PERIN_DATA")
    if not folder:
        pytest.skip("set SPACY_PERIN_DATA to run the corpus tests")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def _device():
    """`SPACY_PERIN_GPU=0 pytest` runs the pipelines on that GPU."""
    if gpu := os.environ.get("SPACY_PERIN_GPU"):
        import spacy

        spacy.require_gpu(int(gpu))


@pytest.fixture(scope="session")
def gold_file():
    return ROOT / "tests" / "fixtures" / "eds.mrp"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a random three-layer BERT that spells words out, with 64 positions."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "and", "not", "##ed"]
    pieces += [*string.punctuation, *letters, *(f"##{letter}" for letter in letters)]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=48,
        max_position_embeddings=64,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_config(tiny_encoder, gold_file):
    """Loads a shipped config, shrunk and without dropout. Overrides go by their dotted names."""
    from spacy.util import load_config

    def load(name="eds-small", **overrides):
        network = {"feedforward_width": 64, "n_attention_heads": 2, "n_layers": 1, "width": 48}
        network |= {f"{head}_width": 24 for head in ("anchor", "edge", "edge_label")}
        dropouts = ("layer", "word", "decoder", "head", "property", "top")
        network |= {f"{part}_dropout": 0.0 for part in dropouts}
        settings = {f"components.semantic_graph.model.network.{k}": v for k, v in network.items()}
        settings |= {
            "paths.train": str(gold_file),
            "paths.dev": str(gold_file),
            "components.transformer.model.name": str(tiny_encoder),
            "components.transformer.model.transformer_config": {},
            "components.transformer.model.precision": "float32",
            "components.semantic_graph.precision": "float32",
            "training.max_epochs": 0,
            "training.max_steps": 150,
            "training.optimizer.learn_rate": 0.01,
            "training.optimizer.encoder_learn_rate": 0.001,
            "training.optimizer.warmup_steps": 10,
            "training.optimizer.encoder_delay": 0,
        }
        return load_config(ROOT / "configs" / f"{name}.cfg", overrides=settings | overrides)

    return load


@pytest.fixture(scope="session")
def read_examples(gold_file):
    from spacy.util import registry

    def read(nlp, path=gold_file):
        return list(registry.readers.get("spacy_perin.Corpus.v1")(path)(nlp))

    return read


@pytest.fixture(scope="session")
def overfit(read_examples):
    """Trains a config's pipeline on its whole training file at each step."""
    from spacy.training.initialize import init_nlp
    from spacy.util import registry

    def train(config):
        nlp = init_nlp(config)
        optimizer = registry.resolve(nlp.config.interpolate()["training"])["optimizer"]
        examples = read_examples(nlp, config["paths"]["train"])
        for _ in range(config["training"]["max_steps"]):
            nlp.update(examples, sgd=optimizer)
        return nlp

    return train


@pytest.fixture(scope="session")
def trained(overfit, tiny_config):
    """A pipeline with a shared transformer that has learned `gold_file`. Do not change it."""
    return overfit(tiny_config())
