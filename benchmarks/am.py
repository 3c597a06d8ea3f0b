"""Measure decomposition, normalisation and decoding of AM dependency trees on one core.

    python benchmarks/am.py DATA

DATA holds `sdp/parallel/{dm,pas,psd}.sdp` and `sdp/dm-erg/{train,dev,test}.sdp.gz`.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from spacy_perin import Graph, am, read

BANKS = ("dm", "pas", "psd")


def decomposition(name: str, graphs: list[Graph]) -> list[am.Tree]:
    report = am.Report()
    start = time.process_time()
    trees = list(am.decompose_all(graphs, report=report))
    speed = len(graphs) / (time.process_time() - start)
    print(f"{name}: {report}\n  {len(trees) / len(graphs):.1%}, {speed:.0f} sentences a second")
    return trees


def normalization(corpora: list[list[Graph]]) -> list[am.Tree]:
    triples = [trees for _, trees in am.parallel_sentences(*corpora) if trees]
    start = time.process_time()
    normalized = [tree for trees in triples for tree in am.normalize(*trees)]
    speed = len(triples) / (time.process_time() - start)
    plain = (tree for trees in triples for tree in trees)
    kept = sum(am.evaluate(a) == am.evaluate(b) for a, b in zip(plain, normalized, strict=True))
    print(f"\n{am.format_comparison(am.compare(*corpora))}")
    print(f"{kept} of {len(normalized)} trees keep their graph, {speed:.0f} sentences a second\n")
    return normalized


def decoding(name: str, trees: list[am.Tree], vocabulary: am.Vocabulary, signal: float) -> None:
    """Scores are standard normal noise, with `signal` added to the gold classes."""
    rng = np.random.default_rng(0)
    decoder = am.Decoder(vocabulary)
    widths = [len(vocabulary.operations), len(vocabulary.constants), len(vocabulary.labels)]
    seconds, exact, detached = 0.0, 0, 0
    for tree in trees:
        size = len(tree.tokens)
        heads, *scores = (
            rng.normal(size=(size, width)) + signal * (np.arange(width) == gold[:, None])
            for width, gold in zip([size + 1, *widths], vocabulary.encode(tree), strict=True)
        )
        start = time.process_time()
        found = decoder.decode(tree, decoder.choose_heads(heads), *scores)
        graph = am.evaluate(found.tree)
        seconds += time.process_time() - start
        graph.validate()
        exact += graph == am.evaluate(tree)
        detached += len(found.detached)
    print(
        f"{name}, {widths[1]} constants, signal {signal}: {exact} of {len(trees)} graphs exact, "
        f"all valid, {detached} tokens detached, {len(trees) / seconds:.0f} sentences a second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "sdp"
    corpora = [list(read(folder / "parallel" / f"{bank}.sdp")) for bank in BANKS]
    for bank, graphs in zip(BANKS, corpora, strict=True):
        decomposition(f"parallel/{bank}", graphs)
    erg = {
        part: decomposition(f"dm-erg/{part}", list(read(folder / "dm-erg" / f"{part}.sdp.gz")))
        for part in ("train", "dev", "test")
    }
    normalized = normalization(corpora)
    vocabulary = am.Vocabulary.from_trees(tree for trees in erg.values() for tree in trees)
    for signal in (20, 0):
        decoding("dm-erg/test", erg["test"], vocabulary, signal)
        decoding("normalised sample", normalized, am.Vocabulary.from_trees(normalized), signal)


if __name__ == "__main__":
    main()
