"""Elementary Dependency Structures (Oepen and Lønning 2006)."""

from dataclasses import replace

from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import Candidates, link_likely
from spacy_perin.graph import Edge, Graph

_PUNCTUATION = ".?!;,:\"'()[]{} \t\n\f\u201c\u201d\u2018\u2019"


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
    )


def link_each_role_once(candidates: Candidates) -> list[Edge]:
    """A predicate has one argument in each role, and a noun one quantifier: the surest."""
    taken: set[tuple[int, str | None]] = set()
    edges = []
    for edge in sorted(link_likely(candidates), key=lambda edge: -(edge.score or 0)):
        slots = {(edge.source, edge.label)}
        if edge.label == "BV":
            slots.add((edge.target, "BV-of"))
        if taken.isdisjoint(slots):
            taken |= slots
            edges.append(edge)
    return sorted(edges, key=lambda edge: (edge.source, edge.target))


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
