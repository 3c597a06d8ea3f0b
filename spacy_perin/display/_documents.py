"""From graphs to whole documents."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..errors import FormatError
from ..formats import Destination, atomic_output
from ..graph import Graph
from ..metrics import pair_graphs
from . import _dot, _html, _svg
from ._differences import Marks, compare
from ._scene import DETAIL_SIZE, FAINT, Line, Panel, printable
from ._styles import panels

FORMATS = ("svg", "html", "dot")

_MOST_IN_NOTEBOOK = 1_000


def to_svg(graph: Graph, *, gold: Graph | None = None) -> str:
    """A picture; with `gold`, of both graphs with their differences coloured.

    Raises:
        GraphError: If a sentence has too many nodes and edges to lay out.
    """
    return _svg.draw(_panels(graph, gold, []))


def to_dot(graph: Graph, *, gold: Graph | None = None) -> str:
    """The same picture in Graphviz's language."""
    return _dot.write(_panels(graph, gold, []))


def for_notebook(graph: Graph) -> dict[str, str]:
    """A Jupyter MIME bundle. It is empty for a large graph, which then shows its `repr`."""
    if len(graph.nodes) + len(graph.edges) > _MOST_IN_NOTEBOOK:
        return {}
    svg = to_svg(graph)
    return {"text/html": f'<div style="overflow-x: auto">{svg}</div>', "image/svg+xml": svg}


def render(
    graphs: Graph | Iterable[Graph],
    path: Destination,
    format: str | None = None,
    *,
    gold: Graph | Iterable[Graph] | None = None,
) -> None:
    """Draw graphs into one file that appears only once it is complete. Several have their ids.

    Args:
        path: A path, an open file, or "-" for standard output.
        format: One of `FORMATS`; by default the suffix, or `svg` where there is none.
        gold: If given, each of these is drawn above the graph that `score` would pair it with.
    """
    name = os.fspath(path) if isinstance(path, (str, os.PathLike)) else ""
    format = (format or Path(name).suffix[1:] or "svg").lower()
    if format not in FORMATS:
        choices = ", ".join(FORMATS)
        raise FormatError(f"cannot draw in {format!r}; choose from {choices}", name or None)
    pictures = _pictures(_several(graphs), None if gold is None else _several(gold))
    with atomic_output(path) as file:
        if format == "html":
            file.writelines(_html.page(_html.figure(_svg.draw(it)) for it in pictures))
        elif format == "dot":
            file.writelines(map(_dot.write, pictures))
        else:
            file.write(_svg.draw(chain.from_iterable(pictures)) + "\n")


def _several(graphs: Graph | Iterable[Graph]) -> Iterable[Graph]:
    return [graphs] if isinstance(graphs, Graph) else graphs


def _pictures(graphs: Iterable[Graph], gold: Iterable[Graph] | None) -> Iterator[Iterator[Panel]]:
    pairs = ((None, it) for it in graphs) if gold is None else pair_graphs(gold, graphs)
    first = list(islice(pairs, 2))
    for reference, graph in chain(first, pairs):
        id = (reference or graph or Graph()).id
        heading = [Line(printable(id), DETAIL_SIZE, FAINT)] if len(first) > 1 else []
        yield _panels(graph or Graph(), reference, heading)


def _panels(graph: Graph, gold: Graph | None, heading: list[Line]) -> Iterator[Panel]:
    if gold is None:
        yield from panels(graph, heading, Marks())
    else:
        for side, legend, marks in compare(gold, graph):
            yield from panels(side, [*heading, legend], marks)
            heading = []
