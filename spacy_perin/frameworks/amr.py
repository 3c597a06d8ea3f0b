"""Abstract Meaning Representation (Banarescu et al. 2013) and Chinese AMR (Li et al. 2016)."""

from dataclasses import replace

from spacy_perin.frameworks.editing import add_node, anchor_each_word
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import link_connected
from spacy_perin.graph import Edge, Graph, Node, normal_direction

_WRITTEN_INVERTED = {"domain": "mod", "consist": "consist-of"}


@frameworks.register("amr")
def amr() -> Framework:
    return Framework(
        name="amr",
        flavor=2,
        anchoring="artificial",
        separators=("", "-"),
        properties="nodes",
        link=link_connected,
        preprocess=turn_edges,
        postprocess=restore_edges,
    )


@frameworks.register("camr")
def camr() -> Framework:
    return replace(amr(), anchoring="optional", separators=("",))


def turn_edges(graph: Graph) -> Graph:
    """Turn inverted edges round, so that a relation has one form."""
    edges = [Edge(*normal_direction(edge), edge.attributes) for edge in graph.edges]
    return replace(graph, edges=edges)


def restore_edges(graph: Graph) -> Graph:
    """Write `mod` and `consist-of` as is customary, and join the pieces of a cut sentence."""
    for edge in graph.edges:
        predicative = edge.label == "domain" and edge.source in graph.tops
        if edge.label in _WRITTEN_INVERTED and not predicative:
            edge.source, edge.target = edge.target, edge.source
            edge.normal, edge.label = edge.label, _WRITTEN_INVERTED[edge.label]
    if len(graph.tops) > 1:
        root = add_node(graph, Node(label="multi-sentence"))
        graph.edges += [Edge(root, top, f"snt{i}") for i, top in enumerate(graph.tops, 1)]
        graph.tops = [root]
    return anchor_each_word(graph)
