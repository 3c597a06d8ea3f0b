"""UCCA's standard XML (Abend and Rappoport 2013): terminals in layer 0, and units in layer 1."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..errors import FormatError
from ..graph import Edge, Graph, Node
from ._entries import Entry, attempt, files_in, new_graph
from ._escapes import apply_header, header_of, json_line
from ._input import Source, source_name
from ._losses import STAMP_FIELDS, lose, lose_all
from ._output import checked
from ._text import Span, cover, join_tokens
from ._xml import elements, line_of

__all__ = ["dump", "scan"]

_LINKAGE = "LKG"
_OFFSETS = re.compile("([0-9]{1,9}):([0-9]{1,9})")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def scan(source: Source) -> Iterator[Entry]:
    """One graph for each passage in a file, or in the `.xml` files of a folder.

    The text is the terminals, joined by spaces, unless `dump` has noted the original.
    """
    for file in files_in(source, ".xml"):
        for passage in elements(file, "root"):
            yield attempt(source_name(file), line_of(passage), _decode, passage)


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    """One graph makes a standard file. Any other number of them are wrapped in `<passages>`."""
    passages = (_encode(checked(graph)) for graph in graphs)
    first = list(islice(passages, 2))
    wrapped = chain(["<passages>\n"], first, passages, ["</passages>\n"])
    file.writelines(first if len(first) == 1 else wrapped)


def _decode(passage: Element) -> Graph:
    if "passageID" not in passage.attrib:
        raise FormatError("<root> has no passageID; give it one, or check the format's name")
    terminals, units = (_layer(passage, number) for number in "01")
    text, spans = join_tokens(_noted(it, "attributes", "text") for it in terminals.values())
    graph = new_graph(passage.attrib["passageID"], text, "ucca", 1)
    apply_header(graph, _noted(passage, "extra", "mrp") or "{}")
    anchors = {}
    for (id, terminal), span in zip(terminals.items(), spans, strict=True):
        offsets = _OFFSETS.fullmatch(_noted(terminal, "extra", "anchor"))
        anchors[id] = (int(offsets[1]), int(offsets[2])) if offsets else span
    nodes = {}
    for id, unit in units.items():
        if unit.get("type") == _LINKAGE or _flag(unit, "implicit"):
            lose("linkages" if unit.get("type") == _LINKAGE else "implicit units")
        else:
            targets = (edge.get("toID", "") for edge in unit.iterfind("edge"))
            nodes[id] = Node(anchors=sorted(anchors[it] for it in targets if it in anchors))
    graph.nodes = sorted(nodes.values(), key=lambda node: (not node.anchors, node.anchors))
    for number, node in enumerate(graph.nodes):
        node.id = number
    for id, node in nodes.items():
        for edge in units[id].iterfind("edge"):
            target = edge.get("toID", "")
            if target in nodes:
                graph.edges += _edges(edge, node.id, nodes[target].id)
            elif target not in units and target not in terminals:
                message = f"the edge points to {target!r}, which is no node; correct or remove it"
                raise FormatError(message, line=line_of(edge))
    graph.tops = _roots(graph)
    return graph


def _layer(passage: Element, number: str) -> dict[str, Element]:
    nodes: dict[str, Element] = {}
    for node in passage.iterfind(f"layer[@layerID='{number}']/node"):
        if not (id := node.get("ID")) or nodes.setdefault(id, node) is not node:
            raise FormatError("the node needs an ID of its own", line=line_of(node))
    return nodes


def _noted(element: Element, child: str, name: str) -> str:
    found = element.find(child)
    return "" if found is None else found.get(name, "")


def _flag(element: Element, name: str) -> bool:
    return _noted(element, "attributes", name).lower() == "true"


def _edges(edge: Element, source: int, target: int) -> Iterator[Edge]:
    """One for each category. Older files have only the edge's type."""
    for label in [it.get("tag") for it in edge.iterfind("category")] or [edge.get("type")]:
        yield Edge(source, target, label or None, {"remote": True} if _flag(edge, "remote") else {})


def _roots(graph: Graph) -> list[int]:
    children = {edge.target for edge in graph.edges if not edge.attributes.get("remote")}
    return [node.id for node in graph.nodes if node.id not in children]


def _encode(graph: Graph) -> str:
    lose_all(graph, "node labels", "node properties", "node fields", "edge fields", "normal labels")
    lose("tops that differ from the roots", len(set(graph.tops) ^ set(_roots(graph))))
    passage = Element("root", annotationID="0", passageID=_NOT_XML.sub("\ufffd", graph.id))
    SubElement(passage, "attributes")
    header = {key: value for key, value in header_of(graph).items() if key not in STAMP_FIELDS}
    SubElement(passage, "extra", mrp=json_line(header))
    punctuation = {edge.target for edge in graph.edges if edge.label == "U"}
    terminals = _add_terminals(passage, graph, punctuation)
    layer = SubElement(passage, "layer", layerID="1")
    SubElement(layer, "attributes")
    tops = set(graph.tops)
    nodes = sorted(graph.nodes, key=lambda node: node.id not in tops)  # Unit 1.1 is the root.
    ids = {node.id: f"1.{number}" for number, node in enumerate(nodes, 1)}
    units = {}
    for node in nodes:
        kind = "PNCT" if node.id in punctuation and node.anchors else "FN"
        units[node.id] = SubElement(layer, "node", ID=ids[node.id], type=kind)
        SubElement(units[node.id], "attributes")
        for anchor in node.anchors:
            _add_edge(units[node.id], terminals[anchor], ["Terminal"], remote=False)
    categories: dict[tuple[int, int, bool], list[str]] = {}
    for edge in graph.edges:
        label = _NOT_XML.sub("\ufffd", edge.label or "")
        lose("exact spellings", (label or None) != edge.label)
        lose("edge attributes", sum(name != "remote" for name, _ in edge.attribute_items()))
        remote = bool(edge.attributes.get("remote"))
        categories.setdefault((edge.source, edge.target, remote), []).append(label)
    for (source, target, remote), labels in categories.items():
        _add_edge(units[source], ids[target], labels, remote=remote)
    indent(passage)
    return tostring(passage, "unicode") + "\n"


def _add_terminals(passage: Element, graph: Graph, punctuation: set[int]) -> dict[Span, str]:
    layer = SubElement(passage, "layer", layerID="0")
    SubElement(layer, "attributes")
    text = graph.input or ""
    ids = {}
    owners = {anchor: node.id for node in graph.nodes for anchor in node.anchors}
    for number, (start, end) in enumerate(cover(text, owners), 1):
        form = _NOT_XML.sub("\ufffd", text[start:end])
        ids[start, end] = f"0.{number}"
        kind = "Punctuation" if owners.get((start, end)) in punctuation else "Word"
        node = SubElement(layer, "node", ID=ids[start, end], type=kind)
        SubElement(node, "attributes", paragraph="1", paragraph_position=str(number), text=form)
        SubElement(node, "extra", anchor=f"{start}:{end}")
    return ids


def _add_edge(unit: Element, target: str, labels: list[str], *, remote: bool) -> None:
    edge = SubElement(unit, "edge", toID=target, type=labels[0])
    SubElement(edge, "attributes", {"remote": "True"} if remote else {})
    for label in labels:
        SubElement(edge, "category", {"tag": label})
