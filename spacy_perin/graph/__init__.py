"""Semantic graphs as the MRP shared tasks define them (Oepen et al. 2019, 2020)."""

from ._inversion import normal_direction, normal_label
from ._model import Edge, Graph, Node
from ._mrp import MAX_NESTING, MAX_NODES
from ._union import union

__all__ = [
    "MAX_NESTING",
    "MAX_NODES",
    "Edge",
    "Graph",
    "Node",
    "normal_direction",
    "normal_label",
    "union",
]
