"""Train the small network briefly on a graphbank, and print its dev score and CPU time.

Usage: python benchmarks/frameworks.py FRAMEWORK LANGUAGE FOLDER STEPS [OUTPUT]

FOLDER has train.mrp.gz and dev.mrp.gz. The score is that of the last step, from raw text.
"""

import sys
import time
from itertools import islice
from pathlib import Path

from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import load_config, registry

import spacy_perin
from spacy_perin.metrics import COMPONENTS, score_pairs
from spacy_perin.pipeline.streams import Parser

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main(framework: str, language: str, folder: str, steps: str, output: str | None = None) -> None:
    overrides = {
        "nlp.lang": language,
        "paths.train": f"{folder}/train.mrp.gz",
        "components.semantic_graph.framework": framework,
        "training.batcher.size": 300,
        "training.max_steps": int(steps),
        "training.optimizer.warmup_steps": int(steps) // 10,
    }
    if language != "en":
        overrides["components.transformer.model.name"] = MULTILINGUAL
    start = time.process_time()
    nlp = init_nlp(load_config(Path(__file__).parents[1] / "configs/eds-small.cfg", overrides))
    config = nlp.config.interpolate()
    training, corpus = (registry.resolve(config[part]) for part in ("training", "corpora"))
    batches = create_train_batches(nlp, corpus["train"], training["batcher"], 0)
    for _, batch in islice(batches, int(steps)):
        nlp.update(batch, sgd=training["optimizer"])
    minutes = (time.process_time() - start) / 60
    if output:
        nlp.to_disk(output)
    result = score_pairs(Parser(nlp).graphs(spacy_perin.read(f"{folder}/dev.mrp.gz")), exact=False)
    parts = [name for name in (*COMPONENTS, "all") if result[name]["g"]]
    scores = ", ".join(f"{name} {100 * result[name]['f']:.1f}" for name in parts)
    print(f"{folder}: {steps} steps in {minutes:.1f} CPU minutes; {scores}")


if __name__ == "__main__":
    main(*sys.argv[1:])
