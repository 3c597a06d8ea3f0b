"""BERT and RoBERTa on packed rows.

transformers' own classes pad, and are slow to import.
"""

from typing import Any

import torch
from torch import Tensor, nn

from spacy_perin.network.dropout import Dropout
from spacy_perin.network.packing import Packing, attend
from spacy_perin.network.recomputing import recomputed

_MODEL_TYPES = ("bert", "camembert", "roberta", "xlm-roberta")
_LAYER_PARTS = {
    "attention": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "attention_output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "norm": ["output.LayerNorm"],
}


class Bert(nn.Module):
    """Built from a transformers config; it loads its own weights or that library's."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.config = config
        width = config["hidden_size"]
        self.first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self.embeddings = nn.ModuleDict(
            {
                "word_embeddings": _table(config["vocab_size"], width),
                "position_embeddings": _table(config["max_position_embeddings"], width),
                "token_type_embeddings": _table(config["type_vocab_size"], width),
                "LayerNorm": nn.LayerNorm(width, config["layer_norm_eps"]),
            }
        )
        self.dropout = Dropout(config["hidden_dropout_prob"])
        self.layers = nn.ModuleList(_Layer(config) for _ in range(config["num_hidden_layers"]))
        self.register_load_state_dict_pre_hook(_rename)

    @staticmethod
    def fits(config: dict[str, Any]) -> bool:
        is_plain = config.get("hidden_act") == "gelu" and not config.get("is_decoder")
        return is_plain and config["model_type"] in _MODEL_TYPES

    def forward(self, ids: Tensor, packing: Packing) -> list[Tensor]:
        """The packed output of each layer."""
        words, positions, types, norm = self.embeddings.values()
        x = words(ids) + positions(packing.positions() + self.first_position)
        states = [self.dropout(norm(x + types.get_parameter("weight")[0]))]
        for layer in self.layers:
            states.append(layer(states[-1], packing))
        return states[1:]


class _Layer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.n_heads: int = config["num_attention_heads"]
        self.attention_dropout: float = config["attention_probs_dropout_prob"]
        self.attention = nn.Linear(width, 3 * width)
        self.attention_output = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.widen = nn.Linear(width, config["intermediate_size"])
        self.narrow = nn.Linear(config["intermediate_size"], width)
        self.norm = nn.LayerNorm(width, epsilon)
        self.dropout = Dropout(config["hidden_dropout_prob"])

    def forward(self, x: Tensor, packing: Packing) -> Tensor:
        query, key, value = self.attention(x).view(len(x), 3, self.n_heads, -1).unbind(1)
        dropout = self.attention_dropout if self.training else 0.0
        attended = attend(query, key, value, packing, packing, dropout).flatten(1)
        x = self.attention_norm(x + self.dropout(self.attention_output(attended)))
        x = self.norm(x + self.dropout(recomputed(self._narrowed, self.widen(x))))
        return x

    def _narrowed(self, wide: Tensor) -> Tensor:
        output: Tensor = self.narrow(nn.functional.gelu(wide))
        return output


def _table(n_rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(n_rows, width, _weight=torch.empty(n_rows, width))


def _rename(module: Bert, tensors: dict[str, Tensor], prefix: str, *_: Any) -> None:
    for i in range(len(module.layers)):
        for name, parts in _LAYER_PARTS.items():
            for kind in ("weight", "bias"):
                keys = [f"{prefix}encoder.layer.{i}.{part}.{kind}" for part in parts]
                if keys[0] in tensors:
                    joined = torch.cat([tensors.pop(key) for key in keys])
                    tensors[f"{prefix}layers.{i}.{name}.{kind}"] = joined
