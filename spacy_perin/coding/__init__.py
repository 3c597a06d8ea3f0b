"""Between graphs and the classes that the network predicts, in both directions."""

from spacy_perin.coding.alignment import Aligned, align
from spacy_perin.coding.assembly import Prediction, assemble, finish
from spacy_perin.coding.calibration import Calibration
from spacy_perin.coding.inventory import Inventory
from spacy_perin.coding.learning import Resources, learn_inventory
from spacy_perin.coding.targets import Priors, Target, encode

__all__ = [
    "Aligned",
    "Calibration",
    "Inventory",
    "Prediction",
    "Priors",
    "Resources",
    "Target",
    "align",
    "assemble",
    "encode",
    "finish",
    "learn_inventory",
]
