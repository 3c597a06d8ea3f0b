"""Smatch from PENMAN text to a score, beside `smatch` and `smatchpp`, on one core.

    pip install smatch smatchpp mip
    python benchmarks/smatch_speed.py DATA

DATA holds `scoring/`, whose AMR sets are scored. Imports are not timed.
"""

import argparse
import io
import random
import time
from pathlib import Path

import smatch
from smatchpp import Smatchpp, graph_transforms, solvers
from smatchpp.formalism.generic.tools import GenericStandardizer

from spacy_perin.formats import read
from spacy_perin.metrics import pair_graphs, score

Pairs = list[tuple[str, str]]


class Standardizer(GenericStandardizer):
    """Also reads `:mod` as the inverse of `:domain` and drops repeated triples, as we do."""

    def _standardize(self, triples):
        triples = graph_transforms.domain2mod(graph_transforms.lower_all_labels(triples))
        return list(dict.fromkeys(super()._standardize(triples)))


def penman_pairs(stem: Path) -> Pairs:
    """Each pair on two lines. The peers take only connected graphs, so others are left out."""
    pairs = []
    for pair in pair_graphs(read(f"{stem}.gold.mrp.gz"), read(f"{stem}.system.mrp.gz")):
        texts = [graph.to_penman() for graph in pair if graph and graph.tops]
        if len(texts) == 2 and not any("\n\n" in text for text in texts):
            lines = [[it.strip() for it in text.splitlines() if it[0] != "#"] for text in texts]
            pairs.append((" ".join(lines[0]), " ".join(lines[1])))
    return pairs


def ours(pairs: Pairs) -> int:
    gold, system = (read(io.StringIO("\n".join(it)), "penman") for it in zip(*pairs, strict=True))
    result = score(gold, system, "smatch")
    assert not result["inexact"]
    return result["all"]["c"]


def original(pairs: Pairs) -> int:
    shared = 0
    for gold, system in pairs:
        smatch.match_triple_dict.clear()
        shared += smatch.get_amr_match(system, gold)[0]
    return shared


def plus_plus(solver: str):
    measure = Smatchpp(
        alignmentsolver=solvers.get_solver(solver), graph_standardizer=Standardizer()
    )

    def run(pairs: Pairs) -> int:
        return sum(int(measure.process_pair(*pair)[0]["main"][0]) for pair in pairs)

    return run


def compare(data: Path) -> None:
    scorers = {
        "spacy_perin, exact": ours,
        "smatch, hill climbing": original,
        "smatchpp, hill climbing": plus_plus("hillclimber"),
        "smatchpp, exact": plus_plus("ilp"),
    }
    print("| set | pairs | scorer | shared triples | CPU seconds | relative |")
    print("|---|--:|---|--:|--:|--:|")
    for name in ("amr-coli", "amr-perturbed"):
        pairs = penman_pairs(data / "scoring" / name)
        yardstick = None
        for label, scorer in scorers.items():
            scorer(pairs[:5])
            random.seed(0)
            start = time.process_time()
            shared = scorer(pairs)
            seconds = time.process_time() - start
            yardstick = yardstick or seconds
            cells = name, len(pairs), label, shared, f"{seconds:.2f}", f"{seconds / yardstick:.1f}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    compare(parser.parse_args().data)
