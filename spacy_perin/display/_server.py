"""A page in which one types a sentence, picks a framework and sees its graph."""

import json
import threading
from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ..errors import PerinError, PipelineError
from ..graph import Graph
from ..graph.readings import READINGS
from ._documents import to_svg
from ._html import figure, page, text

MAX_CHARACTERS = 2_000

_EXAMPLE = "Kim wants to buy a bike."


def make_server(*pipelines: Any, host: str = "127.0.0.1", port: int = 5000) -> ThreadingHTTPServer:
    """A server for the graphs of spaCy pipelines. It listens; `serve_forever()` makes it answer.

    Args:
        port: 0 for any free one, which `server_port` then tells.
    """
    return ThreadingHTTPServer((host, port), partial(_Handler, _Parsers(pipelines)))


class _Parsers:
    """The pipelines' graphs by name, parsed one request at a time."""

    def __init__(self, pipelines: tuple[Any, ...]) -> None:
        self._lock = threading.Lock()
        self.choices: dict[str, tuple[Any, str]] = {}
        for number, nlp in enumerate(pipelines, 1):
            doc = nlp(_EXAMPLE)
            for key in doc._.graphs if doc.has_extension("graphs") else ():
                self.choices[f"{key} ({number})" if key in self.choices else key] = nlp, key
        if not self.choices:
            raise PipelineError("The pipeline has no `semantic_graph`; choose another.")

    def parse(self, sentence: str, name: str) -> Graph:
        if name not in self.choices:
            raise PerinError(f"There is no parser for {name!r}; pick one from the list.")
        if len(sentence) > MAX_CHARACTERS:
            raise PerinError(f"The text has over {MAX_CHARACTERS:,} characters; shorten it.")
        nlp, key = self.choices[name]
        with self._lock:
            graph: Graph = nlp(sentence)._.graphs[key]
        return graph


class _Handler(BaseHTTPRequestHandler):
    timeout = 30

    def __init__(self, parsers: _Parsers, *connection: Any) -> None:
        self.parsers = parsers
        super().__init__(*connection)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path != "/":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        names = list(self.parsers.choices)
        sentence, name = query.get("text", _EXAMPLE), query.get("framework", names[0])
        status = HTTPStatus.OK
        try:
            result = list(_result(self.parsers.parse(sentence, name))) if sentence.strip() else []
        except PerinError as error:
            status, result = HTTPStatus.BAD_REQUEST, [f'<p role="alert">{text(str(error))}</p>']
        body = "".join(page([_form(sentence, name, names), *result])).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests hold what the user typed, so they are not logged."""


def _form(sentence: str, chosen: str, names: list[str]) -> str:
    options = (
        f'<option value="{text(name)}"{" selected" * (name == chosen)}>{text(name)}</option>'
        for name in names
    )
    return f"""<h1>Meaning graphs</h1>
<form>
<input name="text" aria-label="Sentence" value="{text(sentence)}" autofocus>
<select name="framework" aria-label="Framework">{"".join(options)}</select>
<button>Parse</button>
</form>
"""


def _result(graph: Graph) -> Iterator[str]:
    yield figure(to_svg(graph))
    if predicates := graph.framework in READINGS and graph.predicates():
        yield "<table>\n<tr><th>Predicate</th><th>Arguments</th></tr>\n"
        for predicate in predicates:
            roles = (
                f"<small>{text(it.role)}</small> {text(it.text)}" for it in predicate.arguments
            )
            name = "not " * predicate.negated + predicate.lemma
            yield f"<tr><td>{text(name)}</td><td>{'<br>'.join(roles)}</td></tr>\n"
        yield "</table>\n"
    mrp = json.dumps(graph.to_mrp(), ensure_ascii=False)
    for title, content in (("PENMAN", graph.to_penman()), ("MRP", mrp)):
        lines = "\n".join(map(text, content.split("\n")))
        yield f"<details><summary>{title}</summary><pre>{lines}</pre></details>\n"
