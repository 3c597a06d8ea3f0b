"""The tuples that keep two graphs from matching, in a form for people and for JSON."""

from typing import Any

from ..graph import Graph
from ._places import Place
from .matching import Fact, Facts, Match

_ABOUT_EDGES = ("edges", "attributes")


def differences(
    gold: Graph, system: Graph, ours: Facts, theirs: Facts, best: Match
) -> dict[str, list[dict[str, Any]]]:
    """The gold tuples that are `missing`, and the system tuples that are `spurious`."""
    images = {(best.mapping[i], best.mapping[j], key) for i, j, key in best.shared}
    return {
        "missing": _describe(gold, ours, set(best.shared)),
        "spurious": _describe(system, theirs, images),
    }


def _describe(graph: Graph, facts: Facts, shared: set[Fact]) -> list[dict[str, Any]]:
    numbered = list({node.id: node for node in graph.nodes}.values())
    described = []
    for i, j, key in facts.items:
        if (i, j, key) in shared:
            continue
        component, *values = key
        if len(values) == 3 and isinstance(values[0], tuple) and isinstance(values[0][0], Place):
            nodes, values = [place.node for place in values[0]], list(values[1])
        else:
            nodes = [numbered[i], numbered[j]] if component in _ABOUT_EDGES else [numbered[i]]
        ids, labels = [node.id for node in nodes], [node.label for node in nodes]
        described.append({"component": component, "nodes": ids, "labels": labels, "values": values})
    return described
