import random
from collections import Counter
from itertools import product

from spacy_perin.graph import Graph, Node
from spacy_perin.metrics.corpus import statistics


def test_fertility_is_the_least_load_of_any_assignment_of_nodes_to_tokens():
    rng = random.Random(0)
    for _ in range(60):
        choices = [rng.sample(range(3), rng.choice([0, 1, 1, 2])) for _ in range(rng.randint(1, 7))]
        nodes = [Node(i, anchors=[(2 * t, 2 * t + 1) for t in it]) for i, it in enumerate(choices)]
        assignments = product(*(it or range(3) for it in choices))
        least = min(max(Counter(it).values()) for it in assignments)
        assert statistics([Graph(input="a b c", nodes=nodes)])["fertility"] == {least: 1}


def test_a_graph_without_text_needs_no_fertility():
    result = statistics([Graph(nodes=[Node(0, "a")]), Graph(input="Hm.")])
    assert (result["graphs"], result["without_text"], result["fertility"]) == (2, 1, {1: 1})
