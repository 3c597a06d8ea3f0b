import re
from itertools import islice

import pytest
from graph_samples import build, on_doc, random_graph, relative, wants

from spacy_perin import Graph, GraphError, read
from spacy_perin.graph.readings import READINGS

TEXT = "The old owl did not want to eat mice today."
ONE_SENTENCE = {
    "eds": (
        """n neg [not] ARG1>w; t _the_q [The] BV>o; a _old_a_1 [old] ARG1>o; o _owl_n_1 [owl];
        w _want_v_1 [want] TENSE=past ARG1>o ARG2>e; e _eat_v_1 [eat] ARG1>o ARG2>m;
        q udef_q [mice] BV>m; m _mouse_n_1 [mice]; l loc_nonsp [today] ARG1>e ARG2>d;
        d time_n [today]""",
        "not want(ARG1: The old owl, ARG2: eat mice today)",
        "eat(ARG1: The old owl, ARG2: mice, MOD: today)",
    ),
    "dm": (
        """w want [want] frame=v:e-i-h ARG1>o ARG2>e; n not [not] frame=neg:e-h neg>w;
        t the [The] frame=q:i-h-h BV>o; a old [old] frame=a:e-p ARG1>o; o owl [owl] frame=n:x;
        e eat [eat] pos=VB ARG1>o ARG2>m; m mouse [mice] frame=n:x; d today [today] loc>e""",
        "not want(ARG1: The old owl, ARG2: eat mice today)",
        "eat(ARG1: The old owl, ARG2: mice, MOD: today)",
    ),
    "pas": (
        """w want [want] verb_ARG1>o verb_ARG2>e; x do [did] aux_ARG1>o aux_ARG2>w;
        n not [not] adj_ARG1>w; t the [The] det_ARG1>o; a old [old] adj_ARG1>o; o owl [owl];
        c to [to] comp_ARG1>e; e eat [eat] verb_ARG1>o verb_ARG2>m; m mouse [mice];
        d today [today] adj_ARG1>e""",
        "not want(ARG1: The old owl, ARG2: to eat mice today)",
        "eat(ARG1: The old owl, ARG2: mice, MOD: today)",
    ),
    "psd": (
        """w want [want] pos=VB ACT-arg>o PAT-arg>e RHEM>n; n #Neg [not]; a old [old];
        o owl [owl] RSTR>a; e eat [eat] pos=VB ACT-arg>o PAT-arg>m TWHEN>d; m mouse [mice];
        d today [today]""",
        "not want(ACT: old owl, PAT: eat mice today)",
        "eat(ACT: old owl, PAT: mice, TWHEN: today)",
    ),
    "ptg": (
        """r . PRED>w; w want [did|not|want] sempos=v ACT>o PAT>e; a old [old];
        o owl [The|owl] RSTR>a; e eat [to|eat] sempos=v ACT>c PAT>m TWHEN.basic>d;
        c #Cor coref.gram>o; m mouse [mice]; d today [today]""",
        "not want(ACT: The old owl, PAT: to eat mice today)",
        "eat(ACT: The old owl, PAT: mice, TWHEN: today)",
    ),
    "ucca": (
        """r . H>s; s . A>u F>x D>n S>w A>i; u . F>t E>a C>o; t . [The]; a . [old]; o . [owl];
        x . [did]; n . [not]; w . [want]; i . F>c P>e A>m A*remote>o T>d D>d U>p; c . [to];
        e . [eat]; m . [mice]; d . [today]; p . [.]""",
        "not want(A: The old owl, A: to eat mice today)",
        "eat(A: owl, A: mice, D: today)",
    ),
    "amr": (
        """w want-01 polarity=- ARG0>o ARG1>e; o owl mod>a; a old;
        e eat-01 ARG0>o ARG1>m time>d; m mouse; d today""",
        "not want(ARG0: owl, ARG1: eat)",
        "eat(ARG0: owl, ARG1: mouse, time: today)",
    ),
    "drg": (
        """b . NEGATION>c in>o in>t; c . in>w ATTRIBUTION>d; d . in>e in>m; o owl.n.01;
        w want.v.01 >r1 >r2; r1 Pivot >o; r2 Time >t; t time.n.08 >r3; r3 TPR >now; now "now";
        e eat.v.01 >r4 >r5; r4 Agent >o; r5 Patient >m; m mouse.n.01""",
        "not want(Pivot: owl)",
        "eat(Agent: owl, Patient: mouse)",
    ),
}


def said(graph):
    return [str(predicate) for predicate in graph.predicates()]


@pytest.mark.parametrize("framework", READINGS)
def test_one_sentence_in_each_framework(framework):
    nodes, *expected = ONE_SENTENCE[framework]
    graph = build(framework, TEXT, nodes)
    assert said(graph) == said(on_doc(wants(), graph)[8:]._.graph) == expected
    for argument in graph.predicates()[1].arguments:
        assert argument.span is None
        assert argument.core == (argument.text != "today")


def test_arguments_are_spans_of_the_doc():
    doc = on_doc(wants(), relative())
    _, buy, sell, opened = doc._.graph.predicates()
    assert (buy.span, buy.get("ARG2").span, buy.get("ARG3")) == (doc[3:4], doc[4:7], None)
    assert (sell.get("ARG2").span, sell.get("ARG2").head) == (doc[8:11], doc[10])
    assert str(opened) == "not open(ARG1: The toy shop that Ada sold, MOD: in May)"


KIM = "k named [Kim] CARG=Kim"


@pytest.mark.parametrize(
    ("framework", "text", "nodes", "expected"),
    [
        (
            "eds",
            "Kim can not swim",
            f"n neg [not] ARG1>c; c _can_v_modal [can] ARG1>s; s _swim_v_1 [swim] ARG1>k; {KIM}",
            ["not swim(ARG1: Kim, MOD: can)"],
        ),
        (
            "eds",
            "Kim is not tall",
            f"n neg [not] ARG1>t; t _tall_a_1 [tall] TENSE=pres ARG1>k; {KIM}",
            ["not tall(ARG1: Kim)"],
        ),
        (
            "eds",
            "No dog that barks bites",
            """i _bite_v_1 [bites] ARG1>d; n _no_q [No] BV>d; d _dog_n_1 [dog];
            a _bark_v_1 [barks] ARG1>d""",
            ["bark(ARG1: No dog)", "not bite(ARG1: No dog that barks)"],
        ),
        (
            "eds",
            "Kim did not eat or drink",
            f"""n neg [not] ARG1>o; o _or_c [or] ARG1>e ARG2>d; e _eat_v_1 [eat] ARG1>k;
            d _drink_v_1 [drink] ARG1>k; {KIM}""",
            ["not eat(ARG1: Kim)", "not drink(ARG1: Kim)"],
        ),
        (
            "eds",
            "Kim says we neither eat nor drink",
            f"""s _say_v_1 [says] ARG1>k ARG2>o; o _nor_c [nor] ARG1>e ARG2>d; w pron [we];
            e _eat_v_1 [eat] ARG1>w; d _drink_v_1 [drink] ARG1>w; {KIM}""",
            [
                "say(ARG1: Kim, ARG2: we neither eat nor drink)",
                "not eat(ARG1: we)",
                "not drink(ARG1: we)",
            ],
        ),
        (
            "eds",
            "Kim left without paying",
            f"""l _leave_v_1 [left] ARG1>k; w _without_p [without] ARG1>l ARG2>n; {KIM};
            n nominalization [paying] ARG1>p; p _pay_v_1 [paying]""",
            ["leave(ARG1: Kim, MOD: without paying)", "not pay()"],
        ),
        (
            "eds",
            "Kim probably seems to sleep",
            f"""p _probable_a_1 [probably] ARG1>s; s _seem_v_to [seems] ARG1>z; {KIM};
            z _sleep_v_1 [sleep] ARG1>k""",
            ["seem(ARG1: sleep, MOD: probably)", "sleep(ARG1: Kim)"],
        ),
        (
            "eds",
            'Kim (a cook) likes "jam" (mostly).',
            f"""l _like_v_1 [likes] ARG1>k ARG2>j; {KIM}; p appos [Kim (a cook)] ARG1>k ARG2>c;
            c _cook_n_1 [cook]; j _jam_n_1 [jam]""",
            ["like(ARG1: Kim (a cook), ARG2: jam)"],
        ),
        (
            "ptg",
            "Kim and Lee sing",
            """r . PRED>s; s sing [sing] sempos=v CONJ>a ACT*effective>k ACT*effective>l PAT>g;
            a and [and] ACT*member>k ACT*member>l; k Kim [Kim]; l Lee [Lee]; g #Gen""",
            ["sing(ACT: Kim, ACT: Lee)"],
        ),
        (
            "ucca",
            "Kein Hund bellt",
            "s . A>u P>b; u . Q>k C>h; k . [Kein]; h . [Hund]; b . [bellt]",
            ["not bellt(A: Kein Hund)"],
        ),
        (
            "amr",
            "",
            "p possible-01 polarity=- ARG1>s; s swim-01 ARG0>k; k person name>n; n name op1=Kim",
            ["not possible(ARG1: swim)", "not swim(ARG0: Kim)"],
        ),
        (
            "amr",
            "猫 不 吃",
            "e 吃-01 [吃] arg0>c polarity>n; c 猫 [猫]; n - [不]",
            ["not 吃(arg0: 猫)"],
        ),
        (
            "drg",
            "",
            """b . in>k in>r; k female.n.02 >n >a; n Name >c; c "ada~moss"; a Attribute >r;
            r tall.a.01 >t; t Time >u; u time.n.08 >e; e EQU >w; w "now" """,
            ["tall(AttributeOf: ada moss)"],
        ),
    ],
    ids=lambda it: it if isinstance(it, str) and ">" not in it else "",
)
def test_constructions(framework, text, nodes, expected):
    assert said(build(framework, text, nodes)) == expected


def test_a_graph_without_its_text_falls_back_on_lemmas():
    graph = wants()
    graph.input = None
    assert said(graph) == ["want(ARG1: Kim, ARG2: buy)", "buy(ARG1: Kim, ARG2: bike)"]


def test_an_unknown_framework_is_named():
    with pytest.raises(GraphError, match=r"'mine'.*eds, amr"):
        random_graph(0, "mine").predicates()
    assert Graph().predicates() == []


@pytest.mark.parametrize("framework", READINGS)
def test_any_graph_gives_phrases_within_its_text(framework):
    samples = [build(framework, TEXT, ONE_SENTENCE[framework][0])]
    labels = [node.label for node in samples[0].nodes]
    roles = [edge.label for edge in samples[0].edges]
    found = 0
    for seed in range(300):
        graph = random_graph(seed, framework, labels, roles)
        for predicate in graph.predicates():
            for phrase in (predicate, *predicate.arguments):
                found += 1
                start, end = phrase.range or (0, 1)
                assert 0 <= start < end <= len(graph.input)
    assert found > 50


ENGLISH = ["eds/wsj-dev", "amr-eng/dev", "drg-eng/dev", "ucca-eng/dev", "ptg-eng/train"]
BANKS = [f"{name}.mrp.gz" for name in ENGLISH] + ["sdp/dm-erg/dev.mrp.gz"]
BANKS += [f"sdp/parallel/{name}.mrp" for name in ("dm", "pas", "psd")]
NOT = r"(?i)\bnot\b|n['’]t\b"
ANY_NEGATIVE = (
    rf"{NOT}|\b(no|nor|never|neither|none|nobody|nothing|without|cannot|instead|rather)\b"
)
NEGATIONS = [(bank, NOT, ANY_NEGATIVE) for bank in BANKS] + [
    ("drg-deu/dev.mrp.gz", r"\bnicht\b", r"(?i)\b(nicht|nie|kein|un)"),
    ("ucca-deu/dev.mrp.gz", r"\bnicht\b", r"(?i)\b(nicht|nie|kein)"),
    ("ptg-ces/train.mrp.gz", r"\b(není|nejsou|nebyl\w?|nemá)\b", r"(?i)\bn[ei]"),
    ("amr-zho/train.mrp.gz", r" (不|没有) ", "[不没无未别非]"),
]


@pytest.mark.parametrize(
    ("bank", "certain", "possible"), NEGATIONS, ids=[it[0] for it in NEGATIONS]
)
def test_negation_in_gold_graphs_follows_the_words(corpus_dir, bank, certain, possible):
    if bank.startswith(("amr", "drg")):  # These also negate for words such as "unable".
        possible += r"|\b(un|in|im|ir)\w{4}"
    with_word, without = [], []
    for graph in islice(read(corpus_dir / bank), 600):
        negated = any(predicate.negated for predicate in graph.predicates())
        if re.search(certain, graph.input):
            with_word.append(negated)
        elif not re.search(possible, graph.input):
            without.append(negated)
    assert sum(with_word) >= 0.7 * len(with_word) > 0
    assert sum(without) <= (0.05 if bank.startswith(("amr", "drg")) else 0.005) * len(without)


@pytest.mark.parametrize("bank", [it for it in BANKS if not it.startswith(("amr", "drg"))])
def test_gold_arguments_seldom_overlap_their_predicate_or_each_other(corpus_dir, bank):
    clean = []
    for graph in islice(read(corpus_dir / bank), 300):
        for predicate in graph.predicates():
            phrases = [predicate, *(it for it in predicate.arguments if it.core)]
            ends = [end for it in sorted(it.range for it in phrases if it.range) for end in it]
            clean.append(ends == sorted(ends))
    assert sum(clean) >= 0.85 * len(clean) > 100


def test_three_banks_agree_on_the_subjects_of_the_same_sentences(corpus_dir):
    def subjects(name, role):
        return {
            (graph.id, predicate.range): re.sub(r"(?i)^(the|an?) ", "", subject.text)
            for graph in read(corpus_dir / f"sdp/parallel/{name}.mrp")
            for predicate in graph.predicates()
            if (subject := predicate.get(role))
        }

    dm = subjects("dm", "ARG1")
    for other, least in ((subjects("pas", "ARG1"), 0.8), (subjects("psd", "ACT"), 0.65)):
        same = [dm[key] == other[key] for key in dm.keys() & other.keys()]
        assert sum(same) >= least * len(same) > 60
