"""The AM parser's network above the encoder (Lindemann et al. 2019).

Here a row of W is the artificial root and then the words, and a word that is its own head is
ignored. `am_losses` and `am_prediction` translate from and to the layout of `spacy_perin.am`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import torch
from torch import Tensor, nn

from spacy_perin.coding.derivations import TreeInventory
from spacy_perin.network.batching import take
from spacy_perin.network.biaffine import Biaffine
from spacy_perin.network.decoder import DecoderLayer
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.labels import LabelHead
from spacy_perin.network.packing import Packing
from spacy_perin.network.parser import ParserNetwork
from spacy_perin.network.pooling import LayerMix
from spacy_perin.network.spelling import ShapeEmbedding
from spacy_perin.text.words import Spaced


@dataclass(frozen=True)
class AmSettings:
    """The shape of the network; docs/am-parser.md describes each setting."""

    width: int = 256
    n_layers: int = 2
    n_attention_heads: int = 4
    feedforward_width: int = 512
    arc_width: int = 256
    operation_width: int = 64
    layer_dropout: float = 0.0
    decoder_dropout: float = 0.0
    head_dropout: float = 0.1


class AmNetwork(ParserNetwork[AmSettings, TreeInventory]):
    """`forward` gives a vector for each word, from which the heads score its part of the tree."""

    settings_kind, inventory_kind = AmSettings, TreeInventory

    def build(
        self, s: AmSettings, inventory: TreeInventory, encoder_width: int, encoder_layers: int
    ) -> None:
        vocabulary = inventory.vocabulary
        shared: dict[str, Any] = {"width": s.width, "dropout": s.head_dropout}

        self.mix = LayerMix(n_layers=encoder_layers, width=encoder_width, dropout=s.layer_dropout)
        self.project = nn.Linear(encoder_width, s.width)
        self.shapes = ShapeEmbedding(width=s.width)
        self.root = nn.Parameter(torch.randn(s.width))
        self.decoder = nn.ModuleList(
            DecoderLayer(
                width=s.width,
                n_heads=s.n_attention_heads,
                feedforward_width=s.feedforward_width,
                dropout=s.decoder_dropout,
            )
            for _ in range(s.n_layers)
        )
        self.norm = nn.LayerNorm(s.width)
        self.arc, self.operation = (
            Biaffine(hidden_width=hidden, n_classes=n, distance_bias=True, **shared)
            for hidden, n in ((s.arc_width, 1), (s.operation_width, len(vocabulary.operations)))
        )
        sizes = [len(vocabulary.constants), len(vocabulary.labels), len(inventory.tags)]
        self.constant, self.label, self.tag, self.lemma = (
            LabelHead(n_classes=n, n_mixtures=1, **shared)
            for n in (*sizes, inventory.labels.n_classes)
        )

    def forward(
        self, sentences: Sequence[Spaced], encodings: Sequence[Encoding]
    ) -> tuple[Tensor, Tensor]:
        """The vectors (B, W, width) and their mask (B, W)."""
        pooled = self.mix([_by_word(*pair) for pair in zip(encodings, sentences, strict=True)])
        words = self.project(pooled).float() + self.shapes([s.words for s in sentences])
        lengths = [len(sentence) for sentence in sentences]
        rooted = [row for own in words.split(lengths) for row in (self.root[None], own)]
        vectors = memory = torch.cat(rooted)
        packing = Packing([1 + length for length in lengths], words.device)
        for layer in self.decoder:
            vectors = layer(vectors, packing, memory, packing)
        return packing.pad(self.norm(vectors)), packing.mask

    def arcs(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """The log-probability of each head for each word, (B, W, W)."""
        positions = torch.arange(mask.shape[1], device=mask.device)[None]
        logits: Tensor = self.arc(vectors, vectors, positions, positions)[..., 0]
        return logits.masked_fill(~mask[:, None], -torch.inf).log_softmax(2)

    def operations(self, vectors: Tensor, heads: Tensor) -> Tensor:
        """Log-probabilities (B, W, operations) for the edges from `heads` (B, W) alone."""
        positions = torch.arange(heads.shape[1], device=heads.device).expand_as(heads)
        pairs = (vectors, take(vectors, heads), positions, heads)
        logits: Tensor = self.operation(*(x.flatten(0, 1)[:, None] for x in pairs))
        return logits.reshape(*heads.shape, -1).log_softmax(2)


def _by_word(encoding: Encoding, sentence: Spaced) -> Encoding:
    pieces = [list(chain(*encoding.pieces[i:j])) for i, j in pairwise(sentence.bounds)]
    return Encoding(encoding.layers, pieces)
