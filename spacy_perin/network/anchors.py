"""The two ways to anchor a node: a decision for each token, or a start and an end pointer."""

from abc import abstractmethod

import torch
from torch import Tensor, nn

from spacy_perin.network.biaffine import Biaffine

_IMPOSSIBLE = -1e4

Decoded = tuple[Tensor, Tensor]


class AnchorHead(nn.Module):
    """Scores queries against tokens. `logits` is (B, Q or N, T, classes); `gold` is (B, N, T)."""

    def __init__(self, scorer: Biaffine) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(self, queries: Tensor, memory: Tensor, query_tokens: Tensor) -> Tensor:
        positions = torch.arange(memory.shape[1], device=memory.device)[None]
        logits: Tensor = self.scorer(queries, memory, query_tokens, positions)
        return logits

    @abstractmethod
    def match(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> Tensor:
        """How well each query fits each gold anchor, as a logarithm: (B, Q, N)."""

    @abstractmethod
    def loss(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
        """The loss of each cell, and the mask of the cells that count; both (B, N, cells)."""

    @abstractmethod
    def decode(self, logits: Tensor, token_mask: Tensor) -> Decoded:
        """The anchored tokens of each query, (B, Q, T), and their probability, (B, Q)."""


class TokenAnchors(AnchorHead):
    """As published. A match is the geometric mean of the probabilities over all tokens."""

    def __init__(self, scorer: Biaffine, *, may_be_empty: bool) -> None:
        super().__init__(scorer)
        self.may_be_empty = may_be_empty

    def match(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> Tensor:
        logits = logits[..., 0]
        outside = (nn.functional.logsigmoid(-logits) * token_mask[:, None]).sum(2, keepdim=True)
        return (outside + logits @ gold.float().mT) / token_mask.sum(1)[:, None, None]

    def loss(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
        losses = nn.functional.binary_cross_entropy_with_logits(
            logits[..., 0], gold.float(), reduction="none"
        )
        return losses, token_mask[:, None].expand_as(losses)

    def decode(self, logits: Tensor, token_mask: Tensor) -> Decoded:
        logits = logits[..., 0].masked_fill(~token_mask[:, None], -torch.inf)
        chosen = logits >= (0 if self.may_be_empty else logits.amax(2, keepdim=True).clamp(max=0))
        return chosen, torch.where(chosen, logits, -logits).sigmoid().prod(2)


class PointerAnchors(AnchorHead):
    """One softmax for the first token and one for the last."""

    def match(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> Tensor:
        return _pointers(logits, token_mask).flatten(2) @ _ends(gold).flatten(2).mT

    def loss(self, logits: Tensor, gold: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
        losses = -(_pointers(logits, token_mask) * _ends(gold)).sum(3)
        return losses, gold.any(2, keepdim=True).expand_as(losses)

    def decode(self, logits: Tensor, token_mask: Tensor) -> Decoded:
        """The likeliest span. It need not hold the query's token: that may serve a crowded one."""
        positions = torch.arange(logits.shape[2], device=logits.device)
        firsts, lasts = _pointers(logits, token_mask).unbind(2)
        earlier = firsts.cummax(2)
        best = (earlier.values + lasts).max(2, keepdim=True)
        first = earlier.indices.gather(2, best.indices)
        return (positions >= first) & (positions <= best.indices), best.values[..., 0].exp()


def _pointers(logits: Tensor, token_mask: Tensor) -> Tensor:
    """Log-probabilities of the first and the last token: (B, Q, 2, T)."""
    return logits.mT.masked_fill(~token_mask[:, None, None], _IMPOSSIBLE).log_softmax(3)


def _ends(gold: Tensor) -> Tensor:
    """The first and the last anchored token, one-hot: (B, N, 2, T)."""
    count = gold.cumsum(2)
    return torch.stack([gold & (count == 1), gold & (count == count[..., -1:])], 2).float()
