"""Anchors as the MRP metric compares them: blind to white space and outer punctuation."""

import re
from collections.abc import Iterable

Ranges = tuple[tuple[int, int], ...]

_SPACE = " \t\n\f"
_TRIMMED = _SPACE + ".?!;,:\"'()[]{}\u201c\u201d\u2018\u2019"
_WORD = re.compile(f"[^{_SPACE}]+")


def normalize_anchors(anchors: Iterable[tuple[int, int]], text: str | None) -> Ranges:
    """The character positions that count, as maximal runs: equal sets give equal tuples."""
    merged = _merge(anchors, text)
    if not text:
        return tuple(merged)
    runs: list[tuple[int, int]] = []
    for start, end in merged:
        start = max(start, 0)
        stretch = text[start : max(end, 0)].rstrip(_TRIMMED)
        end = start + len(stretch)
        start = end - len(stretch.lstrip(_TRIMMED))
        runs += [word.span() for word in _WORD.finditer(text, start, end)]
    return tuple(runs)


def _merge(anchors: Iterable[tuple[int, int]], text: str | None) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(anchors):
        if merged and _joins(merged[-1][1], start, text):
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def _joins(end: int, next_start: int, text: str | None) -> bool:
    """Ranges join if they touch, or if the gap and the character before it are white space."""
    if next_start <= end:
        return True
    return text is not None and text != "" and not text[max(end - 1, 0) : next_start].strip(_SPACE)
