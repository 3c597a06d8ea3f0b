"""A pretrained transformer that gives its layers, for sentences of any length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from spacy_perin.network import hub
from spacy_perin.network.batching import by_length, send
from spacy_perin.network.packing import Packing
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

    def __init__(
        self,
        transformer: hub.Transformer,
        tokenizer: Tokenizer,
        max_token_pieces: int,
        output_layers: int | None,
    ) -> None:
        super().__init__()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.max_token_pieces = max_token_pieces
        self.width: int = transformer.config["hidden_size"]
        depth = transformer.config["num_hidden_layers"]
        self.n_layers: int = min(output_layers or depth, depth)
        probe = tokenizer.encode("a")
        content = np.flatnonzero(np.logical_not(probe.special_tokens_mask))
        self._opening, self._closing = probe.ids[: content[0]], probe.ids[content[-1] + 1 :]
        # RoBERTa's positions start at 2.
        self._window = transformer.config["max_position_embeddings"] - 2 - len(probe.ids)
        self._cache: dict[str, list[int]] = {}
        self.read_only = (tokenizer, self._cache)

    @classmethod
    def pretrained(
        cls,
        name: str,
        overrides: dict[str, Any],
        max_token_pieces: int,
        output_layers: int | None = None,
    ) -> Encoder:
        return cls(*hub.download(name, overrides), max_token_pieces, output_layers)

    def to_json(self) -> dict[str, Any]:
        return {
            "config": self.transformer.config,
            "tokenizer": self.tokenizer.to_str(),
            "max_token_pieces": self.max_token_pieces,
            "output_layers": self.n_layers,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Encoder:
        """An encoder of the saved shape, whose weights are still to be loaded."""
        tokenizer = Tokenizer.from_str(data["tokenizer"])
        return cls(
            hub.build(data["config"]),
            tokenizer,
            data["max_token_pieces"],
            data.get("output_layers"),
        )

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

    def _layers(self, windows: list[list[int]]) -> Sequence[Tensor]:
        device = next(self.parameters()).device
        rows = [self._opening + ids + self._closing for ids in windows]
        lengths = [len(row) for row in rows]
        states = self.transformer(send(np.concatenate(rows), device), Packing(lengths, device))
        starts = accumulate(lengths, initial=len(self._opening))
        sizes = [len(window) for window in windows]
        content = [np.arange(i, i + size) for i, size in zip(starts, sizes, strict=False)]
        layers = torch.stack(states[-self.n_layers :], 1)
        return layers.index_select(0, send(np.concatenate(content), device)).float().split(sizes)
