"""A bi-lexical graph as a row of tokens with edges between their positions."""

from collections.abc import Sequence
from itertools import pairwise

from ..formats._text import Span, cover, join_tokens
from ..graph import Graph, Node
from .errors import DecompositionError
from .trees import BLANK, TOP, Token, Tree

Dependency = tuple[int, str, int]

NOT_TOKENS = "its nodes are not distinct tokens of its input"


def token_spans(*graphs: Graph) -> list[Span]:
    """The tokens of graphs over one text: their nodes, and the words between those.

    Raises:
        DecompositionError: If an anchor is blank, or two overlap without being equal.
    """
    text = graphs[0].input or ""
    spans = cover(text, (span for graph in graphs for node in graph.nodes for span in node.anchors))
    overlap = any(end > start for (_, end), (start, _) in pairwise(spans))
    if overlap or not all(text[start:end].strip() for start, end in spans):
        raise DecompositionError(graphs[0].id, NOT_TOKENS)
    return spans


def sentence_of(graph: Graph, spans: Sequence[Span]) -> tuple[Tree, set[int], set[Dependency]]:
    """A tree that ignores every word, the positions of the nodes, and the edges.

    The artificial root has an edge to each top.
    """
    text = graph.input or ""
    forms = [" ".join(text[start:end].split()) for start, end in spans]
    plain = join_tokens(forms) == (text, list(spans))
    nodes = {node.anchors[0]: node for node in graph.nodes if len(node.anchors) == 1}
    words = [
        _word(form, nodes.get(span), None if plain else span)
        for form, span in zip(forms, spans, strict=True)
    ]
    if not nodes.keys() <= set(spans) or len(nodes) < len(graph.nodes):
        raise DecompositionError(graph.id, NOT_TOKENS)
    position = {nodes[span].id: i for i, span in enumerate(spans, 1) if span in nodes}
    edges = {(position[e.source], e.label or "", position[e.target]) for e in graph.edges}
    edges |= {(len(words) + 1, TOP, position[top]) for top in graph.tops}
    tree = Tree.of(words, graph.id, graph.framework, None if plain else text)
    return tree, set(position.values()), edges


def _word(form: str, node: Node | None, anchor: Span | None) -> Token:
    if node is None:
        return Token(form, anchor=anchor)
    pos, frame = (str(node.properties.get(name, BLANK)) for name in ("pos", "frame"))
    return Token(form, node.label or BLANK, pos, label=f"~~{frame}", anchor=anchor)
