import random
from collections import Counter
from dataclasses import replace

import pytest
from am_samples import (
    PARALLEL,
    attachments,
    corpora,
    graph,
    graphs,
    relations,
    relations_by_definition,
)

from spacy_perin import GraphError, am

COORDINATED = [
    "Owls APP_s and",
    "hoot APP_op1 and",
    "and APP_art-snt1 ART-ROOT",
    "hunt APP_op2 and",
]
RENAMED = ["hoot APP_op1 and"]
NEGATED = ["never APP_art-snt1 ART-ROOT", "swim APP_mod never"]
# The step that applies, the signature of the word that it applies to, and the new attachments.
EXPECTED = {
    "determiners": ("determiners", 1, "MOD/MOD/EMPTY", {"psd": ["The MOD_det owl"]}),
    "auxiliaries": (
        "auxiliaries",
        2,
        "EMPTY/CMOD/EMPTY",
        {bank: ["have MOD_o hooted"] for bank in ("dm", "psd")},
    ),
    "modal": (None, 2, "EMPTY/CMOD/EMPTY", {}),
    "adjunct": ("prepositions", 3, "CONN/CONN/EMPTY", {"psd": ["in MOD_o nest", "barns APP_s in"]}),
    "complement": (
        "prepositions",
        3,
        "EMPTY/CONN/EMPTY",
        {bank: ["on MOD_o rely", "mice APP_s on"] for bank in ("dm", "psd")},
    ),
    "coordination": ("coordination", 3, "EMPTY/OTHER/OTHER", {"dm": COORDINATED, "psd": RENAMED}),
    "second conjunct first": (
        "coordination",
        3,
        "EMPTY/OTHER/OTHER",
        {"dm": COORDINATED, "psd": RENAMED},
    ),
    "copula": (
        "copula",
        2,
        "EMPTY/CAPP2/APP2",
        {"dm": ["Owls APP_s are", "are APP_art-snt1 ART-ROOT", "wise APP_o are"]},
    ),
    "negation": ("negation", 2, "APP1/MOD/MOD", {"pas": NEGATED, "psd": NEGATED}),
    "punctuation": (
        "punctuation",
        2,
        "EMPTY/MOD/EMPTY",
        {bank: [", MOD_pnct Owls"] for bank in ("dm", "psd")},
    ),
}


def triple(name):
    return am.Triple(*map(am.decompose, graphs(name)))


@pytest.mark.parametrize("name", PARALLEL)
def test_each_construction_is_changed_by_its_step_alone(name):
    step, position, signature, expected = EXPECTED[name]
    trees = triple(name)
    assert am.signature(trees, position) == signature
    changes, undone = {}, Counter()
    for current, after in am.normalization_steps(*trees, undone=undone):
        for old, new in zip(trees, after, strict=True):
            if added := [line for line in attachments(new) if line not in attachments(old)]:
                changes.setdefault(current, {})[new.framework] = added
        trees = after
    assert changes == ({step: expected} if step else {})
    assert not undone
    for tree, original in zip(trees, graphs(name), strict=True):
        assert am.to_graph(tree) == original
        assert relations_by_definition(tree) == relations(am.evaluate(tree))
    assert am.normalize(*trees) == trees


def test_a_change_that_would_alter_the_graph_is_undone():
    words, _, *others = PARALLEL["complement"]
    # "too" shares the verb's object, so the verb cannot give up that source.
    dm = graph(
        f"{words} too",
        "^rely rely:ARG1:Owls rely:ARG2:mice rely:conj:too too:ARG1:Owls too:ARG2:mice",
    )
    pas, psd = (graph(f"{words} too", r, b) for r, b in zip(others, ("pas", "psd"), strict=True))
    trees, undone = [am.decompose(g) for g in (dm, pas, psd)], Counter()
    normalized = am.normalize(*trees, undone=undone)
    assert undone == {"prepositions": 1}
    assert normalized.dm == trees[0]
    assert "on MOD_o rely" in attachments(normalized.psd)


def test_no_graph_changes_when_the_banks_disagree_at_random():
    rng = random.Random(0)
    changed = 0
    for _ in range(200):
        words, *banks = rng.choice(list(PARALLEL.values()))
        forms = [word.split("/")[0] for word in words.split()] + ["x", "y"]
        trees = []
        for edges, bank in zip(banks, ("dm", "pas", "psd"), strict=True):
            labels = [edge.split(":")[1] for edge in edges.split() if ":" in edge]
            for _ in range(rng.randrange(3)):
                edges += f" {rng.choice('xy')}:{rng.choice(labels)}:{rng.choice(forms)}"
            trees += am.decompose_all([graph(f"{words} x y", edges, bank)])
        if len(trees) == 3:
            for old, new in zip(trees, am.normalize(*trees), strict=True):
                assert relations_by_definition(new) == relations_by_definition(old)
                changed += new != old
    assert changed > 50


def test_similarities_match_counts_worked_out_on_paper():
    # "Owls are wise": DM has 1 edge and uses 3 tokens with the root, PAS 3 and 4, PSD 2 and 4.
    result = am.compare(*([g] for g in graphs("copula")))
    assert result["graphs"]["dm-pas"] == {"directed": 50, "undirected": 50}
    assert result["graphs"]["pas-psd"]["directed"] == 80
    assert result["l19"]["dm-pas"] == pytest.approx({"uf": 200 / 7, "amf": 0, "lf": 200 / 7})
    assert result["normalized"]["dm-pas"] == {"uf": 100, "amf": 75, "lf": 100}
    assert result["gains"]["copula"]["dm-psd"] == pytest.approx(100 - 200 / 7)
    assert result["changed_constants"] == pytest.approx({"dm": 100 / 3, "pas": 0, "psd": 0})
    assert [(row["signature"], row["share"]) for row in result["signatures"]] == [
        ("EMPTY/CAPP2/APP2", 50),
        ("APP1/BASIC/BASIC", 50),
    ]


def test_sentences_are_matched_by_id():
    dm, pas, psd = corpora()
    report = am.ParallelReport()
    shuffled = am.compare(dm, pas[::-1], psd[1:], report=report)
    assert shuffled["l19"] == am.compare(dm[1:], pas[1:], psd[1:])["l19"]
    assert (report.sentences, report.unmatched) == (len(dm) - 1, 1)


def test_corpora_that_are_not_parallel_are_refused():
    dm, pas, psd = graphs("copula")
    with pytest.raises(GraphError, match="in the order DM, PAS, PSD"):
        am.compare([dm], [psd], [pas])
    with pytest.raises(GraphError, match="no sentence id occurs in all three"):
        am.compare([dm], [pas], [replace(psd, id="other")])
    with pytest.raises(GraphError, match="'copula' has other tokens in psd"):
        am.compare([dm], [pas], [replace(graphs("negation")[2], id="copula")])
    with pytest.raises(GraphError, match="other tokens in pas"):
        am.normalize(*triple("copula")._replace(pas=triple("adjunct").pas))
