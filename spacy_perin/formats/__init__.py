"""Graph files. Each format is one module, listed in `FORMATS` and imported when it is used."""

from ._dispatch import FORMATS, format_of, read, scan, write
from ._entries import Entry
from ._input import MAX_LINE_BYTES, Source, read_lines
from ._losses import lose, losses
from ._output import Destination, atomic_output

__all__ = [
    "FORMATS",
    "MAX_LINE_BYTES",
    "Destination",
    "Entry",
    "Source",
    "atomic_output",
    "format_of",
    "lose",
    "losses",
    "read",
    "read_lines",
    "scan",
    "write",
]
