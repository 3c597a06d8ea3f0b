"""The bi-lexical frameworks of Semantic Dependency Parsing (Oepen et al. 2015): DM, PAS, PSD."""

from functools import partial

from spacy_perin.frameworks.editing import renumbered
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import link_freely
from spacy_perin.graph import Graph, Node


def bilexical(name: str) -> Framework:
    return Framework(
        name=name,
        flavor=0,
        anchoring="span",
        splits_tokens=True,
        separators=("", "_", "+"),
        properties="apart",
        many_tops=True,
        link=link_freely,
        postprocess=one_node_a_word,
    )


for _name in ("dm", "pas", "psd"):
    frameworks.register(_name, func=partial(bilexical, _name))


def one_node_a_word(graph: Graph) -> Graph:
    """Put the nodes in the text's order. Of two that overlap, a top stays, or else the surer."""
    taken: set[int] = set()
    kept: list[Node] = []
    for node in sorted(graph.nodes, key=lambda n: (n.id not in graph.tops, -(n.score or 0))):
        characters = range(*node.anchors[0])
        if taken.isdisjoint(characters):
            taken.update(characters)
            kept.append(node)
    return renumbered(graph, sorted(kept, key=lambda node: node.anchors))
