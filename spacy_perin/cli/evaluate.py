"""`spacy-perin evaluate`."""

import os
from collections.abc import Iterator
from typing import Annotated

import typer

from spacy_perin import formats, metrics
from spacy_perin.cli._shared import FrameworkName, GpuId, progress
from spacy_perin.cli.score import AsJson, print_scores
from spacy_perin.errors import FormatError
from spacy_perin.graph import Graph


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline's folder or name, or `eds`.")],
    gold: Annotated[str, typer.Argument(help="The gold graphs.")],
    framework: FrameworkName = None,
    as_json: AsJson = False,
    gpu_id: GpuId = -1,
) -> None:
    """Parse the inputs of gold graphs, and score the result against them.

    Example: spacy-perin evaluate training/eds/model-best test.mrp
    """
    graphs = formats.read(gold)
    if gold != "-":
        os.stat(gold)  # a wrong name is reported before the model loads
    from spacy_perin.pipeline.streams import Parser, load_pipeline

    def checked() -> Iterator[tuple[Graph, Graph]]:
        for original, parsed in Parser(load_pipeline(model, gpu_id), framework).graphs(graphs):
            if original.framework not in (None, parsed.framework):
                raise FormatError(
                    f"graph {original.id!r} is {original.framework}, but the model parses "
                    f"{parsed.framework}; choose another model or --framework",
                    gold,
                )
            yield original, parsed

    print_scores(metrics.score_pairs(progress(checked())), as_json=as_json)
