"""The interchange format of the MRP shared tasks: JSON Lines, one graph on each line."""

import json
from collections.abc import Iterable, Iterator
from typing import TextIO

from ..errors import FormatError, GraphError
from ..graph import MAX_NESTING, MAX_NODES, Graph
from ._entries import TOO_LARGE, Entry, attempt, graphs_in
from ._escapes import json_line, parse_json
from ._input import Source, read_lines, source_name

__all__ = ["decode", "dump", "encode", "load", "scan"]

# Each costs up to 80 bytes once it is parsed, so they are counted before.
_MAX_VALUES = 100 * MAX_NODES


def load(source: Source) -> Iterator[Graph]:
    """The graph on each line that is not blank."""
    return graphs_in(scan(source))


def scan(source: Source) -> Iterator[Entry]:
    name = source_name(source)
    for number, line in read_lines(source):
        if line and not line.isspace():
            yield attempt(name, number, decode, line)


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    """Write one line for each graph."""
    file.writelines(encode(graph) + "\n" for graph in graphs)


def decode(line: str) -> Graph:
    """The graph on one line."""
    if len(line) > _MAX_VALUES and sum(map(line.count, "{[,")) > _MAX_VALUES:
        raise FormatError(TOO_LARGE)
    try:
        return Graph.from_mrp(parse_json(line))
    except GraphError as error:
        message = f"{error}; correct or remove this graph"
    except RecursionError:
        message = f"the JSON is nested too deeply (the limit is {MAX_NESTING:,}); flatten it"
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
        message = f"invalid JSON ({cause}); MRP has one whole JSON object on each line"
    except ValueError as error:
        message = f"invalid JSON ({error}); write the value as a string"
    raise FormatError(message)


def encode(graph: Graph) -> str:
    """The line for one graph, without a line ending."""
    try:
        return json_line(graph.to_mrp())
    except (TypeError, ValueError, RecursionError) as error:
        raise GraphError(f"graph {graph.id!r} cannot be written as JSON: {error}") from None
