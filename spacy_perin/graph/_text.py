"""The text under a graph, and the way between its characters and a spaCy Doc's tokens."""

from itertools import takewhile
from typing import Any

from ..errors import GraphError
from ._model import Graph, Node

Range = tuple[int, int]

_PAIRS = {")": "(", "]": "[", "\u201d": "\u201c"}


class Text:
    """A graph's `input`.

    Attributes:
        doc: The Doc that the nodes' spans belong to, or None.
        offset: Where `input` begins in that Doc.
    """

    def __init__(self, graph: Graph) -> None:
        self.string = graph.input or ""
        self.doc: Any = None
        self.offset = 0
        if spans := [span for node in graph.nodes for span in node.spans]:
            self._locate(spans)

    def ranges(self, node: Node) -> list[Range]:
        if node.anchors or self.doc is None:
            return sorted(node.anchors)
        return sorted(map(self.range_of, node.spans))

    def range_of(self, words: Any) -> Range:
        """Where a token or span lies in `input`."""
        if words.doc is not self.doc:
            raise GraphError(
                "the graph's nodes have no spans in this Doc; take the graph from "
                "`doc._.graph`, or give a (start, end) range of its `input`"
            )
        span = words if hasattr(words, "start_char") else self.doc[words.i : words.i + 1]
        return span.start_char - self.offset, span.end_char - self.offset

    def slice(self, start: int, end: int) -> str:
        return self.string[start:end]

    def span(self, start: int, end: int) -> Any:
        """The tokens that a range touches, or None without a Doc."""
        if self.doc is None:
            return None
        return self.doc.char_span(self.offset + start, self.offset + end, alignment_mode="expand")

    def main_token(self, ranges: list[Range], lemma: str) -> Any:
        """Of the tokens in `ranges`, the last of the words that are spelled most like `lemma`."""
        tokens = [token for it in reversed(ranges) for token in reversed(self.span(*it) or ())]
        return max(
            tokens,
            key=lambda it: (not it.is_punct, _shared_letters(it.lower_, lemma.lower())),
            default=None,
        )

    def balanced(self, start: int, end: int) -> Range:
        """The range with any adjacent bracket or quotation mark whose partner is inside it."""
        while self._lacks(self.string[end : end + 1], start, end):
            end += 1
        while start > 0 and self._lacks(self.string[start - 1 : start], start, end):
            start -= 1
        return start, end

    def _lacks(self, mark: str, start: int, end: int) -> bool:
        if mark == '"':
            return self.string.count(mark, start, end) % 2 == 1
        return any(
            self.string.count(mark, start, end) < self.string.count(partner, start, end)
            for pair in _PAIRS.items()
            if mark in pair
            for partner in pair
        )

    def _locate(self, spans: list[Any]) -> None:
        """Find `input` around the spans. `doc.text` would cost a whole Doc for each sentence."""
        doc = spans[0].doc
        earliest = max(max(span.end_char for span in spans) - len(self.string), 0)
        latest = min(min(span.start_char for span in spans) + len(self.string), doc[:].end_char)
        around = doc.char_span(earliest, latest, alignment_mode="expand")
        if around is not None and all(span.doc is doc for span in spans):
            at = around.text_with_ws.find(self.string, max(earliest - around.start_char, 0))
            if at >= 0:
                self.doc, self.offset = doc, around.start_char + at


def _shared_letters(first: str, second: str) -> int:
    """The length of the common prefix."""
    return sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))
