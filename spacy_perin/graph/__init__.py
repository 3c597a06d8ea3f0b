"""Semantic graphs as the MRP shared tasks define them (Oepen et al. 2019, 2020)."""

from ._inversion import normal_direction, normal_label
from ._matcher import GraphMatcher, Match
from ._model import Edge, Graph, Node
from ._mrp import MAX_NESTING, MAX_NODES
from ._patterns import PatternError
from ._phrases import Phrase
from ._predicates import Argument, Predicate
from ._union import union
from ._view import GraphView, Link, NodeView

__all__ = [
    "MAX_NESTING",
    "MAX_NODES",
    "Argument",
    "Edge",
    "Graph",
    "GraphMatcher",
    "GraphView",
    "Link",
    "Match",
    "Node",
    "NodeView",
    "PatternError",
    "Phrase",
    "Predicate",
    "normal_direction",
    "normal_label",
    "union",
]
