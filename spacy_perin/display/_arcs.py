"""Layout of bi-lexical graphs: the words in a row, and the edges as arcs above them."""

from ._scene import DETAIL_SIZE, Curve, Layout, Panel, text_width

_GAP, _LEVEL, _CORNER, _ARROWHEAD = 10, 22, 10, 7


def lay_out(panel: Panel) -> Layout:
    columns = {box.id: column for column, box in enumerate(panel.boxes)}
    arcs = [(columns[arrow.source], columns[arrow.target]) for arrow in panel.arrows]
    levels = _levels(arcs, len(panel.boxes))
    floor = _LEVEL * max(levels, default=0) + DETAIL_SIZE
    feet = _feet(arcs, levels, panel)
    room = [0.0] * len(panel.boxes)  # An arc between neighbours needs room for its label.
    for number, ((i, j), arrow) in enumerate(zip(arcs, panel.arrows, strict=True)):
        if abs(i - j) == 1:
            inward = (feet[number, 0] - feet[number, 1]) * (j - i)
            needed = text_width(arrow.label, DETAIL_SIZE) + 2 * _CORNER + inward
            room[max(i, j)] = max(room[max(i, j)], needed)
    centres: list[tuple[float, float]] = []
    x = right = 0.0
    for column, box in enumerate(panel.boxes):
        width, height = box.size
        x = max(right + _GAP * bool(column) + width / 2, x + room[column])
        right = x + width / 2
        centres.append((x, floor + height / 2 + 3 * (box.shape == "bare")))
    curves = [
        _arc(centres[i][0] + feet[n, 0], centres[j][0] + feet[n, 1], floor, floor - _LEVEL * level)
        for n, ((i, j), level) in enumerate(zip(arcs, levels, strict=True))
    ]
    tallest = max((box.size[1] for box in panel.boxes), default=0)
    return Layout((right, floor + tallest), centres, curves)


def _levels(arcs: list[tuple[int, int]], n_columns: int) -> list[int]:
    """Each arc is one level above every shorter arc that it overlaps."""
    levels, skyline = [0] * len(arcs), [0] * n_columns
    for number in sorted(range(len(arcs)), key=lambda n: abs(arcs[n][0] - arcs[n][1])):
        left, right = sorted(arcs[number])
        right = max(right, left + 1)
        levels[number] = max(skyline[left:right]) + 1
        skyline[left:right] = [levels[number]] * (right - left)
    return levels


def _feet(
    arcs: list[tuple[int, int]], levels: list[int], panel: Panel
) -> dict[tuple[int, int], float]:
    """How far each (arc, end) is from the middle of its box. Higher arcs stand further in."""
    ends: dict[int, list[tuple[bool, int, int, int]]] = {}
    for number, arc in enumerate(arcs):
        for end in (0, 1):
            rightward = arc[1 - end] > arc[end]
            order = -levels[number] if rightward else levels[number]
            ends.setdefault(arc[end], []).append((rightward, order, number, end))
    return {
        (number, end): panel.boxes[column].size[0] * ((place + 1) / (len(standing) + 1) - 0.5)
        for column, standing in ends.items()
        for place, (_, _, number, end) in enumerate(sorted(standing))
    }


def _arc(start: float, end: float, floor: float, top: float) -> Curve:
    bend = max(-_CORNER, min(_CORNER, (end - start) / 2))
    rise, fall = (start + bend, top), (end - bend, top)
    points = [(start, floor), (start, top), (start, top), rise, rise, fall, fall]
    points += [(end, top), (end, top), (end, floor - _ARROWHEAD)]
    return Curve(points, (end, floor), ((start + end) / 2, top - DETAIL_SIZE / 2 - 1))
