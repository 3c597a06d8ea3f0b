"""What is particular to each kind of meaning graph. The network never asks for a name."""

from spacy_perin.frameworks import amr, drg, eds, generic, ptg, sdp, ucca
from spacy_perin.frameworks.framework import Framework, frameworks, get_framework

__all__ = [
    "Framework",
    "amr",
    "drg",
    "eds",
    "frameworks",
    "generic",
    "get_framework",
    "ptg",
    "sdp",
    "ucca",
]
