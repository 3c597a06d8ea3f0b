"""The matcher against brute force, on graphs small enough to try every mapping."""

import os
import random
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest

from spacy_perin.formats import write
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.metrics import score, score_pairs
from spacy_perin.metrics.matching import Facts, Restriction, match


def random_graph(rng, size, labels, roles, density):
    nodes = [Node(i, rng.choice(labels)) for i in range(size)]
    slots = [(i, j, role) for i in range(size) for j in range(size) for role in roles]
    edges = [
        Edge(*slot, attributes={"x": "y"} if rng.random() < 0.1 else {})
        for slot in slots
        if rng.random() < density
    ]
    return Graph(nodes=nodes, edges=edges, tops=[i for i in range(size) if rng.random() < 0.2])


def tuples(graph):
    return (
        {(top, top, "top") for top in graph.tops}
        | {(node.id, node.id, f"label {node.label}") for node in graph.nodes if node.label}
        | {(edge.source, edge.target, f"edge {edge.label}") for edge in graph.edges}
        | {(edge.source, edge.target, f"x {edge.label}") for edge in graph.edges if edge.attributes}
    )


def brute_force(gold, system, mappings):
    ours, theirs = tuples(gold), tuples(system)
    return max(sum((to[i], to[j], key) in theirs for i, j, key in ours) for to in mappings)


def test_the_total_is_the_true_maximum():
    rng = random.Random(0)
    shapes = [("abc", "rs", 0.15), ([None, "a"], "rs", 0.3), ([None], "r", 0.45)]
    unproved = 0
    for shape in shapes * 70:
        sizes = [rng.choice([0, 1, 3, 5, 5, 6, 6, 6]) for _ in range(2)]
        gold, system = (random_graph(rng, size, *shape) for size in sizes)
        best = brute_force(gold, system, permutations(range(max(sizes)), sizes[0]))
        exact, quick = (score_pairs([(gold, system)], exact=it) for it in (True, False))
        assert (exact["all"]["c"], exact["inexact"]) == (best, 0)
        assert quick["all"]["c"] <= best
        assert quick["all"]["c"] == best or quick["inexact"]
        unproved += quick["inexact"]
    assert unproved >= 10, "too few cases are hard enough to need the integer program"


@pytest.mark.parametrize("seed", range(60))
def test_restricted_matches_are_the_best_that_are_allowed(seed):
    rng, flips = random.Random(seed), np.random.default_rng(seed)
    n, m = rng.randint(3, 5), rng.randint(3, 5)
    gold, system = (random_graph(rng, size, "ab", "r", 0.4) for size in (n, m))
    allowed, ours, theirs = (
        flips.random(shape) < p for shape, p in [((n, m), 0.8), ((n, n), 0.3), ((m, m), 0.5)]
    )

    def legal(to):
        mapped = [i for i in range(n) if to[i] is not None]
        return all(allowed[i, to[i]] for i in mapped) and all(
            theirs[to[i], to[k]] for i in mapped for k in mapped if ours[i, k]
        )

    mappings = filter(legal, set(permutations([*range(m), *[None] * n], n)))
    found = match(
        Facts(n, sorted(tuples(gold))),
        Facts(m, sorted(tuples(system))),
        restriction=Restriction(allowed, ours, theirs),
    )
    assert found.proved
    assert legal([found.mapping.get(i) for i in range(n)])
    assert len(found.shared) == brute_force(gold, system, mappings)


def test_a_shuffled_copy_scores_perfectly():
    rng = random.Random(1)
    for _ in range(20):
        gold = random_graph(rng, 30, "ab", "rs", 0.02)
        to = rng.sample(range(30), 30)
        system = Graph(
            nodes=sorted((Node(to[n.id], n.label) for n in gold.nodes), key=lambda n: n.id),
            edges=[Edge(to[e.source], to[e.target], e.label, e.attributes) for e in gold.edges],
            tops=[to[top] for top in gold.tops],
        )
        assert score([gold], [system])["all"]["f"] == 1


def test_ties_are_broken_alike_under_any_hash_seed(tmp_path):
    rng = random.Random(2)
    paths = [tmp_path / "gold.mrp", tmp_path / "system.mrp"]
    for path in paths:
        write([random_graph(rng, 6, "abc", "rs", 0.15) for _ in range(30)], path)
    script = (
        "import sys; from spacy_perin.formats import read; from spacy_perin.metrics import score;"
        "print(score(*map(read, sys.argv[1:])))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script, *paths], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
