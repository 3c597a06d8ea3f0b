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

from spacy_perin.network.batching import by_length, length_mask, pad
from spacy_perin.text import Tokens

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_LONGEST_FORM = 100
_CACHE_SIZE = 100_000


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
        rows = [np.array(self._opening + ids + self._closing, np.int64) for ids in windows]
        states = self.transformer(
            input_ids=pad(rows, device, self.transformer.config.pad_token_id or 0),
            attention_mask=length_mask([len(row) for row in rows], device),
            output_hidden_states=True,
        ).hidden_states[1:]
        stride, first = states[0].shape[1], len(self._opening)
        content = [i * stride + first + np.arange(len(ids)) for i, ids in enumerate(windows)]
        index = torch.from_numpy(np.concatenate(content)).to(device)
        layers = torch.stack([state.flatten(0, 1).index_select(0, index) for state in states], 1)
        return layers.float().split_with_sizes([len(ids) for ids in windows])


def _without_pooler(transformer: Any) -> Any:
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer
