"""Compositional structure for DM, PAS and PSD graphs: the AM+ algebra and its dependency trees.

The methods are those of Groschwitz et al. 2018 (types, decoding), Lindemann et al. 2019
(decomposition) and Donatelli et al. 2020 (AM+, comparison, normalisation).
"""

from .comparison import compare
from .conll import format_tree, read_trees, write_trees
from .constants import LEX, Constant
from .coordination import lift_coordination, lower_coordination
from .decoder import Decoder, Decoding
from .decomposition import MAX_STEPS, Report, decompose, decompose_all
from .errors import AlgebraError, DecompositionError, IllTypedError
from .evaluation import evaluate, term_types, to_graph
from .normalization import normalization_steps, normalize
from .parallel import ParallelReport, parallel_sentences
from .patterns import Triple, pattern, signature
from .pictures import picture
from .tables import format_comparison
from .trees import Token, Tree
from .types import Type
from .vocabulary import NO_TARGET, Targets, Vocabulary

__all__ = [
    "LEX",
    "MAX_STEPS",
    "NO_TARGET",
    "AlgebraError",
    "Constant",
    "Decoder",
    "Decoding",
    "DecompositionError",
    "IllTypedError",
    "ParallelReport",
    "Report",
    "Targets",
    "Token",
    "Tree",
    "Triple",
    "Type",
    "Vocabulary",
    "compare",
    "decompose",
    "decompose_all",
    "evaluate",
    "format_comparison",
    "format_tree",
    "lift_coordination",
    "lower_coordination",
    "normalization_steps",
    "normalize",
    "parallel_sentences",
    "pattern",
    "picture",
    "read_trees",
    "signature",
    "term_types",
    "to_graph",
    "write_trees",
]
