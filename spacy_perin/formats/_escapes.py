"""Any text in the places where a format allows only some."""

import json
import math
import re
from typing import Any
from urllib.parse import unquote

from ..errors import FormatError
from ..graph import Graph

# Lone surrogates and the last two have no form in UTF-8 or XML; `str.splitlines` cuts at the rest.
_UNSAFE_IN_JSON = re.compile("[\ud800-\udfff\x85\u2028\u2029\ufffe\uffff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)
_HEADER_FIELDS = ("id", "input", "framework", "flavor")


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"JSON has no {number}")
    return value


# What could not be written again is refused: NaN, Infinity, and a number that overflows.
parse_json = json.JSONDecoder(parse_float=_finite, parse_constant=_finite).decode


def json_line(value: Any) -> str:
    """JSON that stays on one line, with other scripts than Latin left readable."""
    line = _ENCODER.encode(value)
    if line.isascii():
        return line
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def escape(name: str, reserved: str) -> str:
    """Percent-encode white space, unprintable and reserved characters, as in a URL.

    >>> escape("a b:5%", ":")
    'a%20b%3A5%'
    """
    name = re.sub("%(?=[0-9A-Fa-f]{2})", "%25", name)
    return "".join(c if c.isprintable() and c not in f" {reserved}" else _percent(c) for c in name)


def unescape(name: str) -> str:
    try:
        return unquote(name, errors="surrogatepass")
    except UnicodeDecodeError:  # Then it was a plain per cent sign.
        return name


def _percent(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode("utf-8", "surrogatepass"))


def header_of(graph: Graph) -> dict[str, Any]:
    """The graph's MRP fields, less its tops, nodes and edges."""
    return {**graph.extra, **{name: getattr(graph, name) for name in _HEADER_FIELDS}}


def apply_header(graph: Graph, header: str) -> None:
    """Set the fields that a JSON object names."""
    try:
        fields = parse_json(header)
        parsed = Graph.from_mrp({**header_of(graph), **fields})
    except (ValueError, TypeError) as error:
        raise FormatError(f"the MRP fields are unreadable ({error}); remove them") from None
    for name in (*_HEADER_FIELDS, "extra"):
        setattr(graph, name, getattr(parsed, name))
