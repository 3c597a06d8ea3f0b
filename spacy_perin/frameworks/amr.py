"""Abstract Meaning Representation (Banarescu et al. 2013) and Chinese AMR (Li et al. 2016)."""

import re
from dataclasses import replace

import numpy as np

from spacy_perin.frameworks.amr_names import NAME, complete_names
from spacy_perin.frameworks.editing import add_node, anchor_each_word, merged
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import Candidates, link_connected
from spacy_perin.graph import Edge, Graph, Node, normal_direction

_WRITTEN_INVERTED = {"domain": "mod", "consist": "consist-of"}
_SINGLE = re.compile(r"(ARG|op|snt)\d+|name")
_PRONOUNS = ("i", "you", "we", "he", "she")


@frameworks.register("amr")
def amr() -> Framework:
    return Framework(
        name="amr",
        flavor=2,
        anchoring="artificial",
        separators=("", "-"),
        properties="nodes",
        link=link_each_role_once,
        preprocess=turn_edges,
        postprocess=complete,
    )


@frameworks.register("camr")
def camr() -> Framework:
    return replace(
        amr(),
        anchoring="optional",
        separators=("",),
        link=link_connected,
        postprocess=restore_edges,
    )


def link_each_role_once(candidates: Candidates) -> list[Edge]:
    """A concept has one name, one argument in each numbered role; a name has one bearer."""
    is_name = np.array([node.label == NAME for node in candidates.nodes])
    bearers = np.where(is_name[:, None], -1, candidates.presence).argmax(0)
    bears = is_name & (np.arange(len(is_name))[:, None] == bearers)
    candidates.restrict(
        once=np.array([bool(_SINGLE.fullmatch(label)) for label in candidates.labels]),
        barred=~bears[:, :, None] & (np.array(candidates.labels) == NAME),
    )
    return link_connected(candidates)


def complete(graph: Graph) -> Graph:
    return restore_edges(complete_names(merge_pronouns(graph)))


def merge_pronouns(graph: Graph) -> Graph:
    """A personal pronoun stands for one person throughout a sentence."""
    pronouns = [node for node in graph.nodes if node.label in _PRONOUNS]
    first = {node.label: node.id for node in reversed(pronouns)}
    return merged(graph, {it.id: first[it.label] for it in pronouns if it.id != first[it.label]})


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
