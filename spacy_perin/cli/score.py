"""`spacy-perin score`."""

import json
from typing import Annotated, Any

import typer

from spacy_perin import formats, metrics

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in the shape of mtool's.")]


def score(
    gold: Annotated[str, typer.Argument(help="The gold graphs.")],
    system: Annotated[str, typer.Argument(help="The parser's graphs, or - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Score a parser's graphs against gold graphs.

    Example: spacy-perin score dev.mrp parsed.mrp
    """
    print_scores(metrics.score(formats.read(gold), formats.read(system)), as_json=as_json)


def print_scores(result: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result, indent=2))
        return
    print(f"{'':<10} {'gold':>8} {'system':>8} {'shared':>8} {'P':>6} {'R':>6} {'F1':>6}")
    for name in (*metrics.COMPONENTS, "all"):
        row = result[name]
        counts = " ".join(f"{row[key]:>8}" for key in "gsc")
        rates = " ".join(f"{100 * row[key]:>6.2f}" for key in "prf")
        print(f"{name:<10} {counts} {rates}")
    print(f"{result['n']} graphs, {result['missing']} missing, {result['inexact']} inexact")
