"""A pretrained transformer that gives all its layers, for sentences of any length."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from spacy_perin.network.batching import by_length
from spacy_perin.network.dropout import replace_dropout
from spacy_perin.network.packing import Packing, attend
from spacy_perin.text import Tokens

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_LONGEST_FORM = 100
_CACHE_SIZE = 100_000
_FIRST_POSITIONS = {"bert": 0, "camembert": 2, "roberta": 2, "xlm-roberta": 2}
"""The model types that run on packed rows. Others are padded."""


@dataclass(slots=True)
class Encoding:
    """One sentence: `layers` has shape (subwords, layers, width); `pieces` has each token's ids."""

    layers: Tensor
    pieces: list[list[int]]


class Encoder(nn.Module):
    """A BERT-like transformer with its subword vocabulary."""

    def __init__(self, transformer: Any, tokenizer: Tokenizer, max_token_pieces: int) -> None:
        super().__init__()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.max_token_pieces = max_token_pieces
        self.width: int = transformer.config.hidden_size
        self.n_layers: int = transformer.config.num_hidden_layers
        probe = tokenizer.encode("a")
        content = np.flatnonzero(np.logical_not(probe.special_tokens_mask))
        self._opening, self._closing = probe.ids[: content[0]], probe.ids[content[-1] + 1 :]
        # RoBERTa's positions start at 2.
        self._window = transformer.config.max_position_embeddings - 2 - len(probe.ids)
        self._first_position = _FIRST_POSITIONS.get(transformer.config.model_type)
        if self._first_position is not None:
            from transformers import AttentionInterface

            AttentionInterface.register("spacy_perin", _packed_attention)
            transformer.set_attn_implementation("spacy_perin")
        replace_dropout(transformer)
        self._cache: dict[str, list[int]] = {}
        self.read_only = (tokenizer, self._cache)

    @classmethod
    def pretrained(cls, name: str, overrides: dict[str, Any], max_token_pieces: int) -> "Encoder":
        """Load from the Hugging Face hub or a folder."""
        from transformers import AutoModel, AutoTokenizer

        transformer = AutoModel.from_pretrained(
            name, use_safetensors=True, dtype=torch.float32, **overrides
        )
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        return cls(_without_pooler(transformer), tokenizer, max_token_pieces)

    def to_json(self) -> dict[str, Any]:
        config = json.loads(self.transformer.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        return {
            "config": config,
            "tokenizer": self.tokenizer.to_str(),
            "max_token_pieces": self.max_token_pieces,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Encoder":
        """An encoder of the saved shape, whose weights are still to be loaded."""
        from transformers import AutoConfig, AutoModel
        from transformers.initialization import no_init_weights

        with no_init_weights():
            transformer = AutoModel.from_config(AutoConfig.for_model(**data["config"]))
        tokenizer = Tokenizer.from_str(data["tokenizer"])
        return cls(_without_pooler(transformer), tokenizer, data["max_token_pieces"])

    def freeze_embeddings(self) -> None:
        self.transformer.embeddings.requires_grad_(False)

    def pieces(self, form: str) -> list[int]:
        """The first subwords of a token."""
        ids = self._cache.get(form)
        if ids is None:
            if len(self._cache) >= _CACHE_SIZE:
                self._cache.clear()
            text = " " + form[:_LONGEST_FORM].translate(_STRAIGHT_QUOTES)
            ids = self.tokenizer.encode(text, add_special_tokens=False).ids[: self.max_token_pieces]
            self._cache[form] = ids
        return ids

    def words(self) -> list[str]:
        """The entries of the vocabulary as text."""
        entries = self.tokenizer.decode_batch([[i] for i in range(self.tokenizer.get_vocab_size())])
        return [entry.strip() for entry in entries]

    def forward(self, sentences: Sequence[Tokens], budget: int) -> list[Encoding]:
        """Encode in length-sorted batches of at most `budget` padded subwords.

        A sentence with more subwords than the transformer has positions is encoded in windows.
        """
        pieces = [[self.pieces(form) for form in sentence.forms] for sentence in sentences]
        windows, owners = [], []
        for i, sentence in enumerate(pieces):
            ids = list(chain.from_iterable(sentence))
            for start in range(0, max(len(ids), 1), self._window):
                windows.append(ids[start : start + self._window])
                owners.append(i)
        outputs: dict[int, Tensor] = {}
        marks = len(self._opening) + len(self._closing)
        for group in by_length([len(window) + marks for window in windows], budget):
            outputs.update(zip(group, self._layers([windows[i] for i in group]), strict=True))
        parts: list[list[Tensor]] = [[] for _ in sentences]
        for i, owner in enumerate(owners):
            parts[owner].append(outputs[i])
        return [
            Encoding(part[0] if len(part) == 1 else torch.cat(part), ids)
            for part, ids in zip(parts, pieces, strict=True)
        ]

    def _layers(self, windows: list[list[int]]) -> tuple[Tensor, ...]:
        device = self.transformer.device
        rows = [self._opening + ids + self._closing for ids in windows]
        packing = Packing([len(row) for row in rows], device)
        ids = torch.from_numpy(np.concatenate(rows)).to(device)
        positions = np.concatenate([np.arange(len(row)) for row in rows])
        if self._first_position is None:
            outputs = self.transformer(packing.pad(ids), packing.mask, output_hidden_states=True)
            states = [packing.pack(state) for state in outputs.hidden_states[1:]]
        else:
            places = torch.from_numpy(positions + self._first_position).to(device)
            state = self.transformer.embeddings(ids[None], position_ids=places[None])
            states = []
            for layer in self.transformer.encoder.layer:
                state = layer(state, packing=packing)
                states.append(state[0])
        first = len(self._opening)
        layers = torch.stack(states, 1).float().split([len(row) for row in rows])
        return tuple(own[first : first + len(w)] for own, w in zip(layers, windows, strict=True))


def _packed_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: None,
    *,
    packing: Packing,
    dropout: float,
    **_: Any,
) -> tuple[Tensor, None]:
    """For transformers' attention interface, whose tensors are (1, heads, R, head width)."""
    query, key, value = (x[0].transpose(0, 1) for x in (query, key, value))
    return attend(query, key, value, packing, packing, dropout)[None], None


def _without_pooler(transformer: Any) -> Any:
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer
