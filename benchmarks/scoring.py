"""Time the MRP metric on one core, and compare its counts with mtool's.

    python benchmarks/scoring.py DATA

DATA holds `scoring/` (gold and system files with mtool's counts) and `eds/dev.mrp.gz`.
"""

import argparse
import json
import random
import re
import time
from dataclasses import replace
from pathlib import Path

from spacy_perin.formats import read
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.metrics import score


def conformance(folder: Path) -> None:
    print("| set | graphs | c | mtool's c | unrestricted optimum | inexact | seconds | mtool's |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    total = 0.0
    for path in sorted(folder.glob("*.expected.json")):
        name = path.name.removesuffix(".expected.json")
        mtool = json.loads(path.read_text(encoding="utf-8"))
        start = time.process_time()
        result = score(read(folder / f"{name}.gold.mrp.gz"), read(folder / f"{name}.system.mrp.gz"))
        seconds = time.process_time() - start
        total += seconds
        print(
            f"| {name} | {result['n']} | {result['all']['c']} | {mtool['total']['all']['c']} "
            f"| {mtool['optimum_c']} | {result['inexact']} | {seconds:.2f} "
            f"| {mtool['cpu_seconds']:.1f} |"
        )
    print(f"\n{total:.1f} s in all\n")


def slightly_wrong(gold: Graph, rng: random.Random) -> Graph:
    """Like a trained parser's graph: a tenth of the labels, anchors and edges are wrong."""

    def sometimes_other(node: Node) -> Node:
        return rng.choice(gold.nodes) if rng.random() < 0.1 else node

    by_id = {node.id: node for node in gold.nodes}
    nodes = [
        replace(node, label=sometimes_other(node).label, anchors=sometimes_other(node).anchors)
        for node in gold.nodes
    ]
    rng.shuffle(nodes)
    edges = [replace(edge, target=sometimes_other(by_id[edge.target]).id) for edge in gold.edges]
    return replace(gold, nodes=nodes, edges=edges)


def junk(gold: Graph, rng: random.Random) -> Graph:
    """Like a barely trained parser's: up to 4 nodes a token, few labels, 2 random edges a node."""
    labels = ["udef_q", "proper_q", "compound", "named", "_the_q"]
    spans = [word.span() for word in re.finditer(r"\w+|\S", gold.input or "?")]
    anchors = [span for span in spans for _ in range(rng.randint(1, 4))]
    nodes = [Node(i, rng.choice(labels), anchors=[span]) for i, span in enumerate(anchors)]
    edges = [
        Edge(node.id, rng.randrange(len(nodes)), rng.choice(["ARG1", "ARG1", "ARG2", "BV"]))
        for node in nodes * 2
    ]
    return replace(gold, nodes=nodes, edges=edges, tops=[0])


def training(gold: list[Graph], n_exact_junk: int) -> None:
    print("| system | graphs | exact | F1 | inexact | seconds |")
    print("|---|--:|---|--:|--:|--:|")
    runs = [(slightly_wrong, len(gold), exact) for exact in (False, True)]
    runs += [(junk, len(gold), False), (junk, n_exact_junk, False), (junk, n_exact_junk, True)]
    for spoil, count, exact in runs:
        rng = random.Random(0)
        sample = rng.sample(gold, count)
        system = [spoil(graph, rng) for graph in sample]
        start = time.process_time()
        result = score(sample, system, exact=exact)
        print(
            f"| {spoil.__name__} | {count} | {exact} | {result['all']['f']:.4f} "
            f"| {result['inexact']} | {time.process_time() - start:.1f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--exact-junk", type=int, default=200, help="junk graphs to solve exactly")
    args = parser.parse_args()
    conformance(args.data / "scoring")
    training(list(read(args.data / "eds" / "dev.mrp.gz")), args.exact_junk)


if __name__ == "__main__":
    main()
