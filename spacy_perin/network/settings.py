"""The settings of the network and its loss. The defaults are those of the small model."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class NetworkSettings:
    """The shape of the network; docs/configuration.md describes each setting."""

    width: int | None = 256
    fertility: int = 3
    n_layers: int = 2
    n_node_layers: int = 0
    n_attention_heads: int = 4
    feedforward_width: int = 512
    character_width: int = 0
    word_shapes: bool = True
    query_residual: bool = True
    distance_bias: bool = True
    n_mixtures: int = 1
    anchors: Literal["tokens", "pointers"] = "pointers"
    properties: Literal["nodes", "heads"] = "heads"
    anchor_width: int = 128
    edge_width: int = 256
    edge_label_width: int = 64
    edge_attribute_width: int = 64
    layer_dropout: float = 0.0
    word_dropout: float = 0.0
    decoder_dropout: float = 0.0
    head_dropout: float = 0.1
    property_dropout: float = 0.1
    top_dropout: float = 0.1


@dataclass(frozen=True)
class LossSettings:
    """How queries are matched to gold nodes and scored; see docs/configuration.md."""

    matching: Literal["probability", "log"] = "log"
    anchor_masking: bool = True
    max_permutations: int = 2048
    label_target: Literal["shared", "summed"] = "summed"
    label_smoothing: float = 0.0
    focal_power: float = 0.0
    average: Literal["cells", "nodes"] = "nodes"
    gradnorm: bool = False
    gradnorm_alpha: float = 1.5
    gradnorm_interval: int = 8
