"""Graph files. Each format is one module with a `load` and a `dump`, listed in `_dispatch`."""

from ._dispatch import FORMATS, format_of, read, write
from ._input import MAX_LINE_BYTES, Source, read_lines
from ._output import Destination, atomic_output

__all__ = [
    "FORMATS",
    "MAX_LINE_BYTES",
    "Destination",
    "Source",
    "atomic_output",
    "format_of",
    "read",
    "read_lines",
    "write",
]
