"""`spacy-perin render`."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import FrameworkName, progress
from spacy_perin.cli.search import GraphSource, Model, SourceFormat, read_or_parse
from spacy_perin.errors import FormatError, PerinError
from spacy_perin.graph import Graph


def render(
    source: GraphSource = "-",
    output: Annotated[
        str, typer.Option("--output", "-o", help="A .svg, .html or .dot file.")
    ] = "-",
    gold: Annotated[
        str | None, typer.Option(help="Draw these graphs too, and colour the differences.")
    ] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", help="Only this graph; may be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="At most this many graphs; 0 for all.")] = 100,
    from_format: SourceFormat = None,
    to_format: Annotated[
        str | None, typer.Option("--to", help="svg, html or dot; by default the suffix.")
    ] = None,
    framework: FrameworkName = None,
    model: Model = None,
) -> None:
    """Draw graphs, alone or against gold graphs.

    Example: spacy-perin render parsed.mrp --gold test.mrp -o errors.html
    """
    from spacy_perin import display

    if gold == source == "-":
        raise PerinError("only one side can come from standard input; name a file for the other")
    for name in {source, gold or "-"} - {"-"}:
        if os.path.exists(output) and os.path.samefile(name, output):
            raise FormatError("the output would replace the input; give it another name", output)
    graphs = read_or_parse(source, from_format, framework, model)
    if gold is None:
        display.render(progress(_chosen(graphs, source, ids, limit)), output, to_format)
    else:
        references = formats.read(gold, formats.format_of(gold) or from_format)
        chosen = progress(_chosen(references, gold, ids, limit))
        display.render(graphs, output, to_format, gold=chosen)


def _chosen(
    graphs: Iterable[Graph], path: str, ids: list[str] | None, limit: int
) -> Iterator[Graph]:
    unseen = set(ids or ())
    for count, graph in enumerate(it for it in graphs if not ids or it.id in ids):
        if 0 < limit == count:
            print(f"drew the first {limit:,} graphs; --limit 0 draws all", file=sys.stderr)
            return
        unseen.discard(graph.id)
        yield graph
    if unseen:
        raise FormatError(f"no graph has the id {min(unseen)!r}; check --id", path)
