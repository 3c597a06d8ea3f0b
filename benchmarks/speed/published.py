"""`configs/eds.cfg` at its published sizes, with the rules of all of `eds/train`, untrained.

Inference is on the first 128 sentences of `wsj-dev`. An untrained network accepts no node, so the
null class's bias is lowered until it accepts as many as the gold graphs have. Training is on the
first 64 of `wsj-train`, as two full steps of 32, the encoder's and the optimizer's included.
"""

import json
import sys
import tempfile
from argparse import Namespace
from itertools import islice
from pathlib import Path

from benchmarks.speed.timing import Job, inputs, least, python, report

CONFIG = Path(__file__).parents[2] / "configs/eds.cfg"


def run(options: Namespace) -> None:
    from benchmarks.speed.yardsticks import Yardsticks

    eds = options.data / "eds"
    nlp = pipeline(eds / "train.mrp.gz", {})
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder, "labels.json")
        labels.write_text(json.dumps(nlp.get_pipe("semantic_graph").label_data))
        memory = python("-m", __name__, labels, eds / "wsj-train.mrp.gz").gigabytes
    print(f"  peak memory of a process that takes six training steps: {memory:.2f} GB", flush=True)

    yardsticks, texts = Yardsticks(), inputs(eds / "wsj-dev.mrp.gz", 128)
    n_nodes = accept_as_many_as_gold(nlp, eds / "wsj-dev.mrp.gz", len(texts))
    parse = {"inference": lambda: [doc._.graph.to_mrp() for doc in nlp.pipe(texts)]}
    seconds = least({"B": yardsticks.forward(texts, 16)} | parse, rounds=2)
    report("B", seconds["B"])
    ratio = seconds["inference"] / seconds["B"]
    report("inference", seconds["inference"], f"{ratio:.2f} B, {n_nodes} nodes")

    path = eds / "wsj-train.mrp.gz"
    jobs = {"T": yardsticks.backward(inputs(path, 64))}
    jobs |= {
        "training, norms measured": steps(nlp, path, 1),
        "norms reused": steps(nlp, path, 10**6),
    }
    seconds = least(jobs, rounds=2)
    share = 1 / nlp.config["components"]["semantic_graph"]["model"]["loss"]["gradnorm_interval"]
    mean = share * seconds["training, norms measured"] + (1 - share) * seconds["norms reused"]
    for name, time in (seconds | {"their mean at the config's interval": mean}).items():
        report(name, time, f"{time / seconds['T']:.2f} T")


def pipeline(path: Path, overrides: dict):
    from spacy.training.initialize import init_nlp
    from spacy.util import load_config

    paths = {"paths.train": str(path), "paths.dev": str(path)}
    return init_nlp(
        load_config(CONFIG, paths | {"training.optimizer.encoder_delay": 0} | overrides)
    )


def accept_as_many_as_gold(nlp, path: Path, count: int) -> int:
    import torch

    import spacy_perin

    pipe = nlp.get_pipe("semantic_graph")
    network, encoder = pipe.parser.module.eval(), nlp.get_pipe("transformer").model.shims[0].module
    lessons = [pipe.parser.lesson(g, pipe.framework) for g in islice(spacy_perin.read(path), count)]
    sentences = [lesson.tokens for lesson in lessons]
    wanted = sum(len(lesson.target) for lesson in lessons)
    with torch.no_grad():
        queries = network(sentences, encoder(sentences, 1024))
        labels = queries.labels
        margins = labels[:, 0] - labels[:, 1:].amax(1)
        network.label.output.bias[0] -= margins.kthvalue(wanted).values
        labels = network.label(queries.vectors)
    return int((labels.argmax(1) > 0).sum())


def steps(nlp, path: Path, interval: int) -> Job:
    from dataclasses import replace

    from spacy.util import registry

    examples = list(registry.readers.get("spacy_perin.Corpus.v1")(path, 64)(nlp))
    parser = nlp.get_pipe("semantic_graph").parser
    optimizer = nlp.resume_training(sgd=parser.optimizer)
    parser.optimizer = optimizer

    def job() -> None:
        parser.loss = replace(parser.loss, gradnorm_interval=interval)
        for batch in (examples[:32], examples[32:]):
            nlp.update(batch, sgd=optimizer)

    return job


if __name__ == "__main__":
    labels = {"@readers": "spacy.read_labels.v1", "path": sys.argv[1]}
    settings = {
        "corpora.train.limit": 64,
        "initialize.components.semantic_graph": {"labels": labels},
    }
    data = Path(sys.argv[2])
    least({"steps": steps(pipeline(data, settings), data, 8)})
