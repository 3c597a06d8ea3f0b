"""All that knows spaCy. Importing it registers the component and the functions of its configs."""

from spacy_perin.pipeline import architectures, checkpoints, corpus, lookup, mixing, optimizer
from spacy_perin.pipeline.component import SemanticGraph
from spacy_perin.pipeline.factory import load_bundled, make_semantic_graph

__all__ = [
    "SemanticGraph",
    "architectures",
    "checkpoints",
    "corpus",
    "load_bundled",
    "lookup",
    "make_semantic_graph",
    "mixing",
    "optimizer",
]
