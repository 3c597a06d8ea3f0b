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


def select_queries(
    tokens: Tokens,
    accepted: NDArray[np.bool_],
    scores: NDArray[np.float32],
    anchors: NDArray[np.bool_],
    silent_words: Container[str] | None,
    *,
    may_be_empty: bool,
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The queries that become nodes, and their anchors.

    These are the accepted ones, and at least one unless the graph `may_be_empty`. A word that
    is left without a node gets its likeliest query too, unless it is one of the
    `silent_words`, such as English "to".

    accepted, scores: (queries,), token by token. anchors: (queries, tokens).
    """
    accepted, anchors = accepted.copy(), anchors.copy()
    if not (may_be_empty or accepted.any()):
        accepted[scores.argmax()] = True
    if silent_words is not None:
        fertility = len(scores) // len(tokens)
        for i in unspoken_words(tokens, anchors[accepted]):
            own = slice(i * fertility, (i + 1) * fertility)
            if tokens.forms[i].lower() in silent_words or accepted[own].all():
                continue
            query = own.start + np.where(accepted[own], -1, scores[own]).argmax()
            accepted[query] = True
            anchors[query] = np.arange(len(tokens)) == i
    return np.flatnonzero(accepted), anchors[accepted]
