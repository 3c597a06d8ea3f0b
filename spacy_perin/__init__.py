"""Meaning graphs for spaCy. Importing this package imports neither spaCy nor PyTorch."""

from typing import TYPE_CHECKING

from spacy_perin.errors import FormatError, GraphError, PerinError, PipelineError
from spacy_perin.formats import read, write
from spacy_perin.graph import Edge, Graph, GraphMatcher, Node, PatternError
from spacy_perin.metrics import score

if TYPE_CHECKING:
    from spacy.language import Language

__version__ = "0.1.0"
__all__ = [
    "Edge",
    "FormatError",
    "Graph",
    "GraphError",
    "GraphMatcher",
    "Node",
    "PatternError",
    "PerinError",
    "PipelineError",
    "load",
    "read",
    "score",
    "write",
]


def load(*frameworks: str) -> Language:
    """An English pipeline with the bundled model of each framework; by default EDS."""
    from spacy_perin.pipeline import load_bundled

    return load_bundled(frameworks or ("eds",))
