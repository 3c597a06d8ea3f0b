"""Routes for the edges that cut across a tree, such as coreference, once the tree is laid out."""

from collections.abc import Callable
from typing import NamedTuple

from ._scene import Curve, Point

_BENDS = (0.12, -0.12, 0.3, -0.3, 0.55, -0.55, 0.9, -0.9, 1.4, -1.4)
_STEPS = 40
_ARROWHEAD = 7
_LEAST_REACH = 60  # Neighbours are joined by as wide a bow as nodes this far apart.


class Area(NamedTuple):
    middle: complex
    size: Point

    def covers(self, point: complex, margin: Point = (0, 0)) -> bool:
        away = point - self.middle
        return (
            2 * abs(away.real) < self.size[0] + margin[0]
            and 2 * abs(away.imag) < self.size[1] + margin[1]
        )


def route(source: Area, target: Area, label: Point, taken: list[Area]) -> Curve:
    """The parabola that crosses least of what is `taken`, to which its label is then added."""
    reach = max(abs(target.middle - source.middle), _LEAST_REACH)
    middle = (source.middle + target.middle) / 2
    near = [it for it in taken if it.covers(middle, (2 * reach, 2 * reach))]
    bows = (_bow(source, target, bend, label, near) for bend in _BENDS)
    curve = min(bows, key=lambda it: it[0])[1]
    taken.append(Area(complex(*curve.label_at), label))
    return curve


def _bow(
    source: Area, target: Area, bend: float, label: Point, taken: list[Area]
) -> tuple[float, Curve]:
    """A curve from border to border, after its cost."""
    start, end = source.middle, target.middle
    across = 1j * (end - start) * max(1, _LEAST_REACH / abs(end - start))
    control = (start + end) / 2 + bend * across

    def blossom(s: float, t: float) -> complex:
        """The point at `t` if `s` is `t`, and else the control point of the stretch between."""
        return (1 - s) * (1 - t) * start + (s + t - 2 * s * t) * control + s * t * end

    def leaves(covers: Callable[[complex], bool], inside: float, outside: float) -> float:
        for _ in range(12):
            t = (inside + outside) / 2
            inside, outside = (t, outside) if covers(blossom(t, t)) else (inside, t)
        return outside

    first, touch = leaves(source.covers, 0, 1), leaves(target.covers, 1, 0)
    tip = blossom(touch, touch)
    last = leaves(lambda point: abs(point - tip) < _ARROWHEAD, touch, first)
    times = [first + (last - first) * step / _STEPS for step in range(1, _STEPS)]
    path = [blossom(t, t) for t in times]
    crossings = sum(area.covers(point) for area in taken for point in path)
    places = sorted(range(5, _STEPS - 5, 3), key=lambda step: abs(step - _STEPS / 2))
    clashes = {path[at]: sum(it.covers(path[at], label) for it in taken) for at in places}
    label_at = min(clashes, key=clashes.__getitem__)
    a, b, c = blossom(first, first), blossom(first, last), blossom(last, last)
    points = [_point(it) for it in (a, (a + 2 * b) / 3, (c + 2 * b) / 3, c)]
    cost = crossings + 10 * clashes[label_at] + 6 * abs(bend)
    cost += max(0, 3 * _ARROWHEAD - abs(c - a))  # A stub would hide behind its label.
    return cost, Curve(points, _point(tip), _point(label_at))


def _point(number: complex) -> Point:
    return number.real, number.imag
