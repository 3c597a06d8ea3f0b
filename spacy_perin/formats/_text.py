"""Between the tokens that most formats hold and the running text that anchors index."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from ..errors import FormatError
from ..graph import Graph
from ._entries import Entry, attempt
from ._input import Source, read_lines, source_name

Span = tuple[int, int]

_WORD = re.compile(r"\S+")
_CHARACTER = re.compile(r"\S")
_LEAST_SIMILARITY = 0.6


def join_tokens(forms: Iterable[str]) -> tuple[str, list[Span]]:
    """The tokens with a space between each two, and where each one is."""
    forms = list(forms)
    spans, start = [], 0
    for form in forms:
        spans.append((start, start + len(form)))
        start += len(form) + 1
    return " ".join(forms), spans


def words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The runs of characters other than white space."""
    return [word.span() for word in _WORD.finditer(text, start, len(text) if end is None else end)]


def cover(text: str, anchors: Iterable[Span]) -> list[Span]:
    """Tokens for the whole text, in order: the anchors, and the words between them."""
    spans, done = [], 0
    for start, end in sorted(set(anchors)):
        spans += [*words(text, done, start), (start, end)]
        done = max(done, end)
    return spans + words(text, done)


def hull(anchors: list[Span]) -> Span:
    return min(start for start, _ in anchors), max(end for _, end in anchors)


def with_texts(entries: Iterable[Entry], source: Source) -> Iterator[Entry]:
    """Give each graph its text from a file of `id<TAB>text` lines, and move its anchors there."""
    name = source_name(source)
    texts = {}
    for number, line in read_lines(source):
        id, tab, text = line.partition("\t")
        if tab:
            texts[id.strip()] = text
        elif line.strip():
            raise FormatError("expected a graph's id, a tab and its text", name, number)

    def replace(graph: Graph) -> Graph:
        if graph.id not in texts:
            raise FormatError(f"{name} has no text for graph {graph.id!r}; add a line for it")
        if graph.input and any(node.anchors for node in graph.nodes):
            _move_anchors(graph, graph.input, texts[graph.id])
        graph.input = texts[graph.id]
        return graph

    for path, line_number, content in entries:
        if isinstance(content, Graph):
            yield attempt(path, line_number, replace, content)
        else:
            yield Entry(path, line_number, content)


def _move_anchors(graph: Graph, old: str, new: str) -> None:
    """White space is ignored. Other differences, such as curled quotes, are lined up by a diff."""
    ours, theirs = ([it.start() for it in _CHARACTER.finditer(text)] for text in (old, new))
    a, b = "".join(old.split()), "".join(new.split())
    steps: Iterable[tuple[str, int, int, int, int]] = [("equal", 0, len(a), 0, len(b))]
    if a != b:
        matcher = SequenceMatcher(None, a, b, autojunk=False)
        if matcher.ratio() < _LEAST_SIMILARITY:
            raise FormatError(f"the text given for graph {graph.id!r} is not its own; correct it")
        steps = matcher.get_opcodes()
    images: dict[int, list[int]] = {}
    for _, i, i_end, j, j_end in steps:
        n, m = i_end - i, j_end - j
        for k in range(n):  # Each old character gets its share of the new ones, rounded outwards.
            images[ours[i + k]] = theirs[j + k * m // n : j - (-(k + 1) * m // n)]
    for node in graph.nodes:
        moved = (
            [to for at in range(max(start, 0), min(end, len(old))) for to in images.get(at, ())]
            for start, end in node.anchors
        )
        node.anchors = [(positions[0], positions[-1] + 1) for positions in moved if positions]
