"""Panels in Graphviz's language, for people who want to lay them out or style them themselves."""

import re
from collections.abc import Iterable, Iterator

from ._scene import DETAIL_SIZE, FAINT, INK, Arrow, Box, Panel

_SHAPES = {
    "rounded": 'shape=box, style="rounded,filled"',
    "square": "shape=square, style=filled",
    "dot": "shape=point, width=0.15",
    "bare": "shape=plaintext",
}
# Graphviz reads entities even in plain labels.
_ENTITY = re.compile(r"&(?=[#\w]*;)|&(?=#)")


def write(panels: Iterable[Panel]) -> str:
    """One `digraph`, with a cluster for each panel."""
    lines = [
        "digraph {",
        '  graph [fontname="Helvetica", labeljust=l, pencolor=transparent];',
        '  node [fontname="Helvetica", fontsize=12, height=0.3, width=0.3];',
        f'  edge [fontname="Helvetica", fontsize={DETAIL_SIZE}, arrowsize=0.7];',
    ]
    for number, panel in enumerate(panels):
        lines.append(f"  subgraph cluster_{number} {{")
        lines += (f"    {line};" for line in _statements(panel, number))
        lines.append("  }")
    return "\n".join([*lines, "}\n"])


def _statements(panel: Panel, number: int) -> Iterator[str]:
    yield f"label={_label([*(line.text for line in panel.heading), panel.text])}"
    for box in panel.boxes:
        if box.id is not None:
            yield f'"{number}.{box.id}" [{_node(box)}]'
    for arrow in panel.arrows:
        yield f'"{number}.{arrow.source}" -> "{number}.{arrow.target}" [{_edge(arrow)}]'


def _node(box: Box) -> str:
    return (
        f"label={_label(line.text for line in box.lines)}, {_SHAPES[box.shape]}, "
        f'fillcolor="{box.fill}", {_colours(box.mark)}{", penwidth=2.5" * box.is_top}'
    )


def _edge(arrow: Arrow) -> str:
    free = "" if arrow.ranked else ", constraint=false"
    return f"label={_label([arrow.label])}, style={arrow.stroke}, {_colours(arrow.mark)}{free}"


def _colours(mark: str | None) -> str:
    return f'color="{mark or FAINT}", fontcolor="{mark or INK}"'


def _label(lines: Iterable[str]) -> str:
    escaped = (_ENTITY.sub("&amp;", it).replace("\\", "\\\\").replace('"', '\\"') for it in lines)
    return '"' + "\\n".join(filter(None, escaped)) + '"'
