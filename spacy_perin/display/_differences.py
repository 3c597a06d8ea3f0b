"""The parts of two graphs that the MRP metric counts as errors."""

from collections.abc import Iterable
from typing import Any

from ..graph import Edge, Graph, normal_direction
from ..metrics import score_pairs
from ._scene import DETAIL_SIZE, INK, Line

# Blue and vermilion stay apart under every common colour blindness.
MISSING, SPURIOUS = "#0061c2", "#d53e00"


class Marks:
    """One graph's wrong tuples, as `score_pairs` lists them, by node and by edge."""

    def __init__(self, colour: str = INK, tuples: Iterable[dict[str, Any]] = ()) -> None:
        self.colour = colour
        self._nodes: dict[int, set[object]] = {}
        self._edges = set()
        for it in tuples:
            if len(it["nodes"]) == 2:
                self._edges.add((*it["nodes"], it["values"][0]))
            else:
                part = tuple(it["values"]) if it["component"] == "properties" else it["component"]
                self._nodes.setdefault(it["nodes"][0], set()).add(part)

    def of_node(self, id: int) -> set[object]:
        """Any of "labels", "anchors", "tops" and lower-case (property, value) pairs."""
        return self._nodes.get(id, set())

    def has_edge(self, edge: Edge) -> bool:
        source, target, label = normal_direction(edge)
        return (source, target, label and label.lower()) in self._edges


def compare(gold: Graph, system: Graph) -> list[tuple[Graph, Line, Marks]]:
    """Each of the two graphs with its legend and its marks."""
    [result] = score_pairs([(gold, system)], trace=True)["graphs"]
    missing, spurious = result["missing"], result["spurious"]
    sides = [
        (gold, f"gold: {len(missing)} missing from the system's graph", MISSING, missing),
        (system, f"system: {len(spurious)} not in gold; F1 {result['f']:.1%}", SPURIOUS, spurious),
    ]
    return [
        (graph, Line(legend, DETAIL_SIZE, colour), Marks(colour, tuples))
        for graph, legend, colour, tuples in sides
    ]
