"""The sentences of a Doc, and the passages of each that are parsed in one piece."""

from collections.abc import Iterable, Iterator

import numpy as np
import regex
from spacy.attrs import SENT_START
from spacy.tokens import Doc, Span, Token

from spacy_perin.text import Tokens, cut, tokenize

_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}\N{HORIZONTAL ELLIPSIS}]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\"'*_]+")
_BLANK_LINE = regex.compile(r"\n\s*\n|\r\r|[\f\u2029]")
_UNSPACED_TERMINALS = "\u3002\uff01\uff1f"
_LONGEST_ABBREVIATION = 4
_BATCH_TOKENS = 25_000


def sentences(doc: Doc) -> list[Span]:
    """Those that are set on the Doc or, failing that, found by rule. The Doc is left alone."""
    if not len(doc):
        return [doc[:]]
    if doc.has_annotation("SENT_START"):
        return list(doc.sents)
    starts = _find_starts(list(doc))
    return [doc[start:end] for start, end in zip(starts, [*starts[1:], len(doc)], strict=True)]


def passages(text: str) -> list[Tokens]:
    return cut(tokenize(text))


def limited_batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    """Each ends after `size` Docs, or with the Doc that brings it to enough tokens."""
    batch, n_tokens = [], 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if len(batch) >= size or n_tokens >= _BATCH_TOKENS:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch


def set_sentence_starts(doc: Doc, starts: list[int]) -> None:
    """Set all boundaries at once: setting a token's own takes time linear in the Doc."""
    if len(doc):
        flags = np.full(len(doc), -1, np.int64)
        flags[starts] = 1
        doc.from_array([SENT_START], flags.view(np.uint64))


def _find_starts(tokens: list[Token]) -> list[int]:
    starts = [0]
    first = last = None  # the sentence's first token, and its last one short of closing marks
    spaced = paragraph = closed = False
    for token in tokens:
        text = token.text
        if text.isspace():
            spaced = True
            paragraph |= bool(_BLANK_LINE.search(text))
            continue
        if last is not None and not spaced and _CLOSING.fullmatch(text):
            closed = True
        else:
            if first is None or last is None:
                first = token
            elif paragraph or _ends(first, last, token, spaced=spaced, closed=closed):
                starts.append(token.i)
                first = token
            last, closed = token, False
        spaced, paragraph = bool(token.whitespace_), False
    return starts


def _ends(first: Token, last: Token, following: Token, *, spaced: bool, closed: bool) -> bool:
    """Whether the sentence from `first` to `last` is over."""
    mark = last.text
    if mark[-1].isalnum():
        return False
    word = following.text
    if _TERMINAL.match(word) or not (spaced or mark[-1] in _UNSPACED_TERMINALS):
        return False
    if not _TERMINAL.fullmatch(mark):  # "in the U.S. They", but not "the U.S. Senate"
        return mark[-1] == "." and word.istitle() and following.is_stop and last.i > first.i
    if word[0].islower():  # '"Why?" she asked', unless the writer uses no capitals
        return first.text[0].islower() and not closed and not mark.startswith(("..", "\u2026"))
    if mark == "." and last.i > first.i:
        before = last.nbor(-1).text
        if last.i == first.i + 1 and before.isdigit():  # "1. Mix the flour"
            return False
        if word[0].isdigit() and before.istitle():  # "Fig. 3"
            return len(before) > _LONGEST_ABBREVIATION
    return True
