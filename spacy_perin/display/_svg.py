"""Panels as SVG. All text goes through ElementTree, and hovering is CSS without a script."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from . import _arcs, _layers
from ._scene import (
    DETAIL_SIZE,
    FAINT,
    FONT,
    INK,
    LINE_SPACING,
    Arrow,
    Box,
    Curve,
    Line,
    Panel,
    Point,
    text_width,
)

_MARGIN, _GAP = 12, 14
_SENTENCE_SIZE, _SENTENCE_WIDTH = 16, 560
_DASHES = {"solid": None, "dashed": "5 3", "dotted": "1.5 3"}
_LIT, _CROSSING = "#ffe066", "#2f7d5b"
_MARKER = f"stroke:{_LIT};stroke-width:6px;stroke-linejoin:round;paint-order:stroke"


def draw(panels: Iterable[Panel]) -> str:
    """The panels, one below the other."""
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "perin"})
    svg.attrib |= {"font-family": FONT, "fill": INK}
    style = _add(svg, "style")
    _add(svg, "rect", width="100%", height="100%", fill="#ffffff")
    width, y, most_boxes = 0.0, float(_MARGIN), 0
    for panel in panels:
        group = _add(svg, "g", class_="panel", transform=f"translate({_MARGIN} {y:.1f})")
        panel_width, panel_height = _panel(group, panel)
        width, y = max(width, panel_width), y + panel_height + 2 * _GAP
        most_boxes = max(most_boxes, len(panel.boxes))
    style.text = _hover_rules(most_boxes)
    size = math.ceil(width + 2 * _MARGIN), math.ceil(max(y - 2 * _GAP, 0) + _MARGIN)
    svg.attrib |= {"width": f"{size[0]}", "height": f"{size[1]}"}
    svg.set("viewBox", f"0 0 {size[0]} {size[1]}")
    return tostring(svg, encoding="unicode")


def _hover_rules(n_boxes: int) -> str:
    """Box `n3` lights the words of class `w3` in its panel, and they light it."""
    words = [f".perin .panel:has(.n{n}:hover) .w{n}" for n in range(n_boxes)]
    boxes = [f".perin .panel:has(.w{n}:hover) .n{n} rect" for n in range(n_boxes)]
    return (
        f".perin .node:hover rect{{fill:{_LIT}}}.perin text{{white-space:pre;cursor:default}}"
        f"{','.join(words)}{{{_MARKER}}}{','.join(boxes)}{{fill:{_LIT}}}"
    )


def _panel(group: Element, panel: Panel) -> Point:
    layout = (_arcs if panel.layout == "arcs" else _layers).lay_out(panel)
    width, y = layout.size[0], 0.0
    for line in panel.heading:
        y += line.size * LINE_SPACING + 2
        _text(group, line, (0, y - line.size / 2))
        width = max(width, text_width(line.text, line.size))
    classes = _classes(panel)
    for row in _rows(panel.text, max(width, _SENTENCE_WIDTH)):
        y += _SENTENCE_SIZE * 1.4
        words = _text(group, Line("", _SENTENCE_SIZE), (0, y - _SENTENCE_SIZE / 2))
        words.set("class", "sentence")
        for names, run in groupby(row, classes.__getitem__):
            _add(words, "tspan", class_=names or None).text = "".join(panel.text[i] for i in run)
        width = max(width, text_width(panel.text[row.start : row.stop], _SENTENCE_SIZE))
    y += _GAP if y else 0
    drawing = _add(group, "g", transform=f"translate(0 {y:.1f})", text_anchor="middle")
    arrows = zip(panel.arrows, layout.curves, strict=True)
    for arrow, curve in sorted(arrows, key=lambda it: it[0].ranked):
        _arrow(drawing, arrow, curve)
    for number, box, centre in zip(count(), panel.boxes, layout.centres):
        _box(drawing, box, number, centre)
    return width, y + layout.size[1]


def _classes(panel: Panel) -> list[str]:
    """For each character of the text, the boxes that it belongs to."""
    names: list[list[str]] = [[] for _ in panel.text]
    for number, box in enumerate(panel.boxes):
        for start, end in box.ranges:
            for own in names[max(start - panel.offset, 0) : max(end - panel.offset, 0)]:
                own.append(f"w{number}")
    return [" ".join(own) for own in names]


def _rows(text: str, width: float) -> Iterator[range]:
    """The characters of each line. Lines break after a space, if they have one."""
    start, used = 0, 0.0
    for at, character in enumerate(text):
        used += text_width(character, _SENTENCE_SIZE)
        if used > width and character != " ":
            end = text.rfind(" ", start, at) + 1 or at
            yield range(start, end)
            start, used = end, text_width(text[end : at + 1], _SENTENCE_SIZE)
    if text:
        yield range(start, len(text))


def _box(parent: Element, box: Box, number: int, centre: Point) -> None:
    group = _add(parent, "g")
    width, height = box.size
    left, y = centre[0] - width / 2, centre[1] - height / 2
    if box.id is not None:
        group.set("class", f"node n{number}{' wrong' * bool(box.mark)}")
        score = "" if box.score is None else f", confidence {box.score:.2f}"
        _add(group, "title").text = f"node {box.id}{', top' * box.is_top}{score}"
        is_bare = box.shape == "bare"
        outline = box.mark or (INK if box.is_top else "none" if is_bare else FAINT)
        _add(
            group,
            "rect",
            x=left,
            y=y,
            width=width,
            height=height,
            rx={"square": 0, "dot": width / 2}.get(box.shape, 7),
            fill=box.fill,
            stroke=outline,
            stroke_width=2.6 if box.is_top else 1.6 if box.mark else 0.8,
        )
    y = centre[1] - sum(line.size * LINE_SPACING for line in box.lines) / 2
    for line in box.lines:
        _text(group, line, (centre[0], y + line.size * LINE_SPACING / 2))
        y += line.size * LINE_SPACING


def _arrow(parent: Element, arrow: Arrow, curve: Curve) -> None:
    group = _add(parent, "g", class_=f"edge{' wrong' * bool(arrow.mark)}")
    accent = arrow.mark or (None if arrow.ranked else _CROSSING)
    colour = accent or FAINT
    _add(
        group,
        "path",
        d=f"M{_points(curve.points[:1])}C{_points(curve.points[1:])}",
        fill="none",
        stroke=colour,
        stroke_width=2 if arrow.mark else 1.1,
        stroke_dasharray=_DASHES[arrow.stroke],
    )
    x, y = curve.points[-1]
    angle = math.atan2(curve.tip[1] - y, curve.tip[0] - x)
    across, down = 3 * math.sin(angle), -3 * math.cos(angle)
    corners = [curve.tip, (x + across, y + down), (x - across, y - down)]
    _add(group, "polygon", points=_points(corners), fill=colour)
    if arrow.label:
        label = _text(group, Line(arrow.label, DETAIL_SIZE, accent or INK), curve.label_at)
        label.attrib |= {"stroke": "#ffffff", "stroke-width": "3", "paint-order": "stroke"}


def _text(parent: Element, line: Line, middle: Point) -> Element:
    element = _add(
        parent,
        "text",
        x=middle[0],
        y=middle[1] + 0.35 * line.size,
        font_size=line.size,
        font_style="italic" if line.italic else None,
        fill=None if line.colour == INK else line.colour,
    )
    element.text = line.text
    return element


def _add(parent: Element, tag: str, **attributes: str | float | None) -> Element:
    written = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else _number(value)
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(parent, tag, written)


def _points(points: list[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
