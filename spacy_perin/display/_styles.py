"""Each framework's customary look, and the panels of a graph in that look."""

from collections.abc import Iterator

from ..graph import Graph, GraphView, Link, NodeView
from ._differences import Marks
from ._scene import DETAIL_SIZE, FAINT, INK, LABEL_SIZE, Arrow, Box, Line, Panel, Range, printable
from ._sentences import sentences

_BLUE, _GREY, _SAND = "#e8f0fe", "#f4f5f7", "#fdf3dc"
_TREES = ("ucca", "ptg")
_BILEXICAL = ("dm", "pas", "psd")
_LONGEST_LABEL, _LONGEST_QUOTE = 200, 24


def panels(graph: Graph, heading: list[Line], marks: Marks) -> Iterator[Panel]:
    """One for each sentence; the first has the heading."""
    view = graph.view()
    for nodes, (start, end) in sentences(view):
        nodes.sort(key=_place if graph.framework in _TREES else lambda node: node.ranges)
        boxes = [_box(node, marks) for node in nodes]
        arrows = [_arrow(link, marks) for node in nodes for link in node.outgoing]
        text = printable(view.text.slice(start, end))
        panel = Panel(heading, text, start, boxes, arrows, "layers")
        if _is_bilexical(graph) and all(node.ranges for node in nodes):
            panel.layout, panel.boxes = "arcs", _with_other_words(boxes, view, (start, end))
        yield panel
        heading = []


def _is_bilexical(graph: Graph) -> bool:
    return graph.flavor == 0 or graph.framework in _BILEXICAL


def _place(node: NodeView) -> list[Range]:
    """Where the node's whole phrase is. Those without words come first among their sisters."""
    return list(filter(None, [node.phrase.range]))


def _box(node: NodeView, marks: Marks) -> Box:
    graph = node.view.graph
    wrong = marks.of_node(node.id)

    def line(text: str, part: object, size: int, colour: str, *, italic: bool = False) -> Line:
        colour = marks.colour if part in wrong else colour
        return Line(_cut(text, _LONGEST_LABEL), size, colour, italic)

    lines = [line(node.label, "labels", LABEL_SIZE, INK)] if node.label else []
    words = node.text or " ".join(f"{start}:{end}" for start, end in node.anchors)
    if words and (_is_bilexical(graph) or not lines):
        lines = [line(words, "anchors", LABEL_SIZE, INK)]
        lines += [line(node.label, "labels", DETAIL_SIZE, FAINT)] if node.label else []
    elif words:
        lines.append(line(_cut(words, _LONGEST_QUOTE), "anchors", DETAIL_SIZE, FAINT, italic=True))
    for name, value in node.node.property_items():
        part = (name.lower(), str(value).lower())
        lines.append(line(f"{name} {value}", part, DETAIL_SIZE, FAINT))
    box = Box(node.id, lines, "rounded", _BLUE, node.is_top, node.ranges, node.score)
    box.mark = marks.colour if wrong else None
    _dress(box, node, graph.framework)
    return box


def _dress(box: Box, node: NodeView, framework: str | None) -> None:
    label = node.label or ""
    if framework == "drg" and not label:
        box.shape, box.fill, box.lines = "square", _SAND, [Line("    "), *box.lines]
    elif not box.lines:
        box.shape, box.fill = "dot", FAINT
        box.ranges = _place(node)
    elif framework == "ucca" or (framework == "drg" and label[:1].isupper()):
        box.shape, box.fill = "bare", "#ffffff"
    elif (framework, label[:1]) in (("drg", '"'), ("ptg", "#")) or (
        framework == "eds" and not label.startswith("_")
    ):
        box.fill = _GREY


def _arrow(link: Link, marks: Marks) -> Arrow:
    edge, framework = link.edge, link.source.view.graph.framework
    arrow = Arrow(edge.source, edge.target, mark=marks.colour if marks.has_edge(edge) else None)
    words = [edge.label or ""]
    for name, value in edge.attribute_items():
        if name in ("remote", "effective") and value is True:
            arrow.stroke, arrow.ranked = "dashed" if name == "remote" else "dotted", False
        elif value is not False:
            words.append(f"({name})" if value is True else f"({name} {value})")
    if framework == "ptg" and words[0].startswith(("coref", "bridging")):
        arrow.stroke, arrow.ranked = "dashed", False
    elif framework == "drg" and edge.label == "in":
        arrow.stroke = "dotted"
    arrow.label = _cut(" ".join(filter(None, words)), _LONGEST_LABEL)
    return arrow


def _with_other_words(boxes: list[Box], view: GraphView, within: Range) -> list[Box]:
    row: list[Box] = []
    at = within[0]
    for box in [*boxes, None]:
        gap = view.text.slice(at, box.ranges[0][0] if box else within[1])
        words = (_cut(word, _LONGEST_LABEL) for word in gap.split())
        row += [Box(None, [Line(word, colour=FAINT)], "bare") for word in words]
        if box:
            row.append(box)
            at = max(at, box.ranges[-1][1])
    return row


def _cut(text: str, length: int) -> str:
    return printable(text if len(text) <= length else text[: length - 1] + "\u2026")
