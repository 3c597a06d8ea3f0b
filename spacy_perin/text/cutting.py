"""Cut a sentence that is too long to parse whole."""

from spacy_perin.text.tokens import Tokens

MAX_TOKENS = 128
"""The longest sentence that is parsed in one piece."""

_STRENGTH = {".": 5, "!": 5, "?": 5, ";": 4, ":": 3, "\N{EM DASH}": 3, ",": 2, ")": 2}


def cut(tokens: Tokens) -> list[Tokens]:
    """Split into pieces of at most `MAX_TOKENS` that together hold every token.

    Each cut falls on the strongest boundary that leaves both sides a useful length.
    """
    pieces = []
    start, shortest = 0, MAX_TOKENS // 4
    while len(tokens) - start > MAX_TOKENS:
        options = range(start + shortest, min(start + MAX_TOKENS, len(tokens) - shortest) + 1)
        middle = start + MAX_TOKENS // 2
        end = max(options, key=lambda i: (_strength(tokens, i), -abs(i - middle)))
        pieces.append(tokens[start:end])
        start = end
    return [*pieces, tokens[start:]] if tokens else []


def _strength(tokens: Tokens, i: int) -> int:
    """How good a place the gap before token `i` is for a cut."""
    return _STRENGTH.get(tokens.forms[i - 1], 1) if tokens.follows_space(i) else 0
