"""The columns of SemEval 2015 Task 18 (Oepen et al. 2015), in which DM, PAS and PSD are published.

A row has a token's number, form, lemma, part of speech, top flag, predicate flag and frame, and
then its role under each predicate.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from ..errors import FormatError
from ..graph import Edge, Graph, Node
from ._entries import Block, Entry, check_size, new_graph
from ._input import Source, read_lines, source_name
from ._losses import lose, lose_all
from ._output import checked
from ._text import Span, cover, hull, join_tokens

__all__ = ["dump", "scan"]

_HEADER = "#SDP 2015"
_FIXED_COLUMNS = 7
_EMPTY = "_"
_PROPERTIES = ("pos", "frame")
_PAS_LABEL = re.compile(r"[a-z_]+_(ARG[0-9]|MOD)")
_PSD_LABEL = re.compile(r"(?!ARG|BV)[A-Z]{2,}[0-9]?(-arg|\.member)?")
_GRAPHS_TO_TELL_BY = 50


def scan(source: Source) -> Iterator[Entry]:
    """The text is the forms, joined by spaces. A token is a node if it is a top or has an edge.

    A file does not name its framework, so the edge labels of its first graphs do.
    """
    entries = (block.decode(_decode, str(at)) for at, block in enumerate(_blocks(source)))
    first = list(islice(entries, _GRAPHS_TO_TELL_BY))
    graphs = [entry.content for entry in first if isinstance(entry.content, Graph)]
    votes = Counter(_framework(edge.label or "") for graph in graphs for edge in graph.edges)
    framework = max(("dm", "pas", "psd"), key=votes.__getitem__)
    for entry in chain(first, entries):
        if isinstance(entry.content, Graph):
            entry.content.framework = framework
        yield entry


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    file.write(_HEADER + "\n")
    file.writelines(_encode(checked(graph)) for graph in graphs)


def _framework(label: str) -> str:
    return "pas" if _PAS_LABEL.fullmatch(label) else "psd" if _PSD_LABEL.fullmatch(label) else "dm"


def _blocks(source: Source) -> Iterator[Block]:
    """A sentence starts at its `#id` or, without one, at token 1. Blank lines do not count."""
    block, has_rows = Block(source_name(source)), False
    for number, line in read_lines(source):
        if not line.strip() or line.strip() == _HEADER:
            continue
        if block.lines and (line.startswith("#") or (has_rows and line.startswith("1\t"))):
            yield block
            block = Block(block.path)
        block.add(number, line)
        has_rows = not line.startswith("#")
    if block.lines:
        yield block


def _decode(block: Block, fallback_id: str) -> Graph:
    named = block.lines[0].startswith("#")
    check_size(len(block.lines) - named)
    rows = [[cell.strip() for cell in line.rstrip().split("\t")] for line in block.lines[named:]]
    predicates = [at for at, row in enumerate(rows) if row[5:6] == ["+"]]
    for at, row in enumerate(rows):
        if problem := _problem(row, at + 1, _FIXED_COLUMNS + len(predicates)):
            message = f"{problem}; correct or remove this sentence"
            raise FormatError(message, line=block.numbers[at + named])
    text, spans = join_tokens(row[1] for row in rows)
    graph = new_graph(block.lines[0][1:].strip() if named else fallback_id, text, None, 0)
    graph.tops = [at for at, row in enumerate(rows) if row[4] == "+"]
    graph.edges = [
        Edge(source, target, label)
        for target, row in enumerate(rows)
        for source, label in zip(predicates, row[_FIXED_COLUMNS:], strict=True)
        if label != _EMPTY
    ]
    used = {*graph.tops, *(end for edge in graph.edges for end in (edge.source, edge.target))}
    for at, (_, form, lemma, pos, _, _, frame, *_) in enumerate(rows):
        if at in used:
            values = {k: v for k, v in zip(_PROPERTIES, (pos, frame), strict=True) if v != _EMPTY}
            graph.nodes.append(Node(at, form if lemma == _EMPTY else lemma, values, [spans[at]]))
        else:
            lose("lemmas and tags of tokens without edges", {lemma, pos, frame} != {_EMPTY})
    return graph


def _problem(row: list[str], number: int, width: int) -> str | None:
    if len(row) != width:
        return f"expected {width} columns between tabs (7, and 1 a predicate), not {len(row)}"
    if row[0] != str(number):
        return f"expected token number {number}"
    if not {row[4], row[5]} <= {"+", "-"}:
        return "the top and predicate columns must hold + or -"
    return "a column is empty, where it should hold _" if "" in row else None


def _encode(graph: Graph) -> str:
    lose_all(graph, "graph fields", "node fields", "edge attributes", "edge fields")
    lose_all(graph, "normal labels")
    text = graph.input or ""
    owners = _tokens(graph, text)
    spans = cover(text, owners)
    forms = [" ".join(text[start:end].split()) for start, end in spans]
    lose("spacing of input texts", " ".join(forms) != graph.input)
    position = {owners[span].id: at for at, span in enumerate(spans) if span in owners}
    roles: dict[int, dict[int, str]] = {}
    for edge in graph.edges:
        if edge.source in position and edge.target in position and _cell(edge.label) != _EMPTY:
            arguments = roles.setdefault(position[edge.source], {})
            arguments.setdefault(position[edge.target], edge.label or "")
    lose("edges", len(graph.edges) - sum(map(len, roles.values())))
    tops = {position[top] for top in graph.tops if top in position}
    used = tops.union(roles, *roles.values())
    lose("nodes that are no top and have no edge", len(position) - len(used))
    columns = [roles[at] for at in sorted(roles)]
    lines = [f"#{_kept(graph.id) if graph.id else ''}"]
    for at, (span, form) in enumerate(zip(spans, forms, strict=True)):
        lemma, pos, frame = _fields(owners[span]) if span in owners else (_EMPTY,) * 3
        flags = ["+" if at in chosen else "-" for chosen in (tops, roles)]
        cells = [_kept(column[at]) if at in column else _EMPTY for column in columns]
        lines.append("\t".join([str(at + 1), form, lemma, pos, *flags, frame, *cells]))
    return "\n".join(lines) + "\n\n"


def _tokens(graph: Graph, text: str) -> dict[Span, Node]:
    """The nodes that can be tokens. Of two that overlap, the one that ends first is kept."""
    anchored = [(hull(node.anchors), node) for node in graph.nodes if node.anchors]
    owners, done = {}, 0
    for (start, end), node in sorted(anchored, key=lambda it: (it[0][1], -it[0][0])):
        if start >= done and text[start:end].strip():
            owners[start, end], done = node, end
            lose("gaps between anchors", len(node.anchors) - 1)
    lose("nodes without a token of their own", len(graph.nodes) - len(owners))
    return owners


def _fields(node: Node) -> tuple[str, str, str]:
    values = {name: node.properties[name] for name in _PROPERTIES if name in node.properties}
    lose("node properties", len(node.property_items()) - len(values))
    pos, frame = (_kept(values[name]) if name in values else _EMPTY for name in _PROPERTIES)
    return _kept(node.label), pos, frame


def _cell(value: object) -> str:
    return _EMPTY if value is None else " ".join(str(value).split()) or _EMPTY


def _kept(value: object) -> str:
    cell = _cell(value)
    lose("exact spellings", cell != value or cell == _EMPTY)
    return cell
