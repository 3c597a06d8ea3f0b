"""The AM parser beside PERIN on DM, with the same encoder and the same CPU time on one thread.

    python benchmarks/am_parser.py train am TRAIN training/am --minutes 12
    python benchmarks/am_parser.py train perin TRAIN training/perin --minutes 12
    python benchmarks/am_parser.py compare TEST training/perin training/am

The minutes include reading the graphs, finding the rules and decomposing. The last weights are
kept. Times for parsing are the least of three rounds, in which the pipelines take turns.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import spacy
import torch
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import load_config, registry, resolve_dot_names

import spacy_perin
from spacy_perin.pipeline.streams import Parser

FOLDER = Path(__file__).parent.parent / "configs"
CONFIGS = {"am": FOLDER / "am.cfg", "perin": FOLDER / "eds-small.cfg"}


def train(parser: str, graphs: str, output: str, minutes: float) -> None:
    end = time.process_time() + 60 * minutes
    overrides = {"paths.train": graphs, "components.semantic_graph.framework": "dm"}
    nlp = init_nlp(load_config(CONFIGS[parser], overrides=overrides))
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"])
    (corpus,) = resolve_dot_names(config, [settings["train_corpus"]])
    examples, optimizer = list(corpus(nlp)), settings["optimizer"]
    batches = create_train_batches(nlp, lambda _: examples, settings["batcher"], 0)
    start, seen = time.process_time(), 0
    for step, (_, batch) in enumerate(batches, 1):
        nlp.update(batch, sgd=optimizer)
        seen += len(batch)
        if (now := time.process_time()) >= end:
            break
        # The learning rates reach zero when the time is up.
        steps = round(step * (end - start) / (now - start))
        for group in optimizer.groups.values():
            group.schedule = replace(group.schedule, total_steps=steps)
    nlp.to_disk(output)
    epochs, setup = seen / len(examples), 60 * minutes - (end - start)
    print(f"{parser}: {setup:.0f} s to prepare, then {step} steps, {epochs:.1f} epochs")


def compare(graphs: str, models: list[str], rounds: int) -> None:
    gold = list(spacy_perin.read(graphs))
    parsers = {model: Parser(spacy.load(model)) for model in models}
    seconds, pairs = dict.fromkeys(models, float("inf")), {}
    for _ in range(rounds):
        for model, parser in parsers.items():
            start = time.process_time()
            pairs[model] = list(parser.graphs(gold))
            seconds[model] = min(seconds[model], time.process_time() - start)
    for model in models:
        sdp = spacy_perin.metrics.score_pairs(pairs[model], "sdp", bootstrap=1000)
        mrp = spacy_perin.metrics.score_pairs(pairs[model], exact=False)
        interval = " to ".join(f"{100 * sdp['interval'][end]:.1f}" for end in ("low", "high"))
        print(
            f"{model}: labelled F {100 * sdp['all']['f']:.1f} ({interval}), "
            f"MRP F {100 * mrp['all']['f']:.1f}, {len(gold) / seconds[model]:.0f} sentences/s, "
            f"{seconds[models[0]] / seconds[model]:.2f} of the first one's speed"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training, comparing = commands.add_parser("train"), commands.add_parser("compare")
    training.add_argument("parser", choices=CONFIGS)
    training.add_argument("graphs")
    training.add_argument("output")
    training.add_argument("--minutes", type=float, default=12)
    training.set_defaults(run=train)
    comparing.add_argument("graphs")
    comparing.add_argument("models", nargs="+")
    comparing.add_argument("--rounds", type=int, default=3)
    comparing.set_defaults(run=compare)
    arguments = vars(parser.parse_args())
    torch.set_num_threads(1)
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
