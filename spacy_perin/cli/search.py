"""`spacy-perin search`."""

import json
import os
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import FrameworkName, progress
from spacy_perin.errors import FormatError, PerinError
from spacy_perin.graph import Graph, GraphMatcher, Match, PatternError

GraphSource = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="Graphs; or text, which is parsed first; or - for piped graphs."
    ),
]
SourceFormat = Annotated[
    str | None,
    typer.Option("--from", help="A graph format, or `text`; by default that of the suffix."),
]
Model = Annotated[str | None, typer.Option(help="The trained pipeline that parses a text.")]


def search(
    pattern: Annotated[
        str, typer.Argument(help="In PENMAN notation or JSON, or the name of a file with either.")
    ],
    source: GraphSource = "-",
    as_json: Annotated[bool, typer.Option("--json", help="Print each match as JSON.")] = False,
    whole: Annotated[
        bool, typer.Option("--graphs", help="Print each graph with a match, as MRP.")
    ] = False,
    from_format: SourceFormat = None,
    framework: FrameworkName = None,
    model: Model = None,
) -> None:
    """Find a pattern, and print the graph's id and each node's phrase, between tabs.

    Example: spacy-perin search '(v / buy|acquire :ARG1 (buyer) :ARG2 (goods))' news.txt
    """
    if as_json and whole:
        raise PerinError("--json and --graphs exclude each other; give one")
    matcher = make_matcher(pattern)
    graphs = progress(read_or_parse(source, from_format, framework, model))
    if whole:
        formats.write(filter(matcher, graphs), "-")
        return
    with formats.atomic_output("-") as file:
        for graph in graphs:
            for match in matcher(graph):
                print((_json if as_json else _row)(graph, match), file=file)


def read_or_parse(
    source: str, format: str | None, framework: str | None, model: str | None
) -> Iterator[Graph]:
    """The graphs of a graph file, or one for each sentence of a text."""
    if source != "-":
        os.stat(source)  # a wrong name is reported before the model loads
    format = format or formats.format_of(source) or ("mrp" if source == "-" else "text")
    if format != "text":
        if model or framework:
            raise PerinError("--model and --framework are for text, but this input holds graphs")
        yield from formats.read(source, format)
        return
    from spacy_perin.pipeline.streams import Parser, load_pipeline

    parser = Parser(load_pipeline(model or framework or "eds"), framework)
    yield from parser.text(line for _, line in formats.read_lines(source))


def make_matcher(pattern: str) -> GraphMatcher:
    matcher = GraphMatcher()
    matcher.add("pattern", _read_patterns(pattern))
    return matcher


def _read_patterns(pattern: str) -> list[Any]:
    path = None
    if not pattern.lstrip().startswith(("(", "[", "{")):
        if not os.path.exists(path := pattern):
            raise PatternError(f"{pattern!r} is no pattern and no file; try '(node / {pattern})'")
        pattern = "\n".join(line for _, line in formats.read_lines(path))
    if not pattern.lstrip().startswith(("[", "{")):
        return [pattern]
    try:
        content = json.loads(pattern)
    except json.JSONDecodeError as error:
        message = f"the pattern is not valid JSON ({error.msg}); correct it"
        raise FormatError(message, path or "<pattern>", error.lineno) from None
    except ValueError, RecursionError:
        raise PatternError("the pattern has too long a number or too deep a list") from None
    is_several = isinstance(content, list) and content and not isinstance(content[0], dict)
    return content if is_several else [content]


def _row(graph: Graph, match: Match) -> str:
    cells = [graph.id, *(f"{name}={phrase}" for name, phrase in match.phrases.items())]
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _json(graph: Graph, match: Match) -> str:
    nodes = {
        name: {"id": it.node.id, "label": it.node.label, "text": it.text, "range": it.range}
        for name, it in match.phrases.items()
    }
    return json.dumps({"id": graph.id, "input": graph.input, "nodes": nodes})
