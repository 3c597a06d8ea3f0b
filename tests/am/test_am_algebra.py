import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from am_samples import relations

from spacy_perin import am
from spacy_perin.am import Constant, Token, Tree, Type


def tree(*rows):
    """Each row is a form, a constant, its type, a head and an operation."""
    rows += (("ART-ROOT", "(r<root> / --LEX-- :art-snt1 (t<t>))", "(t)", 0, "ROOT"),)
    return Tree(
        tuple(
            Token(form, form.lower(), "_", Constant.parse(graph, type_), "_", head, operation)
            for form, graph, type_, head, operation in rows
        )
    )


NOUN = "(n<root> / --LEX--)", "()"
INTRANSITIVE = "(v<root> / --LEX-- :ARG1 (x<s>))", "(s)"
OBJECT_CONTROL = tree(
    ("Ann", *NOUN, 2, "APP_s"),
    (
        "asks",
        "(v<root> / --LEX-- :ARG1 (x<s>) :ARG2 (y<o>) :ARG3 (z<o2>))",
        "(s, o2(s_UNIFY_o))",
        6,
        "APP_t",
    ),
    ("Bo", *NOUN, 2, "APP_o"),
    ("to", "(u<root, m>)", "(m)", 5, "MOD_m"),
    ("row", *INTRANSITIVE, 2, "APP_o2"),
)


def test_importing_needs_neither_torch_nor_spacy():
    code = "import sys, spacy_perin.am; sys.exit(bool({'torch', 'spacy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("( )", "()"),
        ("(s,o)", "(o(), s())"),
        ("(o(s), s)", "(o(s()))"),
        ("(op2(s), op1(s()))", "(op1(s()), op2(s()))"),
        ("(a(b(c), c))", "(a(b(c())))"),
        ("(s, o2(s_UNIFY_o))", "(o2(s_UNIFY_o()), s())"),
        ("(a(y_UNIFY_c, b(c)))", "(a(b(c()), y_UNIFY_c()))"),
    ],
)
def test_type_notation(text, canonical):
    assert str(Type.parse(text)) == canonical
    assert Type.parse(text) == Type.parse(canonical)


@pytest.mark.parametrize(
    "text",
    [
        *("", "_", "s", "(s", "(s))", "(s o)", "(s,)", "(,s)", "(s()())", "()()", "(x_UNIFY_s)"),
        *("(a(b(a)))", "(a(x_UNIFY_b, y_UNIFY_b))", "(a(x_UNIFY_b, x_UNIFY_c))", "(a" * 5000),
    ],
    ids=lambda text: text[:30],
)
def test_malformed_types_are_refused(text):
    with pytest.raises(am.AlgebraError):
        Type.parse(text)


def test_a_request_renames_nodes_but_not_edge_labels():
    nested = Type.parse("(a(x_UNIFY_b(z_UNIFY_c), y_UNIFY_c))")
    assert nested.request("a") == Type.parse("(x(z_UNIFY_y))")
    assert nested.without("a") == Type.parse("(b(z_UNIFY_c))")


def test_constants_are_equal_however_they_are_written():
    one = Constant.parse("(i_7<root> / --LEX--  :ARG1 (i_2<s>)  :_and/or_c-of (k<c>))", "(c, s)")
    other = Constant.parse("(a<c> :_and/or_c (b <root>/ --LEX-- :ARG1 (c<s>)))", "(s, c)")
    assert one == other == Constant.parse(str(one), str(one.type))
    assert one.edges == {(am.LEX, "ARG1", "s"), ("c", "_and/or_c", am.LEX)}


@pytest.mark.parametrize(
    ("graph", "type_", "cause"),
    [
        ("(a<root> / --LEX--", "()", "is not a constant"),
        ("(a<root> / --LEX--) x", "()", "is not a constant"),
        ("(a<root> / --LEX-- (b<s>))", "(s)", "is not a constant"),
        (")", "()", "is not a constant"),
        ("(a / --LEX--)", "()", "exactly one <root>"),
        ("(a<root> / person :ARG0-of (b / --LEX--))", "()", "not bi-lexical"),
        ("(a<root> / --LEX-- :x (b<s>) :y (c<s>))", "(s)", "not bi-lexical"),
        ("(a<root, s> / --LEX--)", "(s)", "not bi-lexical"),
        (INTRANSITIVE[0], "()", "s is not in the type"),
        (NOUN[0], "(s)", "marks no node"),
    ],
)
def test_malformed_constants_are_refused(graph, type_, cause):
    with pytest.raises(am.AlgebraError, match=cause):
        Constant.parse(graph, type_)


def test_object_control_with_a_vacuous_modifier():
    graph = am.evaluate(OBJECT_CONTROL)
    edges = {(1, "ARG1", 0), (1, "ARG2", 2), (1, "ARG3", 4), (4, "ARG1", 2)}
    assert relations(graph) == {(None, "top", 1), *edges}
    assert [(n.label, graph.input[slice(*n.anchors[0])]) for n in graph.nodes] == [
        ("ann", "Ann"),
        ("asks", "asks"),
        ("bo", "Bo"),
        ("row", "row"),
    ]


def test_a_constant_can_be_a_single_edge():
    preposition = tree(
        ("nests", *NOUN, 4, "APP_t"),
        ("in", "(u<root, x> :LOC-of (v<m>))", "(m, x)", 1, "MOD_m"),
        ("barns", *NOUN, 2, "APP_x"),
    )
    assert relations(am.evaluate(preposition)) == {(None, "top", 0), (0, "LOC", 2)}


def test_lexical_labels_are_expanded():
    ann = replace(OBJECT_CONTROL[1], pos="NNP", label="$FORM$-$POS$~~named:x")
    node = am.evaluate(OBJECT_CONTROL.with_tokens({1: ann})).nodes[0]
    assert (node.label, node.properties) == ("Ann-NNP", {"pos": "NNP", "frame": "named:x"})


@pytest.mark.parametrize(
    ("position", "changes", "blamed", "cause"),
    [
        (1, {"operation": "APP_x"}, 1, "has no source x"),
        (1, {"operation": "APP_o"}, 3, "token 1 already fills o"),
        (1, {"operation": "MOD_s"}, 1, "s is not an origin"),
        (1, {"operation": "SUBJ"}, 1, "is not APP_x"),
        (1, {"operation": "ROOT", "head": 0}, 1, "the last token"),
        (1, {"operation": "IGNORE"}, 1, "needs head 0"),
        (1, {"head": 9}, 1, "is not a token"),
        (1, {"constant": None}, 1, "no constant"),
        (2, {"head": 5}, 1, "cycle"),
        (5, {"operation": "IGNORE", "head": 0}, 4, "token 5, is ignored"),
        (5, {"constant": Constant.parse(*NOUN)}, 5, r"type \(\), but the head requests \(s\(\)\)"),
        (5, {"operation": "MOD_s"}, 3, "o2 must be filled first"),
        (4, {"constant": Constant.of("(m(s))", root="m")}, 4, "m has a request"),
        (4, {"constant": Constant.of("(m, o)", [("m", "x", "o")], "m")}, 4, r"leaves \(o\(\)\)"),
        (6, {"constant": Constant.of("(t, u)", [("t", "x", "u")], "t")}, 6, "nothing fills u"),
    ],
)
def test_an_ill_typed_tree_names_the_token_and_the_cause(position, changes, blamed, cause):
    broken = OBJECT_CONTROL.with_tokens({position: replace(OBJECT_CONTROL[position], **changes)})
    with pytest.raises(am.IllTypedError, match=cause) as caught:
        am.evaluate(broken)
    message = str(pickle.loads(pickle.dumps(caught.value)))
    assert message.startswith(f"token {blamed} ({broken[blamed].form!r}): ")


def test_deep_trees_do_not_overflow_the_stack():
    rows = [("very", *INTRANSITIVE, i + 1, "MOD_s") for i in range(1, 3000)]
    assert len(am.evaluate(tree(*rows, ("deep", *NOUN, 3001, "APP_t"))).edges) == 2999
