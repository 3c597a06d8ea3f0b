"""Pretrained transformers, by way of the transformers library."""

import json
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from spacy_perin.network.bert import Bert
from spacy_perin.network.packing import Packing


class PaddedTransformer(nn.Module):
    """An encoder that `Bert` does not cover, such as DeBERTa or ELECTRA."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = _without_pooler(model)
        self.config = _config(model)

    @property
    def embeddings(self) -> nn.Module:
        embeddings: nn.Module = self.model.embeddings
        return embeddings

    def forward(self, ids: Tensor, packing: Packing) -> list[Tensor]:
        padded = packing.pad(ids).masked_fill(~packing.mask, self.config.get("pad_token_id") or 0)
        outputs = self.model(padded, attention_mask=packing.mask, output_hidden_states=True)
        return [packing.pack(state) for state in outputs.hidden_states[1:]]


Transformer = Bert | PaddedTransformer


def download(name: str, overrides: dict[str, Any]) -> tuple[Transformer, Tokenizer]:
    """Load from the Hugging Face hub or a folder."""
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32, **overrides)
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    if not Bert.fits(config := _config(model)):
        return PaddedTransformer(model), tokenizer
    bert = Bert(config)
    bert.load_state_dict(_without_pooler(model).state_dict(), assign=True)
    return bert, tokenizer


def build(config: dict[str, Any]) -> Transformer:
    """A transformer whose weights are still to be loaded."""
    if Bert.fits(config):
        return Bert(config)
    from transformers import AutoConfig, AutoModel

    return PaddedTransformer(AutoModel.from_config(AutoConfig.for_model(**config)))


def _config(model: Any) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(model.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    for usual, own in model.config.attribute_map.items():
        config[usual] = config.get(own)
    return config


def _without_pooler(model: Any) -> Any:
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return model
