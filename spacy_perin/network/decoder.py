"""The pre-norm Transformer layers that refine all queries together."""

from torch import Tensor, nn

from spacy_perin.network.dropout import Dropout
from spacy_perin.network.packing import Packing, attend


class Attention(nn.Module):
    def __init__(self, *, width: int, n_heads: int, dropout: float) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.dropout = dropout
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, x: Tensor, queries: Packing, y: Tensor, keys: Packing) -> Tensor:
        """The packed rows `x` attend to the packed rows `y`."""
        query = self.query(x).view(len(x), self.n_heads, -1)
        key, value = self.key_value(y).view(len(y), 2, self.n_heads, -1).unbind(1)
        dropout = self.dropout if self.training else 0.0
        output: Tensor = self.output(attend(query, key, value, queries, keys, dropout).flatten(1))
        return output


class DecoderLayer(nn.Module):
    """Self-attention, attention to the memory, and a feed-forward layer; no causal mask."""

    def __init__(self, *, width: int, n_heads: int, feedforward_width: int, dropout: float) -> None:
        super().__init__()
        self.self_norm = nn.LayerNorm(width)
        self.self_attention = Attention(width=width, n_heads=n_heads, dropout=dropout)
        self.cross_norm = nn.LayerNorm(width)
        self.cross_attention = Attention(width=width, n_heads=n_heads, dropout=dropout)
        self.feedforward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, feedforward_width),
            Dropout(dropout),  # the same as after ReLU, with one tensor fewer to keep
            nn.ReLU(),
            nn.Linear(feedforward_width, width),
        )
        self.dropout = Dropout(dropout)

    def forward(self, x: Tensor, queries: Packing, memory: Tensor, tokens: Packing) -> Tensor:
        """`x` and `memory` are packed rows."""
        normed = self.self_norm(x)
        x = x + self.dropout(self.self_attention(normed, queries, normed, queries))
        x = x + self.dropout(self.cross_attention(self.cross_norm(x), queries, memory, tokens))
        x = x + self.dropout(self.feedforward(x))
        return x
