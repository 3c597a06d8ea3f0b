"""`spacy-perin am`."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import FrameworkName, GpuId
from spacy_perin.errors import FormatError, GraphError

if TYPE_CHECKING:
    from spacy_perin.am import Tree
    from spacy_perin.graph import Graph

app = typer.Typer(
    help="Work with AM dependency trees: how DM, PAS and PSD graphs are composed.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Dm = Annotated[str, typer.Argument(help="DM graphs, or trees in an .amconll file.")]
Pas = Annotated[str, typer.Argument(help="The same sentences in PAS.")]
Psd = Annotated[str, typer.Argument(help="The same sentences in PSD.")]


@app.command()
def decompose(
    graphs: Annotated[str, typer.Argument(help="DM, PAS or PSD graphs; - for standard input.")],
    output: Annotated[str, typer.Option("--output", "-o", help="The .amconll file.")] = "-",
    framework: Annotated[
        str | None, typer.Option(help="dm, pas or psd. By default the graphs' own.")
    ] = None,
    format: Annotated[
        str | None, typer.Option("--from", help="The graphs' format. By default their suffix's.")
    ] = None,
    max_steps: Annotated[
        int | None, typer.Option(min=1, help="Another limit on the search in each sentence.")
    ] = None,
) -> None:
    """Write the tree of each graph, and count the graphs that have none.

    Example: spacy-perin am decompose dm.sdp -o dm.amconll
    """
    from spacy_perin import am

    report = am.Report()
    source = formats.read(graphs, format, framework=framework and framework.lower())
    trees = am.decompose_all(source, report=report, max_steps=max_steps or am.MAX_STEPS)
    try:
        am.write_trees(trees, output)
    except GraphError as error:
        raise GraphError(f"{graphs}: {error}") from None
    typer.echo(report, err=True)


@app.command()
def normalize(
    dm: Dm,
    pas: Pas,
    psd: Psd,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for {dm,pas,psd}.amconll.")
    ],
) -> None:
    """Make the trees of three graphbanks alike, without changing their graphs.

    Example: spacy-perin am normalize dm.sdp pas.sdp psd.sdp -o normalized
    """
    from spacy_perin import am

    report = am.ParallelReport()
    undone: Counter[str] = Counter()
    sentences = am.parallel_sentences(*map(_graphs_or_trees, (dm, pas, psd)), report=report)
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        paths = [output / f"{bank}.amconll" for bank in am.Triple._fields]
        files = [stack.enter_context(formats.atomic_output(path)) for path in paths]
        for _, trees in sentences:
            if trees:
                for file, tree in zip(files, am.normalize(*trees, undone=undone), strict=True):
                    file.write(am.format_tree(tree))
    typer.echo(report, err=True)
    for step, count in undone.items():
        typer.echo(f"{step}: {count} undone, to keep the graph", err=True)


@app.command()
def compare(
    dm: Dm,
    pas: Pas,
    psd: Psd,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    signatures: Annotated[int, typer.Option(min=0, help="The rows of Table 2.")] = 10,
) -> None:
    """Print how alike three graphbanks are, before and after normalisation.

    Example: spacy-perin am compare dm.sdp pas.sdp psd.sdp
    """
    from spacy_perin import am

    report = am.ParallelReport()
    result = am.compare(*map(_graphs_or_trees, (dm, pas, psd)), report=report)
    typer.echo(report, err=True)
    with formats.atomic_output("-") as file:
        tables = am.format_comparison(result, n_signatures=signatures)
        print(json.dumps(result, indent=2) if as_json else tables, file=file)


@app.command()
def parse(
    model: Annotated[str, typer.Argument(help="The folder or name of a pipeline.")],
    source: Annotated[
        str, typer.Argument(metavar="[INPUT]", help="One sentence a line; - for standard input.")
    ] = "-",
    output: Annotated[str, typer.Option("--output", "-o", help="The .amconll file.")] = "-",
    framework: FrameworkName = None,
    gpu_id: GpuId = -1,
) -> None:
    """Write the trees that a trained AM parser chooses. `spacy-perin parse` writes their graphs.

    Example: spacy-perin am parse training/am/model-best sentences.txt -o parsed.amconll
    """
    if source != "-":
        os.stat(source)  # a wrong name is reported before the model loads
    _refuse_to_replace(source, output)
    from spacy_perin import am
    from spacy_perin.pipeline.streams import load_pipeline
    from spacy_perin.pipeline.tree_streams import TreeParser

    parser = TreeParser(load_pipeline(model, gpu_id), framework)
    am.write_trees(parser.trees(line for _, line in formats.read_lines(source)), output)


@app.command()
def render(
    trees: Annotated[str, typer.Argument(help="An .amconll file; - for standard input.")],
    output: Annotated[
        str, typer.Option("--output", "-o", help="A .svg, .html or .dot file.")
    ] = "-",
    limit: Annotated[int, typer.Option(min=0, help="At most this many trees; 0 for all.")] = 100,
) -> None:
    """Draw trees. `spacy-perin render` draws the graphs that they evaluate to.

    Example: spacy-perin am render dm.amconll -o trees.html
    """
    from spacy_perin import am, display

    _refuse_to_replace(trees, output)
    display.render(map(am.picture, islice(am.read_trees(trees), limit or None)), output)


def _refuse_to_replace(source: str, output: str) -> None:
    if "-" not in (source, output) and os.path.exists(output) and os.path.samefile(source, output):
        raise FormatError("the output would replace the input; give it another name", output)


def _graphs_or_trees(path: str) -> Iterable[Graph | Tree]:
    from spacy_perin import am

    return am.read_trees(path) if formats.format_of(path) == "amconll" else formats.read(path)
