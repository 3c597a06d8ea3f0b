"""The native notation of Elementary Dependency Structures (Oepen and Lønning 2006), by PyDelphin.

#1
{e2:
 _1:proper_q<0:3>[BV x3]
 x3:named<0:3>("Kim"){x NUM sg}[]
 e2:_sleep_v_1<4:11>{e TENSE pres}[ARG1 x3]
}
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from delphin.codecs import eds as codec
from delphin.eds import EDS
from delphin.eds import Node as Predication
from delphin.exceptions import PyDelphinException
from delphin.lnk import Lnk

from ..errors import FormatError
from ..graph import Edge, Graph, Node
from ._entries import Block, Entry, check_size, new_graph
from ._escapes import escape, unescape
from ._input import Source, read_lines, source_name
from ._losses import lose, lose_all
from ._output import checked
from ._text import hull

__all__ = ["dump", "graph_of", "scan"]

CONSTANT = "CARG"
_NONE = "_"
_STRUCTURE = re.compile(r'\("[^"\\]*(?:\\.[^"\\]*)*"?|[{}\[]')
_RESERVED = ":,<([]{}#|"
_UNSPECIFIC = "u"


def scan(source: Source) -> Iterator[Entry]:
    """The notation has offsets but no text, so the graphs have no `input`."""
    for number, block in enumerate(_blocks(source)):
        yield block.decode(_decode, str(number))


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    file.writelines(_encode(checked(graph)) + "\n\n" for graph in graphs)


def graph_of(structure: Any, id: str, text: str | None) -> Graph:
    """The graph of one of PyDelphin's EDS objects."""
    graph = new_graph(id, text, "eds", 1)
    ids = {node.id: number for number, node in enumerate(structure.nodes)}
    if len(ids) < len(structure.nodes):
        raise FormatError("two nodes have the same name; rename one")
    for number, node in enumerate(structure.nodes):
        constant = {} if node.carg is None else {CONSTANT: node.carg}
        anchors = [(node.cfrom, node.cto)] if 0 <= node.cfrom <= node.cto else []
        graph.nodes.append(Node(number, node.predicate, constant | node.properties, anchors))
        graph.edges += [Edge(number, _find(ids, it), role) for role, it in node.edges.items()]
    if structure.top is not None:
        graph.tops = [_find(ids, structure.top)]
    return graph


def _find(ids: dict[str, int], name: str) -> int:
    if name not in ids:
        raise FormatError(f"there is no node {name}; correct or remove this graph")
    return ids[name]


def _blocks(source: Source) -> Iterator[Block]:
    block, depth = Block(source_name(source)), 0
    for number, line in read_lines(source):
        if not (line := line.strip()):
            continue
        if line.startswith("#") and block.lines:  # The graph before is unclosed.
            yield block
            block, depth = Block(block.path), 0
        block.add(number, line)
        marks = _STRUCTURE.findall(line)
        depth += marks.count("{") - marks.count("}")
        if depth <= 0 and ("}" in marks or not line.startswith("#")):
            yield block
            block, depth = Block(block.path), 0
    if block.lines:
        yield block


def _decode(block: Block, fallback_id: str) -> Graph:
    text = "\n".join(line.replace("\t", " ") for line in block.lines)
    check_size(_STRUCTURE.findall(text).count("["))
    try:
        structures = codec.loads(text)
    except (PyDelphinException, ValueError, IndexError) as error:
        cause = getattr(error, "message", None) or "it ends too early"
        line = block.line_number(getattr(error, "lineno", None))
        raise FormatError(f"invalid EDS ({cause}); correct or remove it", line=line) from None
    if len(structures) != 1:
        raise FormatError("expected one whole graph in braces; correct or remove this one")
    lose("variable types", sum(it.type not in (None, _UNSPECIFIC) for it in structures[0].nodes))
    name = structures[0].identifier
    graph = graph_of(structures[0], fallback_id if name is None else unescape(name), None)
    for node in graph.nodes:
        node.label = _name(node.label)
        node.properties = {
            unescape(key): unescape(re.sub(r"\\(.)", r"\1", value) if key == CONSTANT else value)
            for key, value in node.properties.items()
        }
    for edge in graph.edges:
        edge.label = _name(edge.label)
    return graph


def _name(symbol: str | None) -> str | None:
    return None if symbol is None or symbol == _NONE else unescape(symbol)


def _encode(graph: Graph) -> str:
    lose_all(graph, "input texts", "graph fields", "node fields")
    lose_all(graph, "edge attributes", "edge fields", "normal labels")
    lose("further tops", len(graph.tops[1:]))
    lose("empty ids", not graph.id)
    names = {node.id: f"_{number}" for number, node in enumerate(graph.nodes, 1)}
    roles: dict[int, dict[str, str]] = {id: {} for id in names}
    for edge in graph.edges:
        role = _symbol(edge.label, upper=True)
        lose("edges that repeat a role", role in roles[edge.source])
        roles[edge.source].setdefault(role, names[edge.target])
    nodes = [_predication(node, names[node.id], roles[node.id]) for node in graph.nodes]
    top = names[graph.tops[0]] if graph.tops else None
    return str(codec.encode(EDS(top, nodes, identifier=escape(graph.id, "{}"))))


def _predication(node: Node, name: str, roles: dict[str, str]) -> Any:
    constant, values = None, {}
    for key, value in node.property_items():
        lose("types of values", not isinstance(value, str))
        if (key := _symbol(key, upper=True)) == CONSTANT:
            words = (escape(word, "") for word in str(value).split(" "))
            constant = re.sub(r'["\\]', r"\\\g<0>", " ".join(words))
        else:
            values[key] = _symbol(str(value), upper=False)
    lose("node properties", len(node.property_items()) - len(values) - (constant is not None))
    lose("gaps between anchors", len(node.anchors[1:]))
    link = Lnk.charspan(*hull(node.anchors)) if node.anchors else None
    return Predication(name, _symbol(node.label, upper=False), None, roles, values, constant, link)


def _symbol(text: str | None, *, upper: bool) -> str:
    """The notation has no letter case: roles and names read back in capitals, the rest not."""
    if text is None:
        return _NONE
    cased = text.upper() if upper else text.lower()
    lose("exact spellings", cased != text or text in ("", _NONE))
    return escape(cased, _RESERVED) or _NONE
