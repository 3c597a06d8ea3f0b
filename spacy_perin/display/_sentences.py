"""A Doc's graph taken apart again, since its sentences would not fit side by side."""

import re

from ..graph import GraphView, NodeView
from ._scene import Range

_SENTENCE_END = re.compile(r"[.!?\u2026]['\")\]\u2019\u201d]*\s+|[\u3002\uff01\uff1f]\s*|\n\s*")


def sentences(view: GraphView) -> list[tuple[list[NodeView], Range]]:
    """Nodes with their stretch of text, cut at each full stop that no connected part crosses."""
    text = view.text.string
    parts = [(_extent(nodes), nodes) for nodes in view.components()]
    placed = [(extent, nodes) for extent, nodes in parts if extent]
    if len(placed) < max(len(parts), 1):
        return [(list(view), (0, len(text)))]
    found: list[tuple[list[NodeView], Range]] = []
    group: list[NodeView] = []
    begin = reached = 0
    for (start, end), nodes in sorted(placed, key=lambda it: it[0]):
        # An anchor may include the full stop and a quotation mark.
        if group and (stop := _SENTENCE_END.search(text, max(reached - 2, 0), start)):
            found.append((group, (begin, stop.end())))
            group, begin = [], stop.end()
        group += nodes
        reached = max(reached, end)
    return [*found, (group, (begin, len(text)))]


def _extent(nodes: list[NodeView]) -> Range | None:
    ends = [end for node in nodes for it in node.ranges for end in it]
    return (min(ends), max(ends)) if ends else None
