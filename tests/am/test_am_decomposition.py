import random
from dataclasses import replace

import pytest
from am_samples import BANKS, attachments, graph, relations, relations_by_definition

from spacy_perin import GraphError, am

LABELS = {
    "dm": ["ARG1", "ARG1", "ARG2", "ARG3", "BV", "_and_c", "mwe", "loc"],
    "pas": ["verb_ARG1", "verb_ARG2", "aux_ARG1", "aux_ARG2", "coord_ARG1", "adj_ARG1"],
    "psd": ["ACT-arg", "PAT-arg", "EFF-arg", "CONJ.member", "CONJ.member", "RSTR", "CPR"],
}


def random_graph(rng, bank, n_reentrancies):
    """A forest whose edges point either way, with some more edges."""
    size = rng.randint(2, 9)
    pairs = {(i, rng.randrange(i)) for i in range(1, size) if rng.random() < 0.9}
    pairs |= {tuple(sorted(rng.sample(range(size), 2))[::-1]) for _ in range(n_reentrancies)}
    ends = [rng.sample(pair, 2) for pair in sorted(pairs)]
    edges = [f"w{a}:{rng.choice(LABELS[bank])}:w{b}" for a, b in ends]
    tops = [f"^w{rng.randrange(size)}"] * (rng.random() < 0.9)
    return graph(" ".join(f"w{i}" for i in range(size + 1)), " ".join(edges + tops), bank)


@pytest.mark.parametrize(
    ("words", "edges", "expected", "head_type"),
    [
        pytest.param(
            "mice eaten owls",
            "^eaten eaten:ARG1:owls eaten:ARG2:mice",
            ["mice APP_o eaten", "owls APP_s eaten"],
            "(o, s)",
            id="passive with an agent",
        ),
        pytest.param(
            "mice eaten", "^eaten eaten:ARG2:mice", ["mice APP_s eaten"], "(s)", id="passive"
        ),
        pytest.param(
            "Ann tells Bo",
            "^tells tells:ARG1:Ann tells:ARG3:Bo",
            ["Ann APP_s tells", "Bo APP_o tells"],
            "(o, s)",
            id="promotion",
        ),
        pytest.param(
            "Ann wants row",
            "^wants wants:ARG1:Ann wants:ARG2:row row:ARG1:Ann",
            ["Ann APP_s wants", "row APP_o wants"],
            "(o(s))",
            id="subject control",
        ),
        pytest.param(
            "Ann asks Bo row",
            "^asks asks:ARG1:Ann asks:ARG2:Bo asks:ARG3:row row:ARG1:Bo",
            ["Ann APP_s asks", "Bo APP_o asks", "row APP_o2 asks"],
            "(s, o2(s_UNIFY_o))",
            id="object control",
        ),
        pytest.param(
            "Ann rows sings",
            "^rows rows:ARG1:Ann sings:ARG1:Ann rows:_and_c:sings",
            ["Ann APP_s rows", "sings MOD_coord rows"],
            "(s)",
            id="modifier with a shared subject",
        ),
        pytest.param(
            "Ann wants seem row",
            "^wants wants:ARG1:Ann wants:ARG2:seem seem:ARG2:row row:ARG1:Ann",
            ["Ann APP_s wants", "seem APP_o wants", "row APP_o seem"],
            "(o(s))",
            id="raising",
        ),
        pytest.param(
            "Ann while rows sings",
            "^while while:subord:sings while:temp:rows rows:ARG1:Ann sings:ARG1:Ann",
            ["Ann APP_s while", "rows APP_mod2 while", "sings APP_mod while"],
            "(mod(s), mod2(s))",
            id="coordination",
        ),
    ],
)
def test_dm_constructions(words, edges, expected, head_type):
    original = graph(words, edges)
    tree = am.decompose(original)
    assert am.evaluate(tree) == original
    assert [line for line in attachments(tree) if "ART-ROOT" not in line] == expected
    assert tree[2].constant.type == am.Type.parse(head_type)


def test_a_pas_preposition_modifies_by_o_and_takes_s():
    tree = am.decompose(graph("nest in barns", "^nest in:prep_ARG1:nest in:prep_ARG2:barns", "pas"))
    assert attachments(tree)[1:] == ["in MOD_o nest", "barns APP_s in"]


@pytest.mark.parametrize(
    "edges",
    ["", "^a", "^a ^b", "a:ARG1:b", "^a ^b a:ARG1:b", "^a b:ARG1:c d:ARG1:c", "^a a:ARG1:a"],
)
def test_tops_and_components_come_back_exactly(edges):
    original = graph("a b c d", edges)
    assert am.to_graph(am.decompose(original)) == original


def test_anchors_in_running_text_come_back():
    original = graph("Owls hunt", "^hunt hunt:ARG1:Owls")
    original.input = "Owls,hunt  now!"
    tree = am.decompose(original)
    assert [word.form for word in tree.words] == ["Owls", ",", "hunt", "now!"]
    back = am.to_graph(tree)
    assert (back.input, [n.anchors for n in back.nodes]) == (original.input, [[(0, 4)], [(5, 9)]])


@pytest.mark.parametrize("bank", BANKS)
def test_random_graphs_decompose_to_themselves(bank):
    rng = random.Random(0)
    reentrant = 0
    for _ in range(250):
        n_reentrancies = rng.randrange(4)
        original = random_graph(rng, bank, n_reentrancies)
        try:
            tree = am.decompose(original)
        except am.DecompositionError as error:
            assert n_reentrancies, "every forest has a tree"
            assert "does not evaluate" not in error.reason
            continue
        wanted = am.lift_coordination(original) if bank == "psd" else original
        assert relations_by_definition(tree) == relations(wanted)
        reentrant += any(token.constant.type.edges for token in tree.tokens if token.constant)
    assert reentrant > 10


def test_nested_coordination_is_lifted_and_lowered():
    members = "and:CONJ.member:Ann and:CONJ.member:or or:DISJ.member:Bo or:DISJ.member:Cy"
    words = "Ann and Bo or Cy row"
    flat = graph(words, f"^row row:ACT-arg:Ann row:ACT-arg:Bo row:ACT-arg:Cy {members}", "psd")
    lifted = graph(words, f"^row row:ACT-arg:and {members}", "psd")
    assert am.lift_coordination(flat) == lifted == am.evaluate(am.decompose(flat))
    assert am.lower_coordination(lifted) == flat == am.to_graph(am.decompose(flat))


def test_failures_and_losses_are_counted_with_their_reasons():
    members = "and:CONJ.member:a and:CONJ.member:b"
    overlapping = graph("a b", "^a a:ARG1:b", id="overlap")
    overlapping.nodes[0].anchors = [(0, 3)]
    graphs = [
        graph("a b c", "^a a:ARG1:b b:ARG1:c c:ARG1:a", id="cycle"),
        graph("a b", "^a a:ARG1:b", id="fine"),
        graph("a b c d", "^a b:ARG1:a b:ARG2:c d:ARG1:a d:ARG2:c", id="shared"),
        overlapping,
        graph("a and b both", f"^a ^b {members} and:RHEM:both", "psd", id="lossy"),
    ]
    report = am.Report()
    assert [tree.id for tree in am.decompose_all(graphs, report=report)] == ["fine", "lossy"]
    assert report.failures == {
        "the owners of its edges form a cycle": ["cycle"],
        "no well-typed tree builds its reentrancies": ["shared"],
        "its nodes are not distinct tokens of its input": ["overlap"],
    }
    assert (report.graphs, report.trees, report.lifted, report.lossy) == (5, 2, 1, ["lossy"])


def hard_graphs():
    words = " ".join(f"w{i}" for i in range(400))
    chain = (f"w{i}:ARG1:w{i + 1}" for i in range(399))
    yield graph(words, " ".join(["^w0", *chain]))
    yield graph(words, " ".join(["^w0", *(f"w0:ARG2:w{i}" for i in range(1, 400))]))
    # Each of 20 modifiers can hang under either of two arguments.
    shared = (f"w{i}:ARG{n}:w{n}" for i in range(3, 23) for n in (1, 2))
    yield graph(words, " ".join(["^w0 w0:ARG1:w1 w0:ARG2:w2", *shared]))


@pytest.mark.parametrize("hard", list(hard_graphs()), ids=["deep", "wide", "ambiguous"])
def test_the_search_is_bounded(hard):
    with pytest.raises(am.DecompositionError, match="reached its limit"):
        am.decompose(hard, max_steps=100_000)


def test_other_frameworks_are_refused_unless_overridden():
    eds = replace(graph("a b", "^a a:ARG1:b"), framework="eds")
    with pytest.raises(GraphError, match="one of dm, pas, psd"):
        am.decompose(eds)
    assert am.decompose(eds, "dm").framework == "dm"
