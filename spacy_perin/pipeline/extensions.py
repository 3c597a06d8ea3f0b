"""`Doc._.graph`, `Span._.graph`, their `graphs`, and the storage behind them.

Each sentence keeps one JSON string in `Span._.graph_data`, the one kind of value that survives
every way in which spaCy copies, joins and saves a Doc.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from spacy.strings import hash_string
from spacy.tokens import Doc, Span

from spacy_perin.errors import GraphError, PipelineError
from spacy_perin.graph import Graph, union
from spacy_perin.pipeline.collector import collector_paused

FORMAT_VERSION = 1
STORAGE = "graph_data"
DERIVATIONS = "derivations"
"""The field of `Graph.extra` that is stored beside the graph, and kept out of `._.graph`."""
ANY_KEY = "*"


Range = tuple[int, int]
Records = dict[str, dict[str, Any]]
"""The graphs of one sentence by key, each as its MRP with the scores of nodes and edges.

The anchors of a graph that is not `anchored` only say which tokens its nodes came from.
"""


def install() -> None:
    Span.set_extension(STORAGE, default=None, force=True)
    for kind in (Doc, Span):
        kind.set_extension("graph", getter=first_graph, setter=set_gold, force=True)
        kind.set_extension("graphs", getter=all_graphs, force=True)


def text_id(text: str) -> str:
    """A graph's id depends on its text alone, and so not on its place in a Doc or a batch."""
    return f"{hash_string(text):016x}"


def store(sentence: Span, key: str, graph: Graph, *, anchored: bool = True) -> None:
    slot = _slot((sentence.start_char, sentence.end_char))
    records = _decode(sentence.doc.user_data.get(slot))
    records[key] = {
        "mrp": graph.to_mrp(),
        "scores": [item.score for items in (graph.nodes, graph.edges) for item in items],
        "anchored": anchored,
    }
    if DERIVATIONS in graph.extra:
        records[key][DERIVATIONS] = records[key]["mrp"].pop(DERIVATIONS)
    sentence.doc.user_data[slot] = _encode(records)


def discard(doc: Doc, key: str, keep: set[Range]) -> None:
    """Remove the graphs under `key`, except those of the sentences in `keep`."""
    for where, data in stored(doc):
        if where not in keep and key in (records := _decode(data)):
            del records[key]
            if records:
                doc.user_data[_slot(where)] = _encode(records)
            else:
                del doc.user_data[_slot(where)]


def stored(text: Doc | Span) -> list[tuple[Range, str]]:
    """The data of each sentence that lies within `text`, in order."""
    user_data = text.doc.user_data
    start, end = _range(text)
    if isinstance(text, Span) and (data := user_data.get(_slot((start, end)))):
        return [((start, end), data)]
    return sorted(
        (slot[2:], data)
        for slot, data in user_data.items()
        if isinstance(slot, tuple) and slot[:2] == ("._.", STORAGE) and data
        if start <= slot[2] and slot[3] <= end
    )


def decode_graph(data: str, keys: tuple[str, ...]) -> Graph | None:
    """One sentence's graph, with any derivations, under the first of `keys` that it has."""
    record = pick(_decode(data), keys)
    if record is None:
        return None
    graph = _graph(record)
    if DERIVATIONS in record:
        graph.extra[DERIVATIONS] = record[DERIVATIONS]
    return graph if record["anchored"] else _unanchored(graph)


def keys_in(data: str) -> tuple[str, ...]:
    return tuple(_decode(data))


def pick[T](found: Mapping[str, T], keys: tuple[str, ...]) -> T | None:
    """The value under the first of `keys` that is there; `ANY_KEY` stands for the first of all."""
    names = (next(iter(found), key) if key == ANY_KEY else key for key in keys)
    return next((found[name] for name in names if name in found), None)


@collector_paused()
def first_graph(text: Doc | Span) -> Graph | None:
    return next((graph for _, graph in _graphs(text)), None)


@collector_paused()
def all_graphs(text: Doc | Span) -> dict[str, Graph]:
    return dict(_graphs(text))


def set_gold(text: Doc | Span, graph: Graph, key: str | None = None) -> None:
    """Store `graph`, by default under its framework's name, as that of one sentence."""
    sentence = text[:]
    if graph.input is not None and graph.input not in (text.text, sentence.text):
        raise GraphError(f"the input of graph {graph.id!r} is not the text that it is set on")
    key = key or graph.framework or ""
    if isinstance(text, Doc):
        discard(text, key, set())
    store(sentence, key, replace(graph, input=sentence.text))


def _graphs(text: Doc | Span) -> Iterator[tuple[str, Graph]]:
    """A span has graphs only if it is made of whole sentences."""
    sentences = [(where, _decode(data)) for where, data in stored(text)]
    start, end = _range(text)
    for key in dict.fromkeys(key for _, records in sentences for key in records):
        found = [(where, records[key]) for where, records in sentences if key in records]
        if isinstance(text, Span) and (found[0][0][0], found[-1][0][1]) != (start, end):
            continue
        parts = [(_graph(record), where[0] - start) for where, record in found]
        graph = _joined(parts, text.text)
        for node in graph.nodes:
            spans = (
                text.doc.char_span(start + i, start + j, alignment_mode="expand")
                for i, j in node.anchors
            )
            node.spans = [span for span in spans if span is not None]
        yield key, graph if found[0][1]["anchored"] else _unanchored(graph)


def _unanchored(graph: Graph) -> Graph:
    for node in graph.nodes:
        node.anchors = []
    return graph


def _joined(parts: list[tuple[Graph, int]], text: str) -> Graph:
    if len(parts) == 1 and parts[0][1] == 0:
        return replace(parts[0][0], input=text)
    graph = union(parts, input=text, id=text_id(text))
    if cuts := [offset + at for part, offset in parts for at in part.extra.get("cut", ())]:
        graph.extra["cut"] = cuts
    return graph


def _graph(record: dict[str, Any]) -> Graph:
    graph = Graph.from_mrp(record["mrp"])
    scores = iter(record["scores"])
    for items in (graph.nodes, graph.edges):
        for item in items:
            item.score = next(scores)
    return graph


def _range(text: Doc | Span) -> Range:
    span = text if isinstance(text, Span) else text[:]
    return span.start_char, span.end_char


def _slot(where: Range) -> tuple[str, str, int, int]:
    return ("._.", STORAGE, *where)


def _encode(records: Records) -> str:
    return json.dumps({"version": FORMAT_VERSION, "graphs": records}, separators=(",", ":"))


def _decode(data: str | None) -> Records:
    if data is None:
        return {}
    content = json.loads(data)
    if content["version"] > FORMAT_VERSION:
        raise PipelineError(
            f"This Doc's graphs have format version {content['version']}, and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade spacy-perin."
        )
    records: Records = content["graphs"]
    return records
