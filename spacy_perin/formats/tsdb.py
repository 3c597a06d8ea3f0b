"""[incr tsdb()] profiles (Oepen 2001), such as Redwoods and DeepBank, as EDS.

PyDelphin turns each MRS into an EDS. Of its properties, the marked values of MRP 2020 are kept.
"""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from delphin import eds as delphin_eds
from delphin import tsdb
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from ..errors import FormatError
from ..graph import Graph
from ._entries import Entry, attempt, check_size
from ._input import Source, read_lines, source_name
from ._losses import lose
from ._text import hull
from .eds import CONSTANT, graph_of

__all__ = ["scan"]

_SCHEMA = "relations"
_UNKNOWN_WORD = re.compile(r"(_.+)/([a-z]{0,2})[^/_]*_u_unknown", re.IGNORECASE)
_PARTS_OF_SPEECH = {"nn": "n", "fw": "n", "vb": "v", "jj": "a", "rb": "a"}


class _IllFormedError(Exception):
    """An MRS that has no EDS. Treebanks have some, so it is no error of the file."""


def scan(source: Source) -> Iterator[Entry]:
    """The first analysis of each well-formed item in a profile, or in all profiles in a folder."""
    schemas = sorted(Path(source).rglob(_SCHEMA)) if isinstance(source, (str, os.PathLike)) else []
    if not schemas:
        message = f"expected a profile: a folder that holds a file named {_SCHEMA}"
        raise FormatError(message, source_name(source))
    for schema in schemas:
        yield from _profile(schema.parent)


def _profile(folder: Path) -> Iterator[Entry]:
    name = folder.resolve().name
    prefix = "" if name.startswith("wsj") else f"{name}."  # MRP has the bare ids of WSJ items.
    items = {id: rest for _, _, (id, *rest) in _rows(folder, "item", "i-id", "i-input", "i-wf")}
    parses = {parse: item for _, _, (parse, item) in _rows(folder, "parse", "parse-id", "i-id")}
    for path, line, (parse, meaning) in _rows(folder, "result", "parse-id", "mrs"):
        if not meaning or (id := parses.get(parse)) not in items:
            continue
        text, well_formed = items.pop(id)
        if well_formed != "1":
            lose("items not marked well-formed")
            continue
        try:
            yield attempt(path, line, _decode, meaning, prefix + id, text)
        except _IllFormedError:
            lose("items with an ill-formed MRS")
    lose("items without an analysis", len(items))


def _rows(folder: Path, table: str, *columns: str) -> Iterator[tuple[str, int, list[str]]]:
    """Some columns of a table. PyDelphin's own reader takes neither a BOM nor blank lines."""
    names = _column_names(folder / _SCHEMA, table)
    if missing := [column for column in columns if column not in names]:
        message = f"the table {table} has no column {missing[0]}; restore this file"
        raise FormatError(message, folder / _SCHEMA, 1)
    path = next((it for it in (folder / table, folder / f"{table}.gz") if it.is_file()), None)
    if path is None:
        raise FormatError(f"the profile has no {table} or {table}.gz; restore it", folder)
    places = [names.index(column) for column in columns]
    for number, line in read_lines(path):
        if line := line.strip():
            cells = line.split(tsdb.FIELD_DELIMITER)
            if len(cells) != len(names):
                message = f"expected {len(names)} fields, not {len(cells)}; correct this row"
                raise FormatError(message, path, number)
            try:
                values = [tsdb.unescape(cells[place]) for place in places]
            except tsdb.TSDBError as error:
                raise FormatError(f"{error}; correct this row", path, number) from None
            yield str(path), number, values


def _column_names(schema: Path, table: str) -> list[str]:
    names, inside = [], False
    for _, line in read_lines(schema):
        word = next(iter(line.partition("#")[0].split()), "")
        if word.endswith(":"):
            inside = word == f"{table}:"
        elif word and inside:
            names.append(word)
    return names


def _decode(meaning: str, id: str, text: str) -> Graph:
    check_size(meaning.count("LBL:"))
    try:
        structure = simplemrs.decode(meaning)
    except (PyDelphinException, ValueError, StopIteration) as error:
        cause = getattr(error, "message", None) or "it is incomplete"
        raise FormatError(f"invalid MRS ({cause}); correct or remove this row") from None
    try:
        with warnings.catch_warnings(action="error", category=delphin_eds.EDSWarning):
            graph = graph_of(delphin_eds.from_mrs(structure), id, text)
    except PyDelphinException, delphin_eds.EDSWarning, LookupError, ValueError:
        raise _IllFormedError from None
    for node in graph.nodes:
        if unknown := _UNKNOWN_WORD.fullmatch(node.label or ""):
            node.label = f"{unknown[1]}_{_PARTS_OF_SPEECH.get(unknown[2].lower(), 'u')}_unknown"
        marked = _marked(node.properties)
        lose("unmarked properties", len(node.properties) - len(marked))
        node.properties = marked
    _anchor_by_neighbours(graph)
    return graph


def _marked(values: dict[str, Any]) -> dict[str, Any]:
    tensed = values.get("TENSE") in ("pres", "past", "fut")
    kept = {
        CONSTANT: True,
        "NUM": values.get("NUM") in ("sg", "pl") and values.get("IND") != "-",
        "PERS": values.get("PERS") in ("1", "2") and values.get("PT") in ("std", "refl"),
        "TENSE": tensed,
        "PERF": tensed and values.get("PERF") == "+",
        "PROG": tensed and values.get("PROG") == "+",
        "SF": values.get("SF") in ("ques", "comm"),
        "MOOD": values.get("MOOD") == "subjunctive",
    }
    return {name: value for name, value in values.items() if kept.get(name)}


def _anchor_by_neighbours(graph: Graph) -> None:
    """The grammar leaves a few nodes without a span, and a parser needs one to learn them."""
    while True:
        offered: dict[int, list[tuple[int, int]]] = {}
        for edge in graph.edges:
            for near, far in ((edge.source, edge.target), (edge.target, edge.source)):
                if graph.nodes[far].anchors and not graph.nodes[near].anchors:
                    offered.setdefault(near, []).extend(graph.nodes[far].anchors)
        if not offered:
            return
        for id, anchors in offered.items():
            graph.nodes[id].anchors = [hull(anchors)]
