"""The table of formats, and the choice among them by name or by suffix."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple, TextIO

from ..errors import FormatError
from ..graph import Graph
from . import mrp
from ._input import Source
from ._output import Destination, atomic_output
from ._paths import is_stream, name_of


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    load: Callable[[Source], Iterator[Graph]]
    dump: Callable[[Iterable[Graph], TextIO], None]


FORMATS = {
    "mrp": Format((".mrp", ".jsonl", ".json"), mrp.load, mrp.dump),
}
_STREAM_FORMAT = "mrp"


def format_of(path: str | os.PathLike[str]) -> str | None:
    """The format that a file's suffix stands for, ignoring case and a final `.gz`."""
    name = PurePath(path).name.lower().removesuffix(".gz")
    return next((key for key, entry in FORMATS.items() if name.endswith(entry.suffixes)), None)


def read(path: Source, format: str | None = None) -> Iterator[Graph]:
    """The graphs in a file, plain or gzipped, each read when it is asked for.

    Args:
        path: A path, an open file (which is left open), or "-" for standard input.
        format: By default the one that the suffix stands for; streams default to MRP.

    Raises:
        FormatError: At once if the format is unknown, and on reaching a broken graph.
    """
    return _choose(path, format).load(path)


def write(graphs: Iterable[Graph], path: Destination, format: str | None = None) -> None:
    """Write graphs as they come. A file appears, or is replaced, only once it is complete.

    Args:
        path: A path (gzipped if it ends in `.gz`), an open file (which is left open), or "-"
            for standard output.
        format: By default the one that the suffix stands for; streams default to MRP.
    """
    dump = _choose(path, format).dump
    with atomic_output(path) as file:
        dump([graphs] if isinstance(graphs, Graph) else graphs, file)


def _choose(path: Source | Destination, format: str | None) -> Format:
    name = name_of(path)
    if format is None:
        format = format_of(name) or (_STREAM_FORMAT if is_stream(path) else None)
    if format is None:
        suffixes = ", ".join(suffix for entry in FORMATS.values() for suffix in entry.suffixes)
        raise FormatError(
            f"cannot tell the format from the name; name the format, or use one of {suffixes}", name
        )
    if format.lower() not in FORMATS:
        raise FormatError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}", name)
    return FORMATS[format.lower()]
