"""Layout in layers by Graphviz's `dot`, which is told sizes and never sees any text."""

from __future__ import annotations

import json
import threading
from typing import Any

from ..errors import GraphError
from ._scene import DETAIL_SIZE, Curve, Layout, Panel, Point, text_width

MAX_ITEMS = 2_000

_POINTS_PER_INCH = 72
_GRAPHVIZ = threading.Lock()  # It keeps its state in globals.


def lay_out(panel: Panel) -> Layout:
    import pygraphviz

    if (count := len(panel.boxes) + len(panel.arrows)) > MAX_ITEMS:
        raise GraphError(
            f"cannot lay out {count:,} nodes and edges in one picture, over the limit of "
            f"{MAX_ITEMS:,}; draw a subgraph, or write DOT"
        )
    with _GRAPHVIZ, pygraphviz.AGraph(string=_skeleton(panel)) as graph:
        result = json.loads(graph.draw(format="json0", prog="dot"))
    width, height = map(float, result["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return x, height - y

    def curve(edge: dict[str, Any]) -> Curve:
        tip, *points = map(point, edge["pos"].split())
        return Curve(points, tip, point(edge["lp"]) if "lp" in edge else tip)

    edges = sorted(result.get("edges", ()), key=lambda it: int(it["id"]))
    centres = [point(it["pos"]) for it in result.get("objects", ())]
    return Layout((width, height), centres, [curve(it) for it in edges])


def _skeleton(panel: Panel) -> str:
    lines = [
        "digraph {",
        f'nodesep=0.18; ranksep=0.28; ordering="{"out" if panel.layout == "tree" else ""}"',
        'node [label="", fixedsize=true]; edge [arrowsize=0.7]',
    ]
    numbers = {box.id: number for number, box in enumerate(panel.boxes)}
    for number, box in enumerate(panel.boxes):
        width, height = (it / _POINTS_PER_INCH for it in box.size)
        shape = "circle" if box.shape == "dot" else "box"
        lines.append(f"{number} [shape={shape}, width={width:.3f}, height={height:.3f}]")
    for number, arrow in enumerate(panel.arrows):
        options = f"id={number}, constraint={arrow.ranked}"
        if arrow.label:
            size = f'WIDTH="{text_width(arrow.label, DETAIL_SIZE) + 8:.0f}" HEIGHT="{DETAIL_SIZE}"'
            options += f", label=<<TABLE {size}><TR><TD></TD></TR></TABLE>>"  # keeps room free
        lines.append(f"{numbers[arrow.source]} -> {numbers[arrow.target]} [{options}]")
    return "\n".join([*lines, "}"])
