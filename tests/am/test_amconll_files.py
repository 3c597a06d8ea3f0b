import io
from dataclasses import replace

import pytest
from am_samples import PARALLEL, corpora, graph, graphs, relations

from spacy_perin import FormatError, GraphError, am, read, write

SAMPLE = """\
#id:#7
#framework:dm
#parser:by a model
1|Owls|_|owl|NNS|O|(x<root> / --LEX--)|~~n:x|()|2|APP_s|true
2|hoot|_|hoot|VBP|O|(x<root> / --LEX-- :ARG1 (x1<s>))|~~v:e-i|(s())|4|APP_art-snt1|true|a=b
3|.|_|_|.|O|_|_|_|0|IGNORE|false
4|ART-ROOT|_|ART-ROOT|ART-ROOT|_|(x<root> / --LEX-- :art-snt1 (x1<art-snt1>))|$LEMMA$|(art-snt1())|0|ROOT|true

""".replace("|", "\t")  # noqa: E501


def trees_in(text, **options):
    return list(am.read_trees(io.BytesIO(text.encode()), **options))


def test_every_column_and_header_is_written_back():
    (tree,) = trees_in(SAMPLE)
    assert am.format_tree(tree) == SAMPLE


def test_a_file_reads_as_graphs(tmp_path):
    (tmp_path / "a.amconll").write_text(SAMPLE)
    (result,) = read(tmp_path / "a.amconll")
    assert (result.id, result.framework, result.input) == ("7", "dm", "Owls hoot .")
    assert relations(result) == {(None, "top", 1), (1, "ARG1", 0)}
    assert result.nodes[0].label == "owl"
    assert result.nodes[0].properties == {"pos": "NNS", "frame": "n:x"}


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n \n" + text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: "# a comment\n" + text.replace("true", "True"),
    ],
)
def test_untidy_files_read_like_clean_ones(variant):
    text = SAMPLE + SAMPLE[SAMPLE.index("1\t") :] + SAMPLE
    assert trees_in(variant(text)) == trees_in(text)
    assert [tree.id for tree in trees_in(text)] == ["7", "", "7"]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\tNNS", "", 4, "found 11"),
        ("3\t.", "5\t.", 6, "'5' where 3 is due"),
        ("\t2\tAPP_s", "\ttwo\tAPP_s", 4, "not a position"),
        ("\t2\tAPP_s", "\t9\tAPP_s", 4, "is not a token"),
        ("false", "no", 6, "not true or false"),
        ("a=b", "5:2", 5, "reversed"),
        ("(s())", "(s()", 5, "is not a type"),
        ("(x1<s>))", "(x1<s>)", 5, "is not a constant"),
        ("APP_s", "APP_o", 4, r"token 1 \('Owls'\): APP_o to token 2 fails"),
        ("4\tART-ROOT", "4\tend", 7, "does not end in ART-ROOT"),
        (SAMPLE[SAMPLE.index("1\t") :], "", 3, "does not end in ART-ROOT"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_file_and_the_line(tmp_path, old, new, line, cause):
    path = tmp_path / "bad.amconll"
    path.write_text(SAMPLE + SAMPLE.replace(old, new))
    for reader in (am.read_trees, read):
        with pytest.raises(FormatError, match=cause) as caught:
            list(reader(path))
        assert (caught.value.path, caught.value.line) == (str(path), 8 + line)


def test_ill_typed_trees_can_be_read_on_request():
    (tree,) = trees_in(SAMPLE.replace("APP_s", "APP_o"), check=False)
    assert tree[1].operation == "APP_o"


def test_normalized_trees_survive_a_file(tmp_path):
    trees = [t for name in PARALLEL for t in am.normalize(*map(am.decompose, graphs(name)))]
    am.write_trees(trees, tmp_path / "a.amconll.gz")
    assert list(am.read_trees(tmp_path / "a.amconll.gz")) == trees


def test_graphs_survive_a_file_and_losses_are_counted(tmp_path):
    spaced = replace(graph("# 1", "^# #:ARG1:1"), input="#\t1 ")
    originals = [*(g for bank in corpora() for g in bank), spaced]
    cycle = graph("a b", "^a a:ARG1:b b:ARG1:a")
    lost = write([cycle, *originals], tmp_path / "a.amconll")
    assert lost == {"graphs without a tree (the owners of its edges form a cycle)": 1}
    assert [replace(g, extra={}) for g in read(tmp_path / "a.amconll")] == originals


@pytest.mark.parametrize("label", ["part-of", "two words"])
def test_a_label_that_would_be_misread_is_not_written(tmp_path, label):
    original = graph("a b", "^a a:ARG1:b")
    original.edges[0].label = label
    with pytest.raises(GraphError, match=f"tree '1', token 2: .* edge label '{label}'"):
        write([original], tmp_path / "a.amconll")
    assert not list(tmp_path.iterdir())
