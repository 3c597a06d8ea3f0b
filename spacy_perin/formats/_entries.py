"""What the readers share: entries that fail one at a time, and the limits on their size."""

import datetime
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FormatError, GraphError
from ..graph import MAX_NESTING, MAX_NODES, Graph
from ..graph._messages import abridged
from ._input import MAX_LINE_BYTES, Source

# Lines, brackets, quotation marks and colons. They bound a graph's size before it is parsed.
_MAX_MARKS = 50 * MAX_NODES
TOO_LARGE = f"the graph is over the limit of {MAX_NODES:,} nodes or 100 MB; split it"
TOO_DEEP = f"the graph is nested too deeply ({MAX_NESTING:,} levels at most); flatten it"
_RECURSION_LIMIT = threading.RLock()


class Entry(NamedTuple):
    """A place in a file, with the graph that starts there or the reason why there is none."""

    path: str
    line: int | None
    content: Graph | FormatError


@dataclass(slots=True)
class Block:
    """The lines of one graph, and the number that each has in its file."""

    path: str
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    size: int = 0
    marks: int = 0

    def add(self, number: int, line: str) -> None:
        self.lines.append(line)
        self.numbers.append(number)
        self.size += len(line)
        self.marks += 1 + sum(map(line.count, '()[]{}:"'))
        if self.marks > _MAX_MARKS or self.size > MAX_LINE_BYTES:
            raise FormatError(TOO_LARGE, self.path, self.numbers[0])

    def line_number(self, counted_from_one: int | None) -> int:
        """Where a line of the block is in the file; the last one if a parser ran past the end."""
        return self.numbers[min(counted_from_one or 0, len(self.numbers)) - 1]

    def decode(self, decoder: Callable[..., Graph], *args: Any) -> Entry:
        return attempt(self.path, self.numbers[0], decoder, self, *args)


def attempt(path: str, line: int | None, decoder: Callable[..., Graph], *args: Any) -> Entry:
    """Run a decoder. An error that it raises is placed at `line`, unless it knows better."""
    try:
        graph = decoder(*args)
        check_size(len(graph.nodes))
    except FormatError as error:
        problem = FormatError(error.message, error.path or path, error.line or line)
    except GraphError as error:
        problem = FormatError(f"{error}; correct or remove this graph", path, line)
    except RecursionError:
        problem = FormatError(TOO_DEEP, path, line)
    else:
        return Entry(path, line, graph)
    return Entry(path, problem.line, problem)


def with_brief_errors(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Shorten the errors, whether they are yielded or raised."""

    def brief(error: FormatError) -> FormatError:
        return FormatError(abridged(error.message), error.path, error.line)

    try:
        for path, line, content in entries:
            yield Entry(path, line, content if isinstance(content, Graph) else brief(content))
    except FormatError as error:
        raise brief(error) from error.__cause__


def graphs_in(entries: Iterable[Entry]) -> Iterator[Graph]:
    """The graphs, up to the first error, which is raised."""
    for entry in entries:
        if isinstance(entry.content, FormatError):
            if isinstance(entries, Generator):
                entries.close()  # The traceback would keep the file open.
            raise entry.content
        yield entry.content


def check_size(n_nodes: int) -> None:
    if n_nodes > MAX_NODES:
        raise GraphError(f"the graph has {n_nodes:,} nodes, over the limit of {MAX_NODES:,}")


@contextmanager
def room_to_nest() -> Iterator[None]:
    """Let code that makes two calls for each level, as `penman` does, reach `MAX_NESTING`."""
    with _RECURSION_LIMIT:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + 2 * MAX_NESTING)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


def new_graph(id: str, text: str | None, framework: str | None, flavor: int) -> Graph:
    """An empty graph with the two fields without which mtool skips a line of MRP."""
    stamp = {"version": 1.1, "time": datetime.date.today().isoformat()}
    return Graph(id, text, framework, flavor, extra=stamp)


def files_in(source: Source, suffix: str) -> list[Source]:
    """The source itself, or if it is a folder, the files in it that have the suffix."""
    if not isinstance(source, (str, os.PathLike)) or not os.path.isdir(source):
        return [source]
    paths = sorted(Path(source).iterdir())
    found: list[Source] = [p for p in paths if p.name.lower().removesuffix(".gz").endswith(suffix)]
    if not found:
        raise FormatError(f"the folder has no {suffix} files; name one that does", source)
    return found
