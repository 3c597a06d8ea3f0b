import json
import random
from itertools import permutations

import networkx
import pytest
from graph_samples import NLP, on_doc, random_graph, relative, wants
from spacy.tokens import Span, Token
from typer.testing import CliRunner

import spacy_perin
from spacy_perin import GraphMatcher, PatternError, PerinError
from spacy_perin.cli import app

DEAL = "(verb / acquire :ARG1 (buyer) :ARG2 (target))"


def matches(pattern, where):
    matcher = GraphMatcher()
    matcher.add("key", [pattern])
    return matcher(where)


def found(pattern, where):
    return [" / ".join(map(str, it.phrases.values())) for it in matches(pattern, where)]


def one(**attributes):
    return [{"RIGHT_ID": "x", "RIGHT_ATTRS": attributes}]


def test_one_pattern_finds_active_passive_and_relative_clause_in_parser_output():
    doc = spacy_perin.load()(
        "Google acquired YouTube. The bank was acquired by Google. "
        "The company that Google acquired makes toys. Google sold the bank."
    )
    assert [(it["buyer"].span.text, it["target"].span.text) for it in matches(DEAL, doc)] == [
        ("Google", "YouTube"),
        ("Google", "The bank"),
        ("Google", "The company"),
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("(v / buy :ARG2 (x))", ["buy / a red bike"]),
        ("(v / _buy_v_1|want)", ["wants", "buy"]),
        ("(v / *_v_* :TENSE pres)", ["wants"]),
        ('(x / "*")', []),
        ('(x :CARG "Kim" :ARG1-of (v))', ["Kim / wants", "Kim / buy"]),
        ("(v :ARG1 (x) :ARG2 (w :ARG1 x))", ["wants / Kim / buy a red bike"]),
        ("(v / want :* (x))", ["wants / Kim", "wants / buy a red bike"]),
        (one(LABEL="_red_a_1"), ["red"]),
        (one(LEMMA={"IN": ["red", "bike"]}, TEXT={"NOT_IN": ["red"]}), ["bike"]),
        (one(LABEL={"REGEX": "_q$"}), ["Kim", "a"]),
        (one(PROPERTIES={"TENSE": {"REGEX": "."}}, IS_TOP=True), ["wants"]),
        (one(SCORE={">=": 0.5}), ["buy"]),
    ],
    ids=str,
)
def test_patterns(pattern, expected):
    graph = wants()
    graph.nodes[3].score, graph.nodes[4].score = 0.5, 0.4
    assert found(pattern, graph) == expected


def test_token_attributes_are_those_of_the_head():
    doc = on_doc(wants(), relative())
    doc.ents = [Span(doc, 12, 13, "PERSON")]
    Token.set_extension("is_goods", getter=lambda token: token.text == "bike", force=True)
    assert found(one(ENT_TYPE="PERSON"), doc) == ["Ada"]
    assert found(one(LOWER="shop"), doc) == ["toy shop", "shop"]
    assert found(one(_={"is_goods": True}), doc) == ["bike"]
    assert found(one(NEGATED=True), doc) == ["open"]
    [match] = matches("(v / sell :ARG2 (x))", list(doc.sents)[1])
    assert match.spans == {"v": doc[13:14], "x": doc[8:11]}
    assert match.nodes["x"].label == "_shop_n_1"


@pytest.mark.parametrize(
    ("pattern", "where", "message"),
    [
        (one(LOWER="kim"), wants(), "belongs to no Doc"),
        (one(POS="VERB"), on_doc(wants()), "add a component"),
        (one(_={"absent": 1}), on_doc(wants()), "no extension 'absent'"),
        (one(), NLP("Not parsed."), "has no graph"),
    ],
)
def test_what_a_graph_cannot_answer_is_an_error(pattern, where, message):
    with pytest.raises(PatternError, match=message):
        matches(pattern, where)


@pytest.mark.parametrize("seed", range(150))
def test_matches_are_those_of_trying_every_assignment(seed):
    rng, graph = random.Random(seed), random_graph(seed, labels="ab")
    wanted = {name: rng.choice(["a", "ab", "ab"]) for name in "xyz"[: rng.randint(1, 3)]}
    names = list(wanted)
    pairs = [(rng.choice(names[:i]), names[i]) for i in range(1, len(names))]
    pairs += [(rng.choice(names), rng.choice(names))] * (rng.random() < 0.3)
    steps = [(*it, rng.choice([">", "<", ">>", "<<"]), rng.choice(["A", "AB"])) for it in pairs]
    pattern = one(LABEL=list(wanted["x"]))
    for left, right, op, roles in steps:
        step = {"LEFT_ID": left, "REL_OP": op, "ROLE": list(roles), "RIGHT_ID": right}
        pattern.append(step | {"RIGHT_ATTRS": {"LABEL": list(wanted[right])}})

    def holds(left, right, op, roles):
        edges = networkx.DiGraph((e.source, e.target) for e in graph.edges if e.label in roles)
        edges = networkx.transitive_closure(edges) if len(op) == 2 else edges
        return edges.has_edge(*((left, right) if ">" in op else (right, left)))

    expected = []
    for nodes in permutations(graph.nodes, len(names)):
        ids = {name: node.id for name, node in zip(names, nodes, strict=True)}
        fits = all(node.label in wanted[name] for name, node in zip(names, nodes, strict=True))
        if fits and all(holds(ids[left], ids[right], *rest) for left, right, *rest in steps):
            expected.append(list(ids.values()))
    actual = [[node.id for node in it.nodes.values()] for it in matches(pattern, graph)]
    assert actual == sorted(expected)


@pytest.mark.parametrize(
    "pattern",
    [
        *("", "buy", "()", "(v / buy", "(v / buy))", "(v) (w)", "(v :ARG1)", "(v :ARG1 ())"),
        *("(v /)", '(v / "a" b)', "(" * 5000, [], {"RIGHT_ID": "x"}, [{}], ["(x)"], 3),
        [{"RIGHT_ID": "x", "ATTRS": {}}],
        [{"RIGHT_ID": "x"}, {"RIGHT_ID": "y"}],
        [{"RIGHT_ID": "x"}, {"LEFT_ID": "x", "REL_OP": "$", "RIGHT_ID": "y"}],
        *(one(COLOUR="red"), one(LABEL={"REGEX": "("}), one(LABEL={"IN": "ab"})),
        *(one(SCORE={">": "1"}), one(PROPERTIES="TENSE"), one(LABEL={"LIKE": "a"})),
    ],
    ids=lambda it: str(it)[:40],
)
def test_a_malformed_pattern_is_refused_and_nothing_is_added(pattern):
    matcher = GraphMatcher()
    with pytest.raises(PatternError):
        matcher.add("key", ["(x)", pattern])
    assert len(matcher) == 0


def test_keys_hold_alternatives_without_repeating_a_match():
    matcher = GraphMatcher()
    matcher.add("verb", ["(v / buy)", "(v / *_v_*)"])
    matcher.add("name", ["(n / named)"])
    assert [(it.key, it.nodes.popitem()[1].id) for it in matcher(wants())] == [
        ("verb", 0),
        ("verb", 3),
        ("name", 2),
    ]
    matcher.remove("verb")
    assert ("verb" in matcher, "name" in matcher, len(matcher(wants()))) == (False, True, 1)


def search(*arguments, **options):
    return CliRunner().invoke(app, ["search", *arguments], catch_exceptions=False, **options).stdout


def test_search_command_on_graphs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spacy_perin.write([wants(), relative()], "graphs.mrp")
    pattern = "(v / sell :ARG2 (goods))"
    assert search(pattern, "graphs.mrp") == "1\tv=sold\tgoods=The toy shop\n"
    piped = search(pattern, "--graphs", input=(tmp_path / "graphs.mrp").read_text())
    assert json.loads(piped) == relative().to_mrp()
    (tmp_path / "two.json").write_text(json.dumps([one(LEMMA="red"), "(x / toy)"]))
    lines = search("two.json", "graphs.mrp", "--json").splitlines()
    assert [json.loads(line)["nodes"]["x"]["range"] for line in lines] == [[19, 22], [4, 7]]
    assert search(json.dumps(one(LEMMA="red")), "graphs.mrp") == "1\tx=red\n"
    for mistake, message in (("sell", "no pattern and no file"), ("[{", "not valid JSON")):
        with pytest.raises(PerinError, match=message):
            search(mistake, "graphs.mrp")


def test_search_command_parses_text(tmp_path):
    (tmp_path / "news.txt").write_text("It rained. Google acquired YouTube.\n")
    expected = "2\tverb=acquired\tbuyer=Google\ttarget=YouTube\n"
    assert search(DEAL, str(tmp_path / "news.txt")) == expected
