"""The clausal form of the Parallel Meaning Bank (van Noord et al. 2018), as DRG.

Boxes, referents, constants and roles all become nodes (Abzianidze, Bos and Oepen 2020).
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from pathlib import Path

from ..errors import FormatError
from ..graph import Edge, Graph, Node
from ._entries import Block, Entry, check_size, new_graph
from ._input import Source, read_lines, source_name
from ._losses import lose
from ._paths import is_stream

__all__ = ["scan"]

Clause = tuple[str, ...]

_HEADER = "%%%"
_FIELD = re.compile(r'"[^"]*"(?!\S)|%.*|\S+')
_DOCUMENT = re.compile(r"p[0-9]{2}/d[0-9]{4}")
_SENSE = re.compile(r'"[a-z]\.[0-9]+"')
_BOX = re.compile(r"b[0-9]+")
# Without WordNet at hand, these count as broader than any other concept, and than those after them.
_BROAD = (
    "entity.n.01",
    "event.v.01",
    "person.n.01",
    "location.n.01",
    "geographical_area.n.01",
    "male.n.02",
    "female.n.02",
)


def scan(source: Source) -> Iterator[Entry]:
    """The texts are the lines of the `.raw` file beside the source."""
    raw = _raw_file(source)
    texts = ((number, line.strip()) for number, line in read_lines(raw) if line.strip())
    for at, (block, text) in enumerate(zip_longest(_blocks(source), texts)):
        if block is None:
            raise FormatError("this sentence has no DRS; give each DRS one line", raw, text[0])
        if text is None:
            message = f"this DRS has no sentence in {raw.name}; give each DRS one line there"
            raise FormatError(message, block.path, block.numbers[0])
        yield block.decode(_decode, str(at), text[1])


def _raw_file(source: Source) -> Path:
    """`dev.txt.raw` for `dev.txt`, as in the shared task; `en.raw` for the PMB's `en.drs.clf`."""
    name = source_name(source)
    stem = name.removesuffix(".gz")
    for candidate in (f"{stem}.raw", f"{stem}.raw.gz", stem.removesuffix(".drs.clf") + ".raw"):
        if os.path.isfile(candidate):
            return Path(candidate)
    if not is_stream(source):
        os.stat(name)  # If the source itself is missing, that is the error to raise.
    raise FormatError(f"the sentences are missing; put them in {stem}.raw, one a line", name)


def _blocks(source: Source) -> Iterator[Block]:
    """A DRS with a `%%%` header ends at the next header, and one without at a blank line."""
    block, headed, in_body = Block(source_name(source)), False, False
    for number, line in read_lines(source):
        line = line.strip()
        is_header = line.startswith(_HEADER)
        if in_body and (is_header or not (line or headed)):
            yield block
            block, headed, in_body = Block(block.path), False, False
        if is_header or (line and not line.startswith("%")):
            block.add(number, line)
            headed, in_body = headed or is_header, not is_header
    if block.lines:
        yield block


def _decode(block: Block, fallback_id: str, text: str) -> Graph:
    document = _DOCUMENT.search(" ".join(it for it in block.lines if it.startswith(_HEADER)))
    graph = new_graph(document[0] if document else fallback_id, text, "drg", 2)
    boxes: dict[str, None] = {}
    homes: dict[str, set[str]] = {}  # The boxes that introduce each referent.
    concepts: dict[str, set[str]] = {}
    relations: dict[tuple[str, str, str], None] = {}
    roles: set[Clause] = set()
    for box, name, *arguments in _clauses(block):
        boxes[box] = None
        if name == "REF":
            homes.setdefault(arguments[0], set()).add(box)
        elif len(arguments) == 2 and _SENSE.fullmatch(arguments[0]):
            concepts.setdefault(arguments[1], set()).add(f"{name}.{arguments[0][1:-1]}")
        elif len(arguments) == 1 or (name.isupper() and all(map(_BOX.fullmatch, arguments))):
            boxes.update(dict.fromkeys(arguments))
            relations.update({(*ends, name): None for ends in pairwise([box, *arguments])})
        else:
            roles.add((box, name, *arguments))
    terms = sorted({*boxes, *homes, *concepts, *(term for role in roles for term in role[2:])})
    ids = {term: number for number, term in enumerate(terms)}
    graph.nodes = [Node(ids[term], _label(term, concepts.get(term))) for term in terms]
    graph.edges = [Edge(ids[source], ids[target], name) for source, target, name in relations]
    graph.edges += [Edge(ids[box], ids[term], "in") for term in homes for box in homes[term]]
    for number, (box, name, first, second) in enumerate(sorted(roles), len(terms)):
        graph.nodes.append(Node(number, name))
        graph.edges += [Edge(ids[first], number), Edge(number, ids[second])]
        if homes.get(first) != {box}:
            graph.edges.append(Edge(ids[box], number, "in"))
    graph.edges.sort(key=lambda edge: (edge.source, edge.target))
    below = {source if name == "PRESUPPOSITION" else target for source, target, name in relations}
    below.update(term for role in roles for term in role[2:])
    graph.tops = [ids[box] for box in sorted(boxes, key=below.__contains__)[:1]]
    return graph


def _clauses(block: Block) -> Iterator[Clause]:
    check_size(len(block.lines) // 3)  # A node takes up to three: REF, a concept and a relation.
    for number, line in zip(block.numbers, block.lines, strict=True):
        if not line.startswith("%"):
            clause = tuple(it for it in _FIELD.findall(line) if not it.startswith("%"))
            if len(clause) not in ((3,) if clause[1:2] == ("REF",) else (3, 4)):
                message = "expected a box, a name and one or two arguments; correct this clause"
                raise FormatError(message, line=number)
            lose("alignments", line.endswith("]"))
            yield clause


def _label(term: str, concepts: set[str] | None) -> str | None:
    if not concepts:
        return term if term.startswith('"') else None
    lose("broader concepts of a referent", len(concepts) - 1)
    return max(sorted(concepts), key=lambda it: _BROAD.index(it) if it in _BROAD else len(_BROAD))
