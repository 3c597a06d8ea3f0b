"""`Doc._.derivations` and `Span._.derivations`: the AM dependency trees behind graphs.

On its way between a parser and a Doc, a graph carries its trees in `extra`, as `.amconll` rows.
"""

from dataclasses import replace

from spacy.tokens import Doc, Span

from spacy_perin.am import Tree, format_tree
from spacy_perin.am.conll import decode_tree
from spacy_perin.formats._entries import Block
from spacy_perin.graph import Graph
from spacy_perin.pipeline import extensions
from spacy_perin.pipeline.extensions import DERIVATIONS


def install() -> None:
    for kind in (Doc, Span):
        kind.set_extension("derivations", getter=all_derivations, force=True)


def attach(graph: Graph, tree: Tree) -> None:
    graph.extra[DERIVATIONS] = [format_tree(replace(tree, input=None))]


def attached(graph: Graph) -> list[Tree]:
    """Their anchors index the graph's input."""
    trees = []
    for rows in graph.extra.get(DERIVATIONS, ()):
        block = Block(f"the derivation of graph {graph.id!r}")
        for number, row in enumerate(rows.rstrip("\n").split("\n"), 1):
            block.add(number, row)
        trees.append(replace(decode_tree(block), id=graph.id, input=graph.input))
    return trees


def all_derivations(text: Doc | Span) -> dict[str, list[Tree]]:
    """For each AM parser's key, a tree for each sentence, or for each piece of one that was cut."""
    trees: dict[str, list[Tree]] = {}
    for _, data in extensions.stored(text):
        for key in extensions.keys_in(data):
            if (graph := extensions.decode_graph(data, (key,))) and (own := attached(graph)):
                trees.setdefault(key, []).extend(own)
    return trees


install()
