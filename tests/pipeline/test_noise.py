from random import Random

import pytest

from spacy_perin import read
from spacy_perin.coding.noise import Noise
from spacy_perin.text import tokenize


@pytest.fixture(scope="module")
def parser(trained):
    return trained.get_pipe("semantic_graph")


@pytest.fixture(scope="module")
def lessons(parser, gold_file):
    return [parser.parser.lesson(graph, parser.framework) for graph in read(gold_file)]


def test_a_changed_sentence_has_the_target_of_its_changed_graph(parser, lessons, gold_file):
    changed = Noise(lower_case=1, no_final_stop=1).apply(lessons, Random(0))
    for graph, (tokens, target) in zip(read(gold_file), changed, strict=True):
        text = graph.input.lower().rstrip(".?!")
        assert tokens == tokenize(text)
        graph.input = graph.input[: len(text)]
        expected = parser.parser.lesson(graph, parser.framework).target
        assert (target.labels, target.anchors.tolist()) == (
            expected.labels,
            expected.anchors.tolist(),
        )


def test_a_swapped_word_fits_the_rules_of_its_nodes(parser, lessons):
    inventory = parser.parser.module.inventory

    def words_with_labels(batch):
        for tokens, target in batch:
            for classes, anchor in zip(target.labels, target.anchors, strict=True):
                if anchor.sum() == 1:
                    phrase = inventory.read(tokens).at(anchor.nonzero()[0].tolist())
                    yield phrase.forms, inventory.labels.apply(classes[0], phrase)

    swapped = Noise(swapped_word=1).apply(lessons, Random(0))
    assert [it.tokens for it in swapped] != [it.tokens for it in lessons]
    assert set(words_with_labels(swapped)) <= set(words_with_labels(lessons))
