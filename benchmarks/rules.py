"""The time and memory that the smallest rule set of a training file takes, reading included.

Usage: python benchmarks/rules.py GRAPH_FILE
"""

import resource
import sys
import time
from collections import Counter

import spacy_perin
from spacy_perin.coding import Resources, align, learn_inventory
from spacy_perin.frameworks import get_framework
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Lemmatizer


def main(path: str) -> None:
    framework = get_framework("eds")
    for property_nodes in (False, True):
        start = time.process_time()
        graphs = [
            align(g, framework, property_nodes=property_nodes) for g in spacy_perin.read(path)
        ]
        inventory = learn_inventory(
            graphs, framework, RuleSettings(), Resources(Lemmatizer(["en"]))
        )
        seconds = time.process_time() - start
        labels = {node.label for graph in graphs for node in graph.nodes}
        kinds = Counter(rule.kind for rule in inventory.labels.rules)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"properties as {'nodes' if property_nodes else 'heads'}: {len(labels)} labels, "
            f"{kinds.total()} rules {dict(kinds)}, {seconds:.0f} s, peak {megabytes:.0f} MB"
        )
        del graphs


if __name__ == "__main__":
    main(sys.argv[1])
