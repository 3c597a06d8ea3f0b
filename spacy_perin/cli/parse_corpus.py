"""`spacy-perin parse-corpus`."""

from typing import Annotated

import typer

from spacy_perin.cli._shared import FrameworkName, Lines, ModelName, Scores
from spacy_perin.cli.convert import print_losses


def parse_corpus(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Text or graph files, or - for standard input."),
    ],
    output: Annotated[str, typer.Option("--output", "-o", help="The folder for the shards.")],
    framework: FrameworkName = None,
    model: ModelName = None,
    format: Annotated[str, typer.Option(help="That of the shards.")] = "mrp",
    gzip: Annotated[bool, typer.Option("--gzip", help="Compress the shards.")] = False,
    lines: Lines = False,
    scores: Scores = False,
    shard_size: Annotated[int, typer.Option(min=1, help="Sentences in a shard.")] = 1000,
    workers: Annotated[
        int | None, typer.Option(min=1, help="By default as many as the CPUs and GPUs allow.")
    ] = None,
    gpus: Annotated[float, typer.Option(min=0, max=1, help="Each worker's share of a GPU.")] = 0,
    address: Annotated[
        str | None, typer.Option(help="A Ray cluster's. By default Ray runs on this machine.")
    ] = None,
) -> None:
    """Parse a corpus into shards with Ray, on many cores or machines.

    To resume, give the same command again.

    Example: spacy-perin parse-corpus news/*.txt -o graphs --workers 8
    """
    from spacy_perin.pipeline import shards

    lost = shards.parse_corpus(
        sources,
        output,
        framework=framework,
        model=model,
        format=format,
        gzip=gzip,
        lines=lines,
        scores=scores,
        shard_size=shard_size,
        workers=workers,
        gpus=gpus,
        address=address,
    )
    print_losses(lost)
