"""Elementary Dependency Structures (Oepen and Lønning 2006)."""

from dataclasses import replace

from spacy_perin.frameworks.editing import without_nodes
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import PLAUSIBLE, Candidates, choose_pairs
from spacy_perin.graph import Edge, Graph

_PUNCTUATION = ".?!;,:\"'()[]{} \t\n\f\u201c\u201d\u2018\u2019"
_GLUE = {
    "udef_q",
    "proper_q",
    "pronoun_q",
    "number_q",
    "def_explicit_q",
    "def_implicit_q",
    "compound",
    "appos",
}


@frameworks.register("eds")
def eds() -> Framework:
    return Framework(
        name="eds",
        flavor=1,
        anchoring="span",
        separators=("", "+", "-", "_"),
        text_properties=("CARG", "carg"),
        every_word=True,
        link=link_each_role_once,
        preprocess=trim_anchors,
        postprocess=drop_strays,
    )


def link_each_role_once(candidates: Candidates) -> list[Edge]:
    """A predicate has one argument in each role, and a noun one quantifier: the surest."""
    taken: set[tuple[int, str]] = set()

    def claim(source: int, target: int) -> bool:
        label = candidates.labels[candidates.label_logits[source, target].argmax()]
        slots = {(source, label), (target, "BV-of")} if label == "BV" else {(source, label)}
        free = taken.isdisjoint(slots)
        if free:
            taken.update(slots)
        return free

    presence = candidates.presence
    return candidates.edges(choose_pairs(presence, presence.size, claim, PLAUSIBLE))


def drop_strays(graph: Graph) -> Graph:
    """A node that stands for no word, such as `udef_q` or `compound`, means nothing unlinked."""
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}.union(graph.tops)
    strays = {node.id for node in graph.nodes if node.id not in linked and node.label in _GLUE}
    return without_nodes(graph, strays) if strays else graph


def trim_anchors(graph: Graph) -> Graph:
    """Take punctuation off the ends of anchors.

    Whether it is included is an accident of the grammar, which the MRP metric ignores; so
    this step needs no inverse.
    """

    def trim(start: int, end: int) -> tuple[int, int]:
        text = (graph.input or "")[start:end]
        if not text.strip(_PUNCTUATION):
            return start, end
        return end - len(text.lstrip(_PUNCTUATION)), start + len(text.rstrip(_PUNCTUATION))

    nodes = [replace(node, anchors=[trim(*a) for a in node.anchors]) for node in graph.nodes]
    return replace(graph, nodes=nodes)
