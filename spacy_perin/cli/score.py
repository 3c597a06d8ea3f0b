"""`spacy-perin score`."""

import json
from typing import Annotated, Any

import typer

from spacy_perin import formats, metrics
from spacy_perin.cli._shared import progress
from spacy_perin.errors import PerinError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in the shape of mtool's.")]


def score(
    gold: Annotated[str, typer.Argument(help="The gold graphs.")],
    system: Annotated[str, typer.Argument(help="The parser's graphs, or - for standard input.")],
    metric: Annotated[str, typer.Option(help=f"One of {', '.join(metrics.METRICS)}.")] = "mrp",
    format: Annotated[
        str | None, typer.Option(help="The format of a file whose suffix names none.")
    ] = None,
    in_order: Annotated[
        bool, typer.Option("--in-order", help="Pair the graphs by position, not by id.")
    ] = False,
    bootstrap: Annotated[
        int, typer.Option(min=0, help="Resample this many times for a 95% confidence interval.")
    ] = 0,
    trace: Annotated[
        bool, typer.Option("--trace", help="List each graph's missing and spurious tuples.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Score a parser's graphs against gold graphs.

    Example: spacy-perin score dev.amr parsed.mrp --metric smatch --bootstrap 1000
    """
    if gold == system == "-":
        raise PerinError("only one side can come from standard input; name a file for the other")
    ours, theirs = (formats.read(it, formats.format_of(it) or format) for it in (gold, system))
    result = metrics.score(
        progress(ours), theirs, metric, in_order=in_order, bootstrap=bootstrap, trace=trace
    )
    print_scores(result, as_json=as_json)


def print_scores(result: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result, indent=2))
        return
    for graph in result.get("graphs", ()):
        _print_differences(graph)
    print(f"{'':<10} {'gold':>8} {'system':>8} {'shared':>8} {'P':>6} {'R':>6} {'F1':>6}")
    for name, row in result.items():
        if isinstance(row, dict) and "f" in row:
            counts = " ".join(f"{row[key]:>8}" for key in "gsc")
            rates = " ".join(f"{100 * row[key]:>6.2f}" for key in "prf")
            print(f"{name:<10} {counts} {rates}")
    if interval := result.get("interval"):
        low, high = 100 * interval["low"], 100 * interval["high"]
        print(f"{interval['level']:.0%} confidence interval of F1: {low:.2f} to {high:.2f}")
    print(f"{result['n']} graphs, {result['missing']} missing, {result['inexact']} inexact")


def _print_differences(graph: dict[str, Any]) -> None:
    if not (graph["missing"] or graph["spurious"]):
        return
    print(f"graph {graph['id']!r}: F1 {100 * graph['f']:.2f}")
    for kind in ("missing", "spurious"):
        for it in graph[kind]:
            pairs = zip(it["nodes"], it["labels"], strict=True)
            nodes = " -> ".join(f"{id} {label!r}" if label else str(id) for id, label in pairs)
            values = " ".join(map(repr, it["values"]))
            print(f"  {kind:<8} {it['component']:<10} {nodes}{values and ': '}{values}")
    print()
