"""The MRP F1 of gold graphs after preprocessing, rule encoding, targets and decoding.

Usage: python benchmarks/round_trip.py FRAMEWORK LANGUAGE FERTILITY FILE
"""

import sys
import time

import spacy_perin
from spacy_perin.coding import Resources, align, learn_inventory
from spacy_perin.coding.round_trip import round_trip
from spacy_perin.frameworks import get_framework
from spacy_perin.metrics import COMPONENTS, score_pairs
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Lemmatizer


def main(name: str, language: str, fertility: str, path: str) -> None:
    framework, graphs = get_framework(name), list(spacy_perin.read(path))
    start = time.process_time()
    aligned = [align(graph, framework, property_nodes=True) for graph in graphs]
    inventory = learn_inventory(
        aligned, framework, RuleSettings(), Resources(Lemmatizer([language]))
    )
    seconds = time.process_time() - start
    result = score_pairs(
        (graph, round_trip(graph, ready, inventory, framework, int(fertility)))
        for graph, ready in zip(graphs, aligned, strict=True)
    )
    lost = {c: n for c in COMPONENTS if (n := result[c]["g"] - result[c]["c"])}
    print(
        f"{path}: F1 {100 * result['all']['f']:.2f}; tuples lost {lost}; "
        f"{len(inventory.labels.rules)} rules in {seconds:.0f} s"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
