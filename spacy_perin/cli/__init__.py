"""The `spacy-perin` command. Each subcommand is a module that imports heavy libraries on use."""

import os
import signal
import sys
from typing import Annotated

import typer

from spacy_perin import __version__
from spacy_perin.cli import (
    am,
    calibrate,
    convert,
    evaluate,
    inspect,
    parse,
    parse_corpus,
    render,
    resume,
    score,
    search,
    serve,
    train,
)
from spacy_perin.errors import PerinError

app = typer.Typer(
    help="Parse text into meaning graphs, and work with graph files.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    parse.parse,
    parse_corpus.parse_corpus,
    score.score,
    evaluate.evaluate,
    convert.convert,
    inspect.inspect,
    search.search,
    render.render,
    serve.serve,
    train.train,
    resume.resume,
    calibrate.calibrate,
):
    # Without these, summaries would be cut short and examples would be wrapped.
    text = command.__doc__ or ""
    summary = text.partition("\n")[0]
    text = text.replace("Example:", "\b\n    Example:")
    overrides = {"allow_extra_args": True, "ignore_unknown_options": True}
    settings = overrides if command is train.train else None
    app.command(short_help=summary, help=text, context_settings=settings)(command)
app.add_typer(am.app, name="am", short_help=am.app.info.help)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"spacy-perin {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. A user's mistake is one line on standard error, and status 1."""
    # An exception lets a command that is killed remove its unfinished output.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="spacy-perin")
    except PerinError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        cause = f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error
        sys.exit(f"error: {cause}")
    finally:
        signal.signal(signal.SIGTERM, before)
