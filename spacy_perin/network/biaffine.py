"""Scores for pairs of vectors (Dozat and Manning 2017)."""

import torch
from torch import Tensor, nn

from spacy_perin.network.dropout import Dropout

_REACH = 16
"""Token distances beyond this share one bias."""


class Biaffine(nn.Module):
    """Class `c` of a pair scores `x' U_c y' + u_c x' + v_c y' + b_c`.

    `x'` and `y'` are the inputs after a linear layer, ELU and dropout. With `distance_bias`,
    each class also has a learned bias for the signed distance between the pair's tokens.
    """

    def __init__(
        self, *, width: int, hidden_width: int, n_classes: int, dropout: float, distance_bias: bool
    ) -> None:
        super().__init__()
        self.left, self.right = (
            nn.Sequential(nn.Linear(width, hidden_width), nn.ELU(), Dropout(dropout))
            for _ in range(2)
        )
        self.bilinear = nn.Linear(hidden_width, n_classes * hidden_width)  # U, and v as its bias
        self.linear = nn.Linear(hidden_width, n_classes)  # u and b
        nn.init.zeros_(self.bilinear.weight)
        self.distance = nn.Embedding(2 * _REACH + 1, n_classes) if distance_bias else None
        if self.distance is not None:
            nn.init.zeros_(self.distance.weight)

    def forward(self, x: Tensor, y: Tensor, x_tokens: Tensor, y_tokens: Tensor) -> Tensor:
        """From x (B, X, width), y (B, Y, width) and their token positions to (B, X, Y, classes)."""
        x, y = self.left(x), self.right(y)
        left = self.bilinear(x).view(len(x), -1, x.shape[2])
        products = torch.bmm(left, y.transpose(1, 2)).unflatten(1, (x.shape[1], -1))
        scores: Tensor = products.transpose(2, 3).float() + self.linear(x)[:, :, None]
        if self.distance is not None:
            offsets = (y_tokens[:, None] - x_tokens[:, :, None]).clamp(-_REACH, _REACH)
            scores = scores + self.distance(offsets + _REACH)
        return scores
