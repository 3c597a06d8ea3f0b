"""`spacy-perin serve`."""

import sys
from typing import Annotated

import typer

from spacy_perin.errors import PerinError


def serve(
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="A trained pipeline, or `eds`; may be repeated."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="By default only this computer connects.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 for any free one.")] = 5000,
) -> None:
    """Serve a page in which to type a sentence and see its graph.

    Example: spacy-perin serve --model eds --model training/amr/model-best
    """
    from spacy_perin.display import make_server
    from spacy_perin.pipeline import bundled
    from spacy_perin.pipeline.streams import load_pipeline

    pipelines = [load_pipeline(model) for model in models or bundled.frameworks()]
    try:
        server = make_server(*pipelines, host=host, port=port)
    except OSError as error:
        message = f"cannot listen on {host}:{port} ({error.strerror}); change --host or --port"
        raise PerinError(message) from None
    with server:
        print(f"Serving on http://{host}:{server.server_port}/ until Ctrl-C", file=sys.stderr)
        server.serve_forever()
