"""Layout in layers by Graphviz's `dot`, which is told sizes and never sees any text.

It runs inside this process, where `ordering` and edges within one layer can crash it. So it gets
neither: nodes come in the order wanted, and unranked edges are routed afterwards.
"""

import json
import threading
from collections.abc import Iterator
from typing import Any

from ..errors import GraphError
from ._bows import Area, route
from ._scene import DETAIL_SIZE, Arrow, Box, Curve, Layout, Panel, Point, text_width

MAX_ITEMS = 2_000

_POINTS_PER_INCH = 72
_GRAPHVIZ = threading.Lock()  # It keeps its state in globals.


def lay_out(panel: Panel) -> Layout:
    if (count := len(panel.boxes) + len(panel.arrows)) > MAX_ITEMS:
        raise GraphError(
            f"cannot lay out {count:,} nodes and edges in one picture, over the limit of "
            f"{MAX_ITEMS:,}; draw a subgraph, or write DOT"
        )
    arrows = dict(enumerate(panel.arrows))
    ranked = {n: it for n, it in arrows.items() if it.ranked or it.source == it.target}
    centres, curves = _run_dot(panel.boxes, ranked)
    areas = {
        box.id: Area(complex(*centre), box.size)
        for box, centre in zip(panel.boxes, centres, strict=True)
    }
    labels = (Area(complex(*it.label_at), _label_size(arrows[n])) for n, it in curves.items())
    taken = [*areas.values(), *labels]
    for n, arrow in arrows.items():
        if n not in ranked:
            curves[n] = route(areas[arrow.source], areas[arrow.target], _label_size(arrow), taken)
    return _cropped(centres, [curves[n] for n in arrows], taken)


def _run_dot(boxes: list[Box], arrows: dict[int, Arrow]) -> tuple[list[Point], dict[int, Curve]]:
    import pygraphviz

    with _GRAPHVIZ, pygraphviz.AGraph(string=_skeleton(boxes, arrows)) as graph:
        result = json.loads(graph.draw(format="json0", prog="dot"))
    centres = [_point(node["pos"]) for node in result.get("objects", ())]
    return centres, {int(edge["id"]): _curve(edge) for edge in result.get("edges", ())}


def _skeleton(boxes: list[Box], arrows: dict[int, Arrow]) -> str:
    lines = ['nodesep=0.18; ranksep=0.28; node [label="", fixedsize=true]; edge [arrowsize=0.7]']
    numbers = {box.id: number for number, box in enumerate(boxes)}
    for number, box in enumerate(boxes):
        width, height = (it / _POINTS_PER_INCH for it in box.size)
        shape = "circle" if box.shape == "dot" else "box"
        lines.append(f"{number} [shape={shape}, width={width:.3f}, height={height:.3f}]")
    for number, arrow in arrows.items():
        options = f"id={number}"
        if arrow.label:  # An empty table keeps room for it.
            size = 'WIDTH="{:.0f}" HEIGHT="{:.0f}"'.format(*_label_size(arrow))
            options += f", label=<<TABLE {size}><TR><TD></TD></TR></TABLE>>"
        lines.append(f"{numbers[arrow.source]} -> {numbers[arrow.target]} [{options}]")
    return "\n".join(["digraph {", *lines, "}"])


def _label_size(arrow: Arrow) -> Point:
    return (text_width(arrow.label, DETAIL_SIZE) + 8, DETAIL_SIZE) if arrow.label else (0, 0)


def _curve(edge: dict[str, Any]) -> Curve:
    tip, *points = map(_point, edge["pos"].split())
    return Curve(points, tip, _point(edge["lp"]) if "lp" in edge else tip)


def _point(text: str) -> Point:
    x, y = map(float, text.split(",")[-2:])
    return x, -y


def _course(curve: Curve) -> Iterator[complex]:
    """Points along a curve, which may pass far inside its control points."""
    points = [complex(*point) for point in curve.points]
    for at in range(0, len(points) - 1, 3):
        a, b, c, d = points[at : at + 4]
        for t in (step / 16 for step in range(17)):
            yield (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


def _cropped(centres: list[Point], curves: list[Curve], areas: list[Area]) -> Layout:
    """Everything moved so that the picture begins at the origin."""
    corners = [it.middle + side * complex(*it.size) / 2 for it in areas for side in (-1, 1)]
    corners += [point for curve in curves for point in _course(curve)]
    xs, ys = [it.real for it in corners] or [0], [it.imag for it in corners] or [0]
    left, top = min(xs), min(ys)

    def moved(point: Point) -> Point:
        return point[0] - left, point[1] - top

    return Layout(
        moved((max(xs), max(ys))),
        list(map(moved, centres)),
        [Curve(list(map(moved, it.points)), moved(it.tip), moved(it.label_at)) for it in curves],
    )
