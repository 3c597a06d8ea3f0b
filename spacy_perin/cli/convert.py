"""`spacy-perin convert`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from spacy_perin import formats
from spacy_perin.cli._shared import progress
from spacy_perin.graph import Graph

From = Annotated[
    str | None,
    typer.Option("--from", help=f"One of {', '.join(formats.FORMATS)}; by default the suffix's."),
]
Text = Annotated[
    str | None, typer.Option(help="A file of ID<TAB>TEXT lines with each graph's original text.")
]
_WRITABLE = ", ".join(name for name, format in formats.FORMATS.items() if format.writable)


def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A file, a folder, or -.")],
    target: Annotated[str, typer.Argument(metavar="OUT", help="A file, or - for standard output.")],
    from_format: From = None,
    to_format: Annotated[
        str | None, typer.Option("--to", help=f"One of {_WRITABLE}; by default the suffix's.")
    ] = None,
    text: Text = None,
    framework: Annotated[str | None, typer.Option(help="Set each graph's framework.")] = None,
    language: Annotated[str | None, typer.Option(help="Set each graph's language.")] = None,
    skip_broken: Annotated[
        bool, typer.Option("--skip-broken", help="Report unreadable graphs, and go on.")
    ] = False,
) -> None:
    """Convert graphs to another format, and say what could not be kept.

    Example: spacy-perin convert release.txt train.mrp --from penman
    """
    read = formats.scan if skip_broken else formats.read
    items = read(source, from_format, text=text, framework=framework, language=language)
    print_losses(formats.write(_readable(progress(items)), target, to_format))


def print_losses(lost: Counter[str]) -> None:
    """Tell standard error what `formats.write` returned."""
    for kind, count in lost.most_common():
        print(f"not kept: {kind} ({count:,})", file=sys.stderr)


def _readable(items: Iterable[Graph | formats.Entry]) -> Iterator[Graph]:
    for item in items:
        content = item if isinstance(item, Graph) else item.content
        if isinstance(content, Graph):
            yield content
        else:
            print(f"skipped: {content}", file=sys.stderr)
            formats.lose("broken graphs")
