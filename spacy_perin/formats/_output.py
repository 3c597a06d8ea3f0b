"""Text output that leaves either a complete file or no trace."""

import errno
import gzip
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO, cast

from ..graph import Graph
from ._paths import is_stream

type Destination = str | os.PathLike[str] | IO[str] | IO[bytes] | gzip.GzipFile

_GZIP_LEVEL = 6  # The gzip program's own default; Python's 9 is far slower for little gain.


@contextmanager
def atomic_output(path: Destination) -> Iterator[TextIO]:
    """Open `path` for UTF-8 text, which takes its place only if the block ends normally.

    A name that ends in `.gz` is compressed. Standard output ("-"), pipes, devices and open files
    cannot be replaced, so they are written directly; open files are left open.
    """
    target: Any = path
    if isinstance(path, (str, os.PathLike)) and os.fspath(path) in ("-", "/dev/stdout"):
        sys.stdout.flush()
        target = getattr(sys.stdout, "buffer", sys.stdout)
    if isinstance(target, (str, os.PathLike)):
        name = os.fspath(target)
        with open(name, "ab") if is_stream(name) else _replacing(name) as raw:
            if name.lower().endswith(".gz"):
                # Without a name or time in the header, equal graphs give equal bytes.
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, raw, 0) as packed, _text(packed) as text:
                    yield text
            else:
                with _text(raw, eager=is_stream(name)) as text:
                    yield text
    elif _is_binary(target):
        with _text(target, eager=not isinstance(target, gzip.GzipFile)) as text:
            yield text
    else:
        yield cast(TextIO, target)


def checked(graph: Graph) -> Graph:
    """The graph, if it is valid. Only MRP can hold one that is not."""
    graph.validate()
    return graph


def _is_binary(file: Any) -> bool:
    return isinstance(file, (io.RawIOBase, io.BufferedIOBase)) or "b" in getattr(file, "mode", "")


@contextmanager
def _text(raw: Any, *, eager: bool = False) -> Iterator[TextIO]:
    """A text view that flushes `raw` but does not close it. Lone surrogates become escapes.

    An `eager` view flushes each line, since a reader may be waiting at the other end of a pipe.
    """
    text = io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="\n", line_buffering=eager)
    try:
        yield text
    finally:
        text.detach()


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    """A new file beside `path`, renamed over it on success and removed otherwise."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    final = os.path.realpath(path)  # Write through a symbolic link instead of replacing it.
    # `tempfile` would make the file private; `open` obeys the umask.
    partial = os.path.join(os.path.dirname(final), f".{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(partial, os.stat(final).st_mode & 0o777)
            yield file
        os.replace(partial, final)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError) and error.filename == partial:
            raise OSError(error.errno, error.strerror, path) from None
        raise
