"""The `spacy-perin` command. Each subcommand is a module that imports heavy libraries on use."""

import os
import sys

import typer

from spacy_perin.cli import (
    am,
    calibrate,
    convert,
    evaluate,
    inspect,
    parse,
    render,
    resume,
    score,
    search,
    serve,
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
    score.score,
    evaluate.evaluate,
    convert.convert,
    inspect.inspect,
    search.search,
    render.render,
    serve.serve,
    resume.resume,
    calibrate.calibrate,
):
    app.command()(command)
app.add_typer(am.app, name="am")


def main() -> None:
    """Run a command. A user's mistake is one line on standard error, and status 1."""
    try:
        app(prog_name="spacy-perin")
    except PerinError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        cause = f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error
        sys.exit(f"error: {cause}")
