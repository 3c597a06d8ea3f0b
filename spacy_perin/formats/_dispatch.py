"""The table of formats, and the choice among them by name or by suffix."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..errors import FormatError
from ..graph import Graph
from ._entries import Entry, graphs_in, with_brief_errors
from ._input import Source, source_name
from ._losses import losses
from ._output import Destination, atomic_output
from ._paths import is_stream, name_of
from ._text import with_texts


class Format(NamedTuple):
    """A format's module has its name, and is imported when it is first used.

    The module reads with `scan(source)`, which yields an `Entry` for each graph, or else with
    `load(source)`, which yields graphs and stops at the first error. It writes with
    `dump(graphs, file)`.
    """

    suffixes: tuple[str, ...] = ()
    writable: bool = True


FORMATS = {
    "mrp": Format((".mrp", ".jsonl", ".json")),
    "penman": Format((".penman", ".amr")),
    "camr": Format((".camr",)),
    "sdp": Format((".sdp",)),
    "ucca": Format((".xml",)),
    "eds": Format((".eds",)),
    "pmb": Format((".clf",), writable=False),
    "tsdb": Format(writable=False),
    "pml": Format((".t",), writable=False),
    "docbin": Format((".spacy",)),
    "amconll": Format((".amconll",)),
}
_STREAM_FORMAT = "mrp"


def format_of(path: str | os.PathLike[str]) -> str | None:
    """The format that a file's suffix stands for, ignoring case and a final `.gz`.

    A folder with a file named `relations` is a `tsdb` profile.
    """
    if os.path.isfile(Path(path, "relations")):
        return "tsdb"
    name = Path(path).name.lower().removesuffix(".gz")
    return next((key for key, entry in FORMATS.items() if name.endswith(entry.suffixes)), None)


def read(
    path: Source,
    format: str | None = None,
    *,
    text: Source | None = None,
    framework: str | None = None,
    language: str | None = None,
) -> Iterator[Graph]:
    """The graphs in a file, plain or gzipped, each read when it is asked for.

    Args:
        path: A path, an open file (which is left open), or "-" for standard input.
        format: By default the one that the suffix stands for; streams default to MRP.
        text: A file of `id<TAB>text` lines with each graph's `input`, for formats that hold only
            tokens or offsets. Anchors are moved to match.
        framework, language: Set on each graph.

    Raises:
        FormatError: At once if the format is unknown, and on reaching a broken graph.
    """
    return graphs_in(scan(path, format, text=text, framework=framework, language=language))


def scan(
    path: Source,
    format: str | None = None,
    *,
    text: Source | None = None,
    framework: str | None = None,
    language: str | None = None,
) -> Iterator[Entry]:
    """As `read`, but each graph comes with its place, and a broken one is yielded as its error.

    Raises:
        FormatError: If the damage leaves no way to find the next graph.
    """
    module = _module(_choose(path, format))
    if hasattr(module, "scan"):
        entries = module.scan(path)
    else:
        entries = (Entry(source_name(path), None, graph) for graph in module.load(path))
    if text is not None:
        entries = with_texts(entries, text)
    return _labelled(with_brief_errors(entries), framework, language)


def write(graphs: Iterable[Graph], path: Destination, format: str | None = None) -> Counter[str]:
    """Write graphs as they come. A file appears, or is replaced, only once it is complete.

    Args:
        path: A path (gzipped if it ends in `.gz`), an open file (which is left open), or "-"
            for standard output.
        format: By default the one that the suffix stands for; streams default to MRP.

    Returns:
        What could not be kept, by kind. If `graphs` comes straight from `read`, that includes
        what the reader left out.
    """
    format = _choose(path, format)
    if not FORMATS[format].writable:
        others = ", ".join(key for key, entry in FORMATS.items() if entry.writable)
        raise FormatError(f"{format} can only be read; write one of {others}", name_of(path))
    with losses() as lost, atomic_output(path) as file:
        _module(format).dump([graphs] if isinstance(graphs, Graph) else graphs, file)
    return lost


def _labelled(
    entries: Iterable[Entry], framework: str | None, language: str | None
) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(graph := entry.content, Graph):
            graph.framework = framework or graph.framework
            if language:
                graph.extra["language"] = language
        yield entry


def _module(format: str) -> ModuleType:
    return import_module(f".{format}", __package__)


def _choose(path: Source | Destination, format: str | None) -> str:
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
    return format.lower()
