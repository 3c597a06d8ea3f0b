"""What the decoder sees of how words are written: their characters, or just their shapes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from spacy_perin.network.batching import pad, send
from spacy_perin.text import Tokens

_START, _END, _UNKNOWN = range(3)
_AFFIX = 10


class CharacterEmbedding(nn.Module):
    """A bidirectional GRU over the first and last ten characters of a word."""

    def __init__(self, *, characters: str, character_width: int, width: int) -> None:
        super().__init__()
        self.numbers = {character: i for i, character in enumerate(characters, _UNKNOWN + 1)}
        self.embedding = nn.Embedding(len(characters) + _UNKNOWN + 1, character_width)
        self.input_norm = nn.LayerNorm(character_width)
        self.gru = nn.GRU(character_width, width // 2, batch_first=True, bidirectional=True)
        self.output_norm = nn.LayerNorm(width)

    def forward(self, forms: Sequence[str]) -> Tensor:
        """Returns a row for each form. Each distinct word is read once."""
        device = self.embedding.weight.device
        words: dict[str, int] = {}
        rows = [words.setdefault(form, len(words)) for form in forms]
        spelled = [self._spell(word) for word in words]
        packed = nn.utils.rnn.pack_padded_sequence(
            self.input_norm(self.embedding(pad(spelled, device))),
            [len(word) for word in spelled],
            batch_first=True,
            enforce_sorted=False,
        )
        with torch.autocast(device.type, enabled=False):  # cuDNN would fall to float16
            _, final = self.gru(packed)
        vectors: Tensor = self.output_norm(torch.cat([final[0], final[1]], 1))
        return nn.functional.embedding(send(rows, device), vectors)

    def _spell(self, word: str) -> np.typing.NDArray[np.int64]:
        if len(word) > 2 * _AFFIX:
            word = word[:_AFFIX] + word[-_AFFIX:]
        return np.array([_START, *(self.numbers.get(c, _UNKNOWN) for c in word), _END], np.int64)


class ShapeEmbedding(nn.Module):
    """Case, digits and a preceding space: what an uncased encoder cannot see."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(16, width)

    def forward(self, sentences: Sequence[Tokens]) -> Tensor:
        """Returns a row for each token of the batch."""
        shapes = [
            form[0].isupper()
            + 2 * (form[1:] != form[1:].lower())
            + 4 * form[0].isdigit()
            + 8 * tokens.follows_space(i)
            for tokens in sentences
            for i, form in enumerate(tokens.forms)
        ]
        vectors: Tensor = self.embedding(send(shapes, self.embedding.weight.device))
        return vectors
