import json
import pickle

import pytest
from spacy.tokens import Doc, DocBin

from spacy_perin import GraphError, PipelineError

TEXT = "Mira paints boats.  The old goat slept.\n\nMcKay did not sing. "


def everything(doc):
    graphs = [doc._.graph, *(sentence._.graph for sentence in doc.sents)]
    return [
        (
            g.to_mrp(),
            [(n.score, [s.text for s in n.spans]) for n in g.nodes],
            [e.score for e in g.edges],
        )
        for g in graphs
    ]


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


def through_json(doc):
    data = json.dumps(doc.to_json(underscore=["graph_data"]))
    return Doc(doc.vocab).from_json(json.loads(data))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
        through_docbin,
        through_json,
    ],
)
def test_graphs_survive(trained, copy):
    doc = trained(TEXT)
    assert len(doc._.graph.tops) == 3
    assert everything(copy(doc)) == everything(doc)


@pytest.mark.filterwarnings("ignore:.*W101")
def test_joined_docs_have_the_graphs_of_their_parts(trained):
    parts = [trained("Mira paints boats."), trained("The old goat slept.")]
    joined = Doc.from_docs(parts)
    assert [sentence._.graph for sentence in joined.sents] == [part._.graph for part in parts]
    assert joined._.graph == trained(joined.text)._.graph


def test_a_sentence_cut_out_keeps_its_own_graph_alone(trained):
    sentence = list(trained(TEXT).sents)[1]
    assert sentence.as_doc(copy_user_data=True)._.graph == sentence._.graph


def test_the_doc_graph_is_the_union_of_its_sentences(trained):
    doc = trained(TEXT)
    graph = doc._.graph
    graph.validate()
    assert graph.input == TEXT
    words = [
        (node.label, sentence.text[start:end])
        for sentence in doc.sents
        for node in sentence._.graph.nodes
        for start, end in node.anchors
    ]
    assert [(n.label, TEXT[i:j]) for n in graph.nodes for i, j in n.anchors] == words
    assert [(n.label, span.text) for n in graph.nodes for span in n.spans] == words
    assert all(0 <= item.score <= 1 for item in graph.nodes + graph.edges)


def test_only_whole_sentences_have_graphs(trained):
    doc = trained(TEXT)
    _, second, third = doc.sents
    assert len(doc[second.start : third.end]._.graph.tops) == 2
    assert doc[second.start + 1 : third.end]._.graph is None
    assert trained.make_doc(TEXT)._.graph is None
    assert trained.make_doc(TEXT)._.graphs == {}


def test_parsing_again_replaces_the_old_sentences(trained):
    doc = trained(TEXT)
    for token in doc[1:]:
        token.is_sent_start = False
    assert len(trained(doc)._.graph.tops) == 1


def test_merged_tokens_keep_the_graph(trained):
    doc = trained(TEXT)
    expected = doc._.graph
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert doc._.graph == expected


def test_a_graph_of_another_text_is_refused(trained):
    with pytest.raises(GraphError, match="is not the text"):
        trained.make_doc("Owls hunt.")._.graph = trained("Mira paints boats.")._.graph


def test_a_newer_format_is_refused(trained):
    doc = trained.make_doc("Owls hunt.")
    doc[:]._.graph_data = '{"version": 99}'
    with pytest.raises(PipelineError, match="Upgrade"):
        doc._.graphs.items()
