"""PENMAN notation, in which AMR is published (Banarescu et al. 2013)."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from ..graph import Graph
from . import _penman_reading, _penman_writing
from ._entries import Entry
from ._input import Source
from ._losses import lose_all
from ._output import checked

__all__ = ["dump", "encode", "scan"]


def scan(source: Source) -> Iterator[Entry]:
    """Constants become properties, but for `:wiki`, which goes in the node's `extra`."""
    return _penman_reading.scan(source, _penman_reading.Dialect())


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    file.writelines(encode(graph) + "\n\n" for graph in graphs)


def encode(graph: Graph) -> str:
    """The comments and one block for each connected part, without a final line ending."""
    lose_all(checked(graph), "anchors")
    return _penman_writing.encode(graph, _penman_writing.initials(graph))
