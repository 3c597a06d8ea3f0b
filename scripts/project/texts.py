"""Make a graph's `input` look like the text that a parser meets. Anchors move along."""

import re
from collections.abc import Iterable
from itertools import accumulate

from spacy_perin.graph import Graph

# The Grammatical Markup Language of the Wikipedia profiles: ⌊/italics/⌋, ⌊=A heading¦2=⌋.
_GML_TAG = r'[•#:⇥",^δ=\u2217τ↓/><-]'
_GML = re.compile(rf"⌊{_GML_TAG}|(?:¦\d+)?{_GML_TAG}⌋")
_HTML = re.compile(r"</?(?:[biu]|su[bp]|italic|bold|sc|xref|ext-link|sec-title)(?: [^<>]*)?>")
_TOKEN_SPACE = re.compile(r" (?=[.,;:?!%)\]](?!\d)|n't\b|'(?:s|d|m|ll|re|ve)\b)|(?<=[(\[$]) ")
_SPARE_SPACE = re.compile(r"^\s+|\s+$|(?<=\s)\s+")


def strip_gml(graph: Graph) -> bool:
    """Remove links, italics and the like. False if formulae, code or templates are left."""
    _strip(graph, _GML)
    return not re.search("[⌊⌋]", graph.input or "") and bool(graph.input)


def strip_html(graph: Graph) -> bool:
    """Remove the tags of Bio AMR. False if no text is left."""
    _strip(graph, _HTML)
    return bool(graph.input)


def detokenize(graph: Graph) -> None:
    """Remove the spaces that English does not put around punctuation and clitics."""
    _strip(graph, _TOKEN_SPACE)


class RunningText:
    """A text in which tokenised sentences can be found, whatever their spacing."""

    def __init__(self, text: str) -> None:
        words = text.split()
        self._letters = "".join(words)
        self._gaps = set(accumulate(map(len, words)))

    def respace(self, graph: Graph) -> None:
        """Remove the spaces that the text lacks. A sentence that is not in it stays as it is."""
        text = graph.input or ""
        start = self._letters.find("".join(text.split()))
        if start < 0:
            return
        spaces = [at for at, character in enumerate(text) if character.isspace()]
        _delete(graph, (at for n, at in enumerate(spaces) if start + at - n not in self._gaps))


def _strip(graph: Graph, markup: re.Pattern[str]) -> None:
    if markup.search(graph.input or ""):
        for pattern in (markup, _SPARE_SPACE):
            matches = pattern.finditer(graph.input or "")
            _delete(graph, (at for match in matches for at in range(*match.span())))


def _delete(graph: Graph, positions: Iterable[int]) -> None:
    text, gone = graph.input or "", set(positions)
    moved = list(accumulate((at not in gone for at in range(len(text))), initial=0))
    graph.input = "".join(character for at, character in enumerate(text) if at not in gone)
    for node in graph.nodes:
        node.anchors = [(moved[start], moved[end]) for start, end in node.anchors]
