"""`semantic_graph` beside spaCy's own tagger, parser, lemmatizer and NER."""

import pytest
import spacy
from spacy.tokens import Doc

import spacy_perin
from spacy_perin import GraphMatcher

stock = pytest.importorskip("en_core_web_sm")

# spaCy's parser and this package's rules disagree on some of these sentences' boundaries.
TEXTS = [
    "Google acquired YouTube in 2006. Dr. Smith didn't sell her shares; she kept them.",
    "Results\n\nsales rose 5% in New York Kim left early... Then what? 1. Mix the flour.",
    "  Café 🎉 </s> \u200b",
    "",
]


def annotations(doc):
    return doc.to_array(Doc._get_array_attrs()).tolist(), doc.tensor.tolist(), doc.text


@pytest.fixture(scope="module")
def expected():
    return [annotations(doc) for doc in stock.load().pipe(TEXTS)]


@pytest.fixture(scope="module")
def nlp():
    nlp = stock.load()
    nlp.add_pipe("semantic_graph")
    return nlp


def test_it_changes_no_annotation_and_parses_the_parsers_sentences(nlp, expected):
    docs = list(nlp.pipe(TEXTS))
    assert [annotations(doc) for doc in docs] == expected
    assert docs[0].ents and docs[0].has_annotation("DEP") and docs[0].has_annotation("TAG")
    alone = spacy_perin.load()
    for sentence in [*docs[0].sents, *docs[1].sents]:
        doc = alone.make_doc(sentence.text)
        for token in doc:
            token.is_sent_start = token.i == 0
        assert sentence._.graph == alone(doc)._.graph


def test_the_pipeline_saves_and_loads(nlp, expected, tmp_path):
    nlp.to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe(TEXTS))
    assert [annotations(doc) for doc in docs] == expected
    assert docs[0]._.graph == nlp(TEXTS[0])._.graph


def test_graphs_meet_entities_and_tags(nlp):
    doc = nlp("Microsoft hired a lawyer. Mary Smith hired a cook.")
    hirers = [predicate.get("ARG1") for predicate in doc._.graph.predicates()]
    assert [it.span.ents[0].label_ for it in hirers] == ["ORG", "PERSON"]
    matcher = GraphMatcher()
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB"}}
    firm = {"LEFT_ID": "verb", "RIGHT_ID": "firm", "RIGHT_ATTRS": {"ENT_TYPE": "ORG"}}
    matcher.add("acts", [[verb, firm]])
    assert [match["firm"].text for match in matcher(doc)] == ["Microsoft"]
