"""The pre-norm Transformer layer that refines all queries together."""

from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, *, width: int, n_heads: int, dropout: float) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.dropout = dropout
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, queries: Tensor, keys: Tensor, key_mask: Tensor) -> Tensor:
        """queries: (B, Q, width). keys: (B, K, width). key_mask: (B, K)."""
        query = self.query(queries).unflatten(2, (self.n_heads, -1)).transpose(1, 2)
        key, value = self.key_value(keys).unflatten(2, (2, self.n_heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(
            query, key, value, key_mask[:, None, None], self.dropout if self.training else 0.0
        )
        output: Tensor = self.output(attended.transpose(1, 2).flatten(2))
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
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(feedforward_width, width),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, query_mask: Tensor, memory: Tensor, token_mask: Tensor) -> Tensor:
        """x: (B, Q, width). memory: (B, T, width)."""
        normed = self.self_norm(x)
        x = x + self.dropout(self.self_attention(normed, normed, query_mask))
        x = x + self.dropout(self.cross_attention(self.cross_norm(x), memory, token_mask))
        x = x + self.dropout(self.feedforward(x))
        return x
