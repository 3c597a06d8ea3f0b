"""Between graphs and the classes that the network predicts, in both directions."""

from spacy_perin.coding.alignment import Aligned, align
from spacy_perin.coding.assembly import Prediction, assemble
from spacy_perin.coding.inventory import Inventory
from spacy_perin.coding.selection import select_queries
from spacy_perin.coding.targets import Priors, Target, encode

__all__ = [
    "Aligned",
    "Inventory",
    "Prediction",
    "Priors",
    "Target",
    "align",
    "assemble",
    "encode",
    "select_queries",
]
