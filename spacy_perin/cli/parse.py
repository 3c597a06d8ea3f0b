"""`spacy-perin parse`."""

import os
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import FrameworkName, GpuId, Lines, ModelName, Scores, progress
from spacy_perin.cli.convert import print_losses
from spacy_perin.errors import FormatError
from spacy_perin.graph import Graph


def parse(
    source: Annotated[
        str,
        typer.Argument(metavar="[INPUT]", help="A text or graph file, or - for standard input."),
    ] = "-",
    output: Annotated[str, typer.Option("--output", "-o", help="Where the graphs go.")] = "-",
    framework: FrameworkName = None,
    model: ModelName = None,
    format: Annotated[str | None, typer.Option(help="By default that of the suffix.")] = None,
    lines: Lines = False,
    scores: Scores = False,
    gpu_id: GpuId = -1,
) -> None:
    """Parse text, or the inputs of a graph file, into one graph for each sentence.

    Example: echo "Kim wants a bike." | spacy-perin parse
    """
    if source != "-":
        os.stat(source)  # a wrong name is reported before the model loads
    if (
        output != "-"
        and source != "-"
        and os.path.exists(output)
        and os.path.samefile(source, output)
    ):
        raise FormatError("the output would replace the input; give it another name", output)

    def graphs() -> Iterator[Graph]:
        from spacy_perin.pipeline.streams import Parser, load_pipeline, with_scores

        nlp = load_pipeline(model or framework or "eds", gpu_id)
        parser = Parser(nlp, framework, eager=source == "-" and sys.stdin.isatty())
        parsed = parser.files([source], lines=lines)
        yield from map(with_scores, parsed) if scores else parsed

    print_losses(formats.write(progress(graphs()), output, format))
