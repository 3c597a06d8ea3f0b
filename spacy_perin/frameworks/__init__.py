"""What is particular to each kind of meaning graph. The network never asks for a name."""

from spacy_perin.frameworks import eds
from spacy_perin.frameworks.framework import Framework, frameworks, get_framework

__all__ = ["Framework", "eds", "frameworks", "get_framework"]
