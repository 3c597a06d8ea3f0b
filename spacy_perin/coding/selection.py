"""Which queries become nodes."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from spacy_perin.text import Tokens

_LONGEST_WORD = 8
"""The most tokens that one word or fixed expression has, such as `1,250,000.50`."""


def unspoken_words(tokens: Tokens, anchors: NDArray[np.bool_]) -> list[int]:
    """The words that no node stands for, given anchors of shape (nodes, tokens).

    A node stands for its words if its anchor is short and holds no smaller one: the anchor
    of a quantifier or a compound merely covers them.
    """
    sizes = anchors.sum(1)
    short = (sizes > 0) & (sizes <= _LONGEST_WORD)
    anchors, sizes = anchors[short], sizes[short]
    weights = anchors.astype(np.float32)
    holds_smaller = ((weights @ weights.T == sizes) & (sizes < sizes[:, None])).any(1)
    spoken = anchors[~holds_smaller].any(0)
    return [i for i in np.flatnonzero(~spoken).tolist() if tokens.forms[i].isalnum()]


def accepted_queries(
    is_node: NDArray[np.bool_], scores: NDArray[np.float32], *, may_be_empty: bool
) -> NDArray[np.intp]:
    """Those whose likeliest class is not null, and at least one unless the graph `may_be_empty`."""
    accepted = np.flatnonzero(is_node)
    return accepted if len(accepted) or may_be_empty else scores.argmax(0, keepdims=True)


def queries_for_words(
    tokens: Tokens,
    accepted: NDArray[np.intp],
    scores: NDArray[np.float32],
    anchors: NDArray[np.bool_],
    silent_words: Container[str] | None,
) -> list[int]:
    """The likeliest free query of each word that is left without a node.

    `silent_words`, such as English "to", need none. `scores` has all queries, token by token,
    and `anchors` is (accepted, tokens).
    """
    if silent_words is None:
        return []
    fertility, added = len(scores) // len(tokens), []
    for i in unspoken_words(tokens, anchors):
        if tokens.forms[i].lower() not in silent_words:
            free = [q for q in range(i * fertility, (i + 1) * fertility) if q not in accepted]
            added += sorted(free, key=lambda query: -scores[query])[:1]
    return added
