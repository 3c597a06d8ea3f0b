"""What a picture shows, before it is laid out or written in any language."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Range = tuple[int, int]
Point = tuple[float, float]
Shape = Literal["rounded", "square", "dot", "bare"]

INK, FAINT = "#1f2937", "#64748b"
FONT = "Helvetica, Arial, sans-serif"
LABEL_SIZE, DETAIL_SIZE = 14, 11
LINE_SPACING = 1.25

_DOT_SIZE = 14
_LINE_BREAK = re.compile("[\t-\r\x85\u2028\u2029]")
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    text: str
    size: int = LABEL_SIZE
    colour: str = INK
    italic: bool = False


@dataclass(slots=True)
class Box:
    """A node; or, without an id, a word that has none.

    Attributes:
        ranges: The characters that light up with it.
        mark: The colour of a difference in the node itself.
    """

    id: int | None
    lines: list[Line]
    shape: Shape = "rounded"
    fill: str = "#ffffff"
    is_top: bool = False
    ranges: list[Range] = field(default_factory=list)
    score: float | None = None
    mark: str | None = None

    @property
    def size(self) -> Point:
        if not self.lines:
            return _DOT_SIZE, _DOT_SIZE
        width = max(text_width(line.text, line.size) for line in self.lines)
        height = sum(line.size * LINE_SPACING for line in self.lines)
        return (width + 6, height + 4) if self.shape == "bare" else (width + 16, height + 10)


@dataclass(slots=True)
class Arrow:
    """An edge. One that is not `ranked` has no say in which node is drawn above which."""

    source: int
    target: int
    label: str = ""
    stroke: Literal["solid", "dashed", "dotted"] = "solid"
    ranked: bool = True
    mark: str | None = None


@dataclass(slots=True)
class Panel:
    """One sentence.

    Attributes:
        offset: Where `text` begins in the characters that boxes name.
        layout: `arcs` keeps the boxes in order; `layers` does so unless edges would cross.
    """

    heading: list[Line]
    text: str
    offset: int
    boxes: list[Box]
    arrows: list[Arrow]
    layout: Literal["layers", "arcs"]


class Curve(NamedTuple):
    """A path of cubic Bézier segments, the point of its arrowhead, and the middle of its label."""

    points: list[Point]
    tip: Point
    label_at: Point


class Layout(NamedTuple):
    """The middle of each box and the course of each arrow, from the top left corner."""

    size: Point
    centres: list[Point]
    curves: list[Curve]


def printable(text: str) -> str:
    """Text of the same length on one line, without the characters that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", _LINE_BREAK.sub(" ", text))


def text_width(text: str, size: float) -> float:
    """A slight overestimate for `FONT`, so that a layout does not depend on installed fonts."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;'!|/()[]-fijlrtI":
        return 0.31
    if character in "mwMW%@" or unicodedata.east_asian_width(character) in "WF":
        return 0.86 if character.isascii() else 1.1
    return 0.72 if character.isupper() or character == "&" else 0.57
