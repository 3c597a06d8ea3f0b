"""Numbered lines of UTF-8 text from a path, a gzipped file, an open file or standard input."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from ..errors import FormatError
from ._paths import name_of

type Source = str | os.PathLike[str] | IO[str] | IO[bytes] | gzip.GzipFile

MAX_LINE_BYTES = 100_000_000
# A pipe may offer only one byte at first, and no text starts with this control character.
_GZIP_FIRST_BYTE = b"\x1f"


def source_name(source: Source) -> str:
    return "<stdin>" if source == "-" else name_of(source)


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number, counted from 1, without its line ending or byte order mark.

    Lines are decoded one by one, so that a stray byte is reported on the line that holds it.

    Raises:
        FormatError: If a line is too long or not UTF-8, or the compressed data is damaged.
    """
    name = source_name(source)
    number = 1
    with opened(source) as file:
        try:
            while line := file.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES:
                    limit = f"{MAX_LINE_BYTES // 10**6} MB"
                    raise FormatError(f"the line is longer than {limit}; split it", name, number)
                text = line.decode("utf-8") if isinstance(line, bytes) else line
                for part in text.removeprefix("\ufeff").rstrip("\r\n").split("\r"):
                    yield number, part
                    number += 1
        except UnicodeDecodeError as error:
            byte = f"0x{error.object[error.start]:02x}"
            message = f"the text is not UTF-8 (byte {byte}); save the file as UTF-8"
            raise FormatError(message, name, number) from None
        except EOFError, zlib.error, gzip.BadGzipFile:
            message = "the gzip data is truncated or damaged; copy or compress the file again"
            raise FormatError(message, name, number) from None


@contextmanager
def opened(source: Source) -> Iterator[Any]:
    """A file to read, unpacked if it is gzipped. One that was open already stays open."""
    with ExitStack() as stack:
        file: Any = source
        if source == "-":
            file = getattr(sys.stdin, "buffer", sys.stdin)
        elif isinstance(source, (str, os.PathLike)):
            file = stack.enter_context(open(source, "rb"))
        if hasattr(file, "peek") and file.peek(1).startswith(_GZIP_FIRST_BYTE):
            file = stack.enter_context(gzip.GzipFile(fileobj=file, mode="rb"))
        yield file
