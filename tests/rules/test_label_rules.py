from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_perin.rules import Phrase, Rule, RuleSet, RuleSettings, candidates
from spacy_perin.rules.cover import greedy_cover, smallest_cover
from spacy_perin.rules.numbers import read_number
from spacy_perin.text import Lemmatizer, tokenize

SEPARATORS = ("", "+", "-")
UNLIMITED = RuleSettings(True, True, True, None, None, None, None, None)
seeded = settings(derandomize=True, deadline=None, max_examples=150)
texts = st.text("abAßİ 1-_+", min_size=1, max_size=7).filter(str.strip)
labels = st.text("abA1_+-", min_size=1, max_size=7)


def phrase(text):
    tokens = tokenize(text)
    return Phrase.of(tokens, Lemmatizer(["en"])(tokens.forms))


@seeded
@given(texts, labels, st.sampled_from([RuleSettings(), UNLIMITED]))
def test_every_candidate_rebuilds_its_label(text, label, limits):
    rules = candidates(phrase(text), label, SEPARATORS, limits)
    assert {rule.apply(phrase(text)) for rule in rules} == {label}


@seeded
@given(st.lists(st.tuples(texts.map(phrase), labels), min_size=1, max_size=8))
def test_a_learned_set_has_exactly_the_classes_that_give_each_label(cases):
    rules = RuleSet.learn([((words,), label) for words, label in cases], SEPARATORS, RuleSettings())
    for words, label in cases:
        fitting = [n for n in range(1, rules.n_classes) if rules.apply(n, words) == label]
        assert fitting
        assert sorted(rules.classes(words, label)) == fitting


def test_all_four_kinds_generalise():
    cases = {
        "Walking": "_walk_v_1",
        "mice": "_mouse_n_1",
        "geese": "_goose_n_1",
        "talking": "_talk_v_1",
        "twelve": "12",
        "forty": "40",
        "New York": "New+York",
        "San Remo": "San+Remo",
        "not": "neg",
    }
    rules = RuleSet.learn([((phrase(k),), v) for k, v in cases.items()], SEPARATORS, RuleSettings())
    assert len(rules.rules) == 5
    assert {rule.kind for rule in rules.rules} == {"token", "lemma", "number", "absolute"}
    unseen = {"singing": "_sing_v_1", "feet": "_foot_n_1", "ninety": "90", "El Paso": "El+Paso"}
    assert all(rules.classes(phrase(text), label) for text, label in unseen.items())


def test_a_rule_that_does_not_fit_gives_nothing():
    assert Rule("token", cut_right=3).apply(phrase("go")) is None
    assert Rule("number").apply(phrase("go")) is None


@seeded
@given(st.lists(st.frozensets(st.integers(0, 8), min_size=1, max_size=4), max_size=14))
def test_the_cover_is_as_small_as_brute_force_finds(clauses):
    def covers(items):
        return all(clause & set(items) for clause in clauses)

    least = next(n for n in range(10) if any(map(covers, combinations(range(9), n))))
    assert covers(smallest_cover(clauses))
    assert len(smallest_cover(clauses)) == least
    assert covers(greedy_cover(clauses))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("zero", "0"),
        ("two hundred and six", "206"),
        ("a dozen", "12"),
        ("one million two hundred thousand", "1200000"),
        ("1,250.50", "1250.5"),
        ("three point one four", "3.14"),
        ("21st", "21"),
        ("fortieth", "40"),
        ("March", "3"),
        ("两万零五", "20005"),
        ("nine thirty", None),
        ("owl", None),
    ],
)
def test_numbers(text, number):
    assert read_number(text) == number
