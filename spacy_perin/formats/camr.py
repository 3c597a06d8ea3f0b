"""Chinese AMR (Li et al. 2016): PENMAN whose variables say which words a node stands for.

`x4` is the fourth word, `x4_x5` two words, and `x7_1_2` the first two characters of the seventh.
A number beyond the last word stands for no word.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import count
from typing import TextIO

from ..graph import Graph
from . import _penman_reading, _penman_writing
from ._entries import Entry
from ._input import Source
from ._losses import lose
from ._output import checked
from ._text import Span, words

__all__ = ["dump", "scan"]

# Brackets that touch a role and are followed by its value: `:mod(x6) (x5 / ...)`.
_ROLE_ALIGNMENT = re.compile(
    rf'{_penman_reading.STRING}|(:[^\s"():]*)\(([^\s"()]*)\)(?=\s*(?:[^\s:)]|$))'
)
_WORD = re.compile(r"x([0-9]{1,9})((?:_[0-9]{1,9})*)")


def scan(source: Source) -> Iterator[Entry]:
    """A node that is written out again, and a coreferent word `(x5 / x2)`, are re-entrancies."""
    dialect = _penman_reading.Dialect(_without_role_alignments, _anchors, repeats=True)
    return _penman_reading.scan(source, dialect)


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    for graph in graphs:
        file.write(_penman_writing.encode(checked(graph), _variables(graph)) + "\n\n")


def _without_role_alignments(line: str) -> str:
    def replace(match: re.Match[str]) -> str:
        lose("words aligned to roles", bool(match[2]))
        return match[0] if match[1] is None else match[1] + " "

    return _ROLE_ALIGNMENT.sub(replace, line)


def _anchors(variable: str, spans: list[Span]) -> list[Span]:
    anchors = []
    for word, characters in _WORD.findall(variable):
        if 1 <= int(word) <= len(spans):
            start, end = spans[int(word) - 1]
            ends = [start + int(place) for place in characters.split("_")[1:]]
            anchors += [(at - 1, at) for at in ends if start < at <= end] or [(start, end)]
    return anchors


def _variables(graph: Graph) -> dict[int, str]:
    spans = words(graph.input or "")
    ends = [end for _, end in spans]
    beyond = count(len(spans) + 1)
    owners: dict[str, int] = {}
    for node in graph.nodes:
        name = "_".join(part for anchor in node.anchors for part in _parts(anchor, spans, ends))
        if not name or name in owners:  # Two nodes cannot have the same variable.
            lose("anchors", len(node.anchors))
            name = f"x{next(beyond)}"
        owners[name] = node.id
    return {id: name for name, id in owners.items()}


def _parts(anchor: Span, spans: list[Span], ends: list[int]) -> Iterator[str]:
    """The name of each word, or part of a word, that an anchor covers."""
    for at in range(bisect_right(ends, anchor[0]), len(spans)):
        start, end = spans[at]
        places = range(max(start, anchor[0]) - start + 1, min(end, anchor[1]) - start + 1)
        if not places:
            return
        characters = "" if len(places) == end - start else "".join(f"_{it}" for it in places)
        yield f"x{at + 1}{characters}"
