"""`spacy-perin inspect`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Annotated, Any

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import progress
from spacy_perin.cli.convert import From, Text
from spacy_perin.errors import FormatError
from spacy_perin.graph import Graph

_NAMES_SHOWN = 6


def inspect(
    file: Annotated[str, typer.Argument(help="A file or folder of graphs, or -.")],
    from_format: From = None,
    text: Text = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with all counts.")] = False,
) -> None:
    """List a corpus's errors by line, its statistics, and the fertility that it needs.

    The exit status is 1 if there are errors.

    Example: spacy-perin inspect train.mrp
    """
    from spacy_perin.metrics.corpus import statistics

    errors: list[FormatError] = []
    result = statistics(_valid(progress(formats.scan(file, from_format, text=text)), errors))
    if as_json:
        listed = [{"path": it.path, "line": it.line, "message": it.message} for it in errors]
        print(json.dumps({"errors": listed, **result}, indent=2))
    else:
        for error in errors:
            print(error)
        _print_statistics({"errors": len(errors), **result})
    if errors:
        raise typer.Exit(1)


def _valid(entries: Iterable[formats.Entry], errors: list[FormatError]) -> Iterator[Graph]:
    try:
        for path, line, content in entries:
            if isinstance(content, FormatError):
                errors.append(content)
            elif problems := content.problems():
                errors += [
                    FormatError(f"graph {content.id!r}: {it}", path, line) for it in problems
                ]
            else:
                yield content
    except FormatError as error:  # Nothing after it can be read, but what came before counts.
        errors.append(error)


def _print_statistics(result: dict[str, Any]) -> None:
    needs = result.pop("fertility")
    for name, value in result.items():
        shown = f"{value:,}" if isinstance(value, int) else _summary(value)
        print(f"{name.replace('_', ' '):<15} {shown}")
    if needs:
        total = sum(needs.values())
        fitting = zip(needs, accumulate(needs.values()), strict=True)
        shares = ", ".join(f"{need} fits {1000 * n // total / 10}%" for need, n in fitting)
        print(f"{'fertility':<15} {max(needs)} for every graph ({shares})")


def _summary(counts: Counter[str]) -> str:
    names = [repr(name)[1:-1] for name, _ in counts.most_common(_NAMES_SHOWN)]
    more = ["..."] * (len(counts) > _NAMES_SHOWN)
    return f"{len(counts):,}: {', '.join(names + more)}" if counts else "0"
