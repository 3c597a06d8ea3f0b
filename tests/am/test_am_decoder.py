import json
from dataclasses import replace
from itertools import product

import networkx
import numpy as np
import pytest
from am_samples import PARALLEL, graph, graphs, relations, relations_by_definition

from spacy_perin import am

PLAIN = [[am.decompose(g) for g in graphs(name)] for name in PARALLEL]
TREES = [tree for trees in PLAIN for tree in (*trees, *am.normalize(*trees))]
TREES += [
    am.decompose(graph("a b c", edges)) for edges in ("", "a:BV:b", "^a ^b a:ARG1:b", "^a ^c")
]
VOCABULARY = am.Vocabulary.from_trees(TREES)


def sentence(n_words):
    return am.Tree.of([am.Token(f"w{i}") for i in range(n_words)], "1", "dm")


def random_scores(rng, tree, vocabulary=VOCABULARY):
    size = len(tree.tokens)
    classes = (vocabulary.operations, vocabulary.constants, vocabulary.labels)
    return [rng.normal(size=(size, width)) for width in (size + 1, *map(len, classes))]


def parse(decoder, tree, scores):
    return decoder.decode(tree, decoder.choose_heads(scores[0]), *scores[1:])


def test_gold_scores_give_the_gold_tree():
    rng = np.random.default_rng(0)
    decoder = am.Decoder(VOCABULARY)
    for tree in TREES:
        scores = random_scores(rng, tree)
        for array, gold in zip(scores, VOCABULARY.encode(tree), strict=True):
            known = np.flatnonzero(gold != am.NO_TARGET)
            array[known, gold[known]] += 20
        words = [am.Token(word.form, word.lemma, word.pos) for word in tree.words]
        assert parse(decoder, am.Tree.of(words, tree.id, tree.framework), scores) == (tree, [])


@pytest.mark.parametrize("n_types", [1, 6, 100])
def test_random_scores_give_a_valid_graph(n_types):
    rng = np.random.default_rng(n_types)
    decoder = am.Decoder(VOCABULARY, n_types=n_types, require_top=True)
    detached = 0
    for n_words in list(range(1, 16)) * 6:
        decoding = parse(decoder, sentence(n_words), random_scores(rng, sentence(n_words)))
        result = am.evaluate(decoding.tree)
        result.validate()
        assert result.tops
        assert relations(result) == relations_by_definition(decoding.tree)
        detached += len(decoding.detached)
    assert detached


@pytest.mark.parametrize("value", [0.0, np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("n_words", [0, 1, 5])
@pytest.mark.parametrize(
    "vocabulary", [VOCABULARY, am.Vocabulary((), (), ())], ids=["full", "empty"]
)
def test_degenerate_scores_give_a_valid_graph(value, n_words, vocabulary):
    shapes = random_scores(np.random.default_rng(0), sentence(n_words), vocabulary)
    scores = [np.full_like(array, value, np.float32) for array in shapes]
    am.evaluate(parse(am.Decoder(vocabulary), sentence(n_words), scores).tree).validate()


def test_a_top_can_be_required_when_every_word_would_be_ignored():
    scores = random_scores(np.random.default_rng(0), sentence(3))
    scores[0][:, 0] = [50, 20, 50, 0]
    for require_top, tops in ((False, []), (True, [1])):
        decoding = parse(am.Decoder(VOCABULARY, require_top=require_top), sentence(3), scores)
        assert am.evaluate(decoding.tree).tops == tops


def test_heads_are_the_best_spanning_tree():
    rng = np.random.default_rng(0)
    for size in list(range(2, 11)) * 3:
        scores = rng.normal(size=(size, size + 1))
        scores[:, 0] = -np.inf
        arcs = networkx.DiGraph()
        for word, head in product(range(1, size), range(1, size + 1)):
            if word != head:
                arcs.add_edge(head, word, weight=100 + scores[word - 1, head])
        heads = am.Decoder(VOCABULARY).choose_heads(scores)
        found = {(head, word) for word, head in enumerate(heads.tolist(), 1) if head}
        assert found == set(networkx.maximum_spanning_arborescence(arcs).edges)


@pytest.mark.parametrize("heads", [(2, 4, 2, 0), (2, 3, 4, 0)])
def test_types_are_chosen_as_by_trying_every_tree(heads):
    control = graph("a b c", "^b b:ARG1:a b:ARG2:c c:ARG1:a")
    modifier = graph("a b c", "^b b:ARG1:a c:ARG1:a c:ARG2:b")
    vocabulary = am.Vocabulary.from_trees(map(am.decompose, (control, modifier)))
    root = am.decompose(control)[4]
    choices = [
        (constant, operation)
        for constant, operation in product(vocabulary.constants, vocabulary.operations)
        if constant != root.constant
    ]
    options = [
        [
            am.Token(f"w{i}", constant=constant, label="~~_", head=head, operation=operation)
            for constant, operation in choices
            if (head == 4) == ("art-snt" in operation)
        ]
        for i, head in enumerate(heads[:-1])
    ]
    well_typed = []
    for words in product(*options):
        try:
            am.term_types(tree := replace(sentence(3), tokens=(*words, root)))
        except am.IllTypedError:
            continue
        well_typed.append(tree)
    rng = np.random.default_rng(0)
    winners = set()
    for _ in range(30):
        _, operations, constants, labels = random_scores(rng, sentence(3), vocabulary)
        totals = [
            operations[range(3), gold.operations[:3]].sum()
            + constants[range(4), gold.constants].sum()
            for gold in map(vocabulary.encode, well_typed)
        ]
        decoding = am.Decoder(vocabulary).decode(sentence(3), heads, operations, constants, labels)
        assert decoding.tree == well_typed[np.argmax(totals)]
        winners.add(decoding.tree)
    assert len(winners) > 1


def test_a_child_that_fits_nowhere_becomes_a_component():
    vocabulary = am.Vocabulary.from_trees([am.decompose(graph("a b", "^a a:ARG1:b"))])
    _, *scores = random_scores(np.random.default_rng(0), sentence(5), vocabulary)
    # Only one of the two children of w0 can fill its one source. w4 has no edge left.
    decoding = am.Decoder(vocabulary).decode(sentence(5), [6, 1, 1, 2, 3, 0], *scores)
    assert decoding.detached in ([2], [3])
    result = am.evaluate(decoding.tree)
    assert (result.tops, len(result.edges), len(result.nodes)) == ([0], 3, 5)


def test_many_sources_do_not_blow_up():
    members = " ".join(f"and:CONJ.member:w{i}" for i in range(24))
    words = " ".join(f"w{i}" for i in range(24))
    tree = am.decompose(graph(f"{words} and", f"^and {members}", "psd"))
    vocabulary = am.Vocabulary.from_trees([tree])
    gold = vocabulary.encode(tree)
    shapes = random_scores(np.random.default_rng(0), tree, vocabulary)
    scores = [np.arange(a.shape[1]) == g[:, None] for a, g in zip(shapes, gold, strict=True)]
    assert parse(am.Decoder(vocabulary), tree, scores).tree == tree


def test_scores_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match=r"heads must have the shape \(3, 4\)"):
        am.Decoder(VOCABULARY).choose_heads(np.zeros((3, 3)))


def test_a_vocabulary_survives_json_and_ignores_order():
    assert am.Vocabulary.from_dict(json.loads(json.dumps(VOCABULARY.to_dict()))) == VOCABULARY
    assert am.Vocabulary.from_trees(TREES[::-1]) == VOCABULARY
