"""The parsing experiment of Donatelli et al. 2020: does a small graphbank gain from two others?

    python benchmarks/am_multitask.py DM PAS PSD --target-size 100 --test DM PAS PSD

Each bank in turn is the target, and has only `--target-size` training sentences. The other two
have those and `--other-size` more. The target is learned alone, with the others, and with the
others on normalised trees. It gets the same share of `training.max_steps` each time, and the last
weights are scored. A seed chooses the sentences and the first weights. Further arguments override
the config, as in `spacy train`.
"""

import argparse
import io
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from spacy.cli._util import parse_config_overrides, setup_gpu
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_perin import Graph, am, metrics, read
from spacy_perin.pipeline.streams import Parser

BANKS = am.Triple._fields
CONDITIONS = ("single task", "multi-task", "multi-task, normalised")
CONFIG = Path(__file__).parent.parent / "configs" / "am-multitask.cfg"


def run(
    trees: dict[str, list[am.Tree]], target: str, test: list[Graph], seed: int, options
) -> float:
    """Train on these banks' trees. Returns the target's labelled F in per cent."""
    config = load_config(options.config, overrides=options.overrides)
    weights = config["corpora"]["train"]["weights"]
    kept = {bank: weights[bank] for bank in trees}
    share, schedule = sum(kept.values()) / sum(weights.values()), config["training"]["optimizer"]
    schedule |= {name: round(schedule[name] * share) for name in ("warmup_steps", "encoder_delay")}
    steps = round(config["training"]["max_steps"] * share)
    config["system"]["seed"] = seed
    config["training"] |= {"max_steps": steps, "eval_frequency": steps + 1, "patience": 0}
    config["nlp"]["pipeline"] = ["transformer", *trees]
    with tempfile.TemporaryDirectory() as folder:
        corpora = {}
        for bank, own in trees.items():
            am.write_trees(own, path := f"{folder}/{bank}.amconll")
            corpora[bank] = {"@readers": "spacy_perin.Corpus.v1", "path": path}
        config["corpora"]["train"] |= {"corpora": corpora, "weights": kept}
        config["corpora"]["dev"] = corpora[target] | {"limit": 1}  # spaCy evaluates at step 0
        nlp = init_nlp(config, use_gpu=options.gpu_id)
        loop.train(nlp, use_gpu=options.gpu_id, stdout=io.StringIO(), stderr=io.StringIO())
    nlp.select_pipes(enable=["transformer", target])
    return 100 * metrics.score_pairs(Parser(nlp).graphs(test), "sdp")["all"]["f"]


def split(options) -> tuple[list[am.Triple], dict[str, list[Graph]]]:
    """The training sentences that have all three trees, and each bank's test graphs."""
    sentences = [s for s in am.parallel_sentences(*map(read, options.train)) if s.trees]
    if options.test:
        test = [list(read(path)) for path in options.test]
    else:
        sentences, held_out = sentences[: -options.test_size], sentences[-options.test_size :]
        test = [[sentence.graphs[i] for sentence in held_out] for i in range(len(BANKS))]
    needed = options.target_size + (options.other_size or 0)
    if len(sentences) < needed:
        sys.exit(f"{len(sentences)} sentences are left for training, not {needed}; ask for fewer")
    return [sentence.trees for sentence in sentences], dict(zip(BANKS, test, strict=True))


def experiment(options) -> dict[str, dict[str, list[float]]]:
    plain, test = split(options)
    normalized = [am.normalize(*trees) for trees in plain]
    scores = {target: {condition: [] for condition in CONDITIONS} for target in options.targets}
    for seed in range(options.seeds):
        order = random.Random(seed).sample(range(len(plain)), len(plain))
        few = order[: options.target_size]
        many = few + order[options.target_size :][: options.other_size]
        for target in options.targets:
            designs = [([target], plain), (BANKS, plain), (BANKS, normalized)]
            for condition, (banks, triples) in zip(CONDITIONS, designs, strict=True):
                trees = {
                    bank: [getattr(triples[i], bank) for i in (few if bank == target else many)]
                    for bank in banks
                }
                score = run(trees, target, test[target], seed, options)
                scores[target][condition].append(score)
                print(f"seed {seed}, {target}, {condition}: {score:.1f}", file=sys.stderr)
    return scores


def table(scores: dict[str, dict[str, list[float]]]) -> str:
    """Means and standard deviations over the seeds. A gain compares runs with the same seed."""

    def summary(values: list[float], sign: str = "") -> str:
        spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
        return f"{statistics.mean(values):{sign}.1f}{spread}"

    rows = [["", *(target.upper() for target in scores)], ["---", *["--:"] * len(scores)]]
    rows += [[name, *(summary(own[name]) for own in scores.values())] for name in CONDITIONS]
    for i, name in enumerate(["gain from multi-task", "gain from normalising"]):
        pairs = (zip(s[CONDITIONS[i]], s[CONDITIONS[i + 1]], strict=True) for s in scores.values())
        rows.append([name, *(summary([b - a for a, b in own], "+") for own in pairs)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("train", nargs=3, help="parallel DM, PAS and PSD graphs")
    parser.add_argument("--test", nargs=3, help="by default the last --test-size sentences")
    parser.add_argument("--test-size", type=positive, default=26)
    parser.add_argument("--target-size", type=positive, default=100)
    parser.add_argument("--other-size", type=positive, help="by default all that are left")
    parser.add_argument("--targets", nargs="+", choices=BANKS, default=BANKS)
    parser.add_argument("--seeds", type=positive, default=3)
    parser.add_argument("--config", type=Path, default=CONFIG)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--output", type=Path, help="a JSON file for the score of every run")
    options, others = parser.parse_known_args()
    options.overrides = parse_config_overrides(others)
    setup_gpu(options.gpu_id, silent=True)
    scores = experiment(options)
    print(f"{table(scores)}\n\n{time.process_time() / 60:.1f} CPU minutes")
    if options.output:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        options.output.write_text(json.dumps(scores, indent=2))


if __name__ == "__main__":
    main()
