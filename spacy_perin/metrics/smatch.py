"""Smatch (Cai and Knight 2013): the triples that two AMRs share under the best node mapping."""

from ..graph import Graph
from . import mrp
from .matching import Fact, Facts

COMPONENTS = ("tops", "labels", "properties", "edges")


def tuples(graph: Graph) -> Facts:
    """MRP's tuples, less anchors and edge attributes. A `:wiki` link counts as a property."""
    facts = mrp.tuples(graph)
    kept: list[Fact] = [fact for fact in facts.items if fact[2][0] in COMPONENTS]
    for i, node in enumerate({node.id: node for node in graph.nodes}.values()):
        if "wiki" in node.extra:
            kept.append((i, i, ("properties", "wiki", str(node.extra["wiki"]).lower())))
    return Facts(facts.n_nodes, kept)
