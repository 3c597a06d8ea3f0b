"""`Token._.nodes` and `Span._.nodes`: from words to the nodes that they evoke."""

from spacy.tokens import Span, Token

from spacy_perin.graph import NodeView
from spacy_perin.pipeline.extensions import first_graph


def install() -> None:
    for kind in (Token, Span):
        kind.set_extension("nodes", getter=nodes_at, force=True)


def nodes_at(words: Token | Span) -> list[NodeView]:
    """The nodes that overlap the words, each in its own sentence's graph, narrowest first."""
    doc = words.doc
    span = words if isinstance(words, Span) else doc[words.i : words.i + 1]
    sentences = span.sents if doc.has_annotation("SENT_START") else [doc[:]]
    graphs = (first_graph(sentence) for sentence in sentences)
    return [node for graph in graphs if graph and graph.nodes for node in graph.view().at(span)]


install()
