"""A model's MRP F1 from raw text, and how well its scores tell right from wrong.

Usage: python benchmarks/accuracy.py MODEL GRAPH_FILE...
"""

import sys

import spacy_perin
from spacy_perin.coding.calibration import calibration_error, outcomes
from spacy_perin.metrics import COMPONENTS, score_pairs
from spacy_perin.pipeline.streams import Parser, load_pipeline


def main(model: str, *paths: str) -> None:
    parser = Parser(load_pipeline(model))
    for path in paths:
        pairs = list(parser.graphs(spacy_perin.read(path)))
        result = score_pairs(pairs)
        parts = [name for name in (*COMPONENTS, "all") if result[name]["g"]]
        print(f"{path}: {result['n']} graphs, {result['inexact']} inexact")
        print("  F1:", ", ".join(f"{name} {100 * result[name]['f']:.2f}" for name in parts))
        nodes, edges = map(calibration_error, outcomes(pairs))
        surest = sorted(pairs, key=lambda pair: -(pair[1].score or 0))[: len(pairs) // 2]
        print(f"  calibration error: nodes {nodes:.4f}, edges {edges:.4f}")
        print(f"  F1 of the more confident half: {100 * score_pairs(surest)['all']['f']:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
