"""The Prague Markup Language of the Prague Dependency Treebank, as PTG (Zeman and Hajič 2020).

A document is four files. Tectogrammatical trees (`.t`) point to analytical trees (`.a`), these to
word forms (`.m`), and these to the tokens of the text (`.w`).
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from ..errors import FormatError
from ..graph import MAX_NODES, Edge, Graph, Node
from ._entries import Entry, attempt, check_size, files_in, new_graph
from ._input import Source, source_name
from ._losses import lose
from ._text import Span
from ._xml import elements, line_of

__all__ = ["scan"]

_PARATACTIC = frozenset("ADVS APPS CONFR CONJ CONTRA CSQ DISJ GRAD OPER REAS".split())  # noqa: SIM905
_PROPERTIES = {
    "sentmod": "sentmod",
    "sempos": "gram/sempos",
    "factmod": "gram/factmod",
    "diatgram": "gram/diatgram",
    "typgroup": "gram/typgroup",
    "frame": "val_frame.rf",
    "tfa": "tfa",
}
# Effective edges join each conjunct to each shared dependent, so they can be quadratic in number.
_MAX_EDGES = 5 * MAX_NODES
_LANGUAGES = {"cs": "ces", "en": "eng"}


@dataclass(slots=True)
class _Document:
    """The layers below the tectogrammatical one, by id."""

    analytical: dict[str, Element]
    morphological: dict[str, Element]
    tokens: dict[str, Element]
    language: str


@dataclass
class _TreeNode:
    element: Element
    parent: _TreeNode | None
    children: list[_TreeNode] = field(default_factory=list)
    id: int = 0

    @property
    def is_member(self) -> bool:
        return _value(self.element, "is_member") == "1"

    @property
    def is_paratactic(self) -> bool:
        return _value(self.element, "functor") in _PARATACTIC

    @cached_property
    def conjuncts(self) -> list[_TreeNode]:
        if not self.is_paratactic:
            return [self]
        return [it for child in self.children if child.is_member for it in child.conjuncts]


def scan(source: Source) -> Iterator[Entry]:
    """The trees of a `.t` file, or of all in a folder. The other layers lie beside each."""
    for file in files_in(source, ".t"):
        name = source_name(file)
        for top in elements(file, "tdata"):
            layers = [_layer(name, letter) for letter in "amw"]
            a, m, w = ({it.attrib["id"]: it for it in x.iterfind(".//*[@id]")} for x in layers)
            document = _Document(a, m, w, _value(layers[1], "meta/lang"))
            for tree in _members(top, "trees"):
                yield attempt(name, line_of(tree), _decode, tree, document)


def _layer(name: str, letter: str) -> Element:
    """Found by name, since a file's own references go stale when it is packed or unpacked."""
    stem = re.sub(r"\.t(\.gz)?$", "", name, flags=re.IGNORECASE)
    for path in (f"{stem}.{letter}.gz", f"{stem}.{letter}"):
        if os.path.isfile(path):
            for element in elements(path, f"{letter}data"):
                return element
    raise FormatError(f"a layer is missing; put {Path(stem).name}.{letter} beside this file", name)


def _members(element: Element, path: str) -> list[Element]:
    """A list wraps each member in `<LM>`, but a list of one may be that member itself."""
    holders = (it for it in element.iterfind(path) if len(it) or it.text or it.attrib)
    return [it for holder in holders for it in holder.findall("LM") or [holder]]


def _value(element: Element, path: str) -> str:
    """Of several alternatives, each in `<AM>`, the first."""
    found = element.find(path)
    return "" if found is None else found.text or found.findtext("AM", "")


def _references(element: Element, path: str) -> list[str]:
    return [(it.text or "").rpartition("#")[2] for it in _members(element, path)]


def _follow(element: Element, path: str, layer: dict[str, Element]) -> list[Element]:
    try:
        return [layer[reference] for reference in _references(element, path)]
    except KeyError as error:
        message = f"{path} points to {error}, which is missing; use layers of the same release"
        raise FormatError(message) from None


def _decode(tree: Element, document: _Document) -> Graph:
    text, spans = _sentence(tree, document)
    graph = new_graph(tree.get("id", "").removeprefix("t-"), text, "ptg", 1)
    if document.language:
        graph.extra["language"] = _LANGUAGES.get(document.language, document.language)
    nodes = [_TreeNode(tree, None)]
    for parent in nodes:
        parent.children = [_TreeNode(it, parent) for it in _members(parent.element, "children")]
        nodes += parent.children
    check_size(len(nodes))
    nodes[1:] = sorted(nodes[1:], key=_deep_order)
    for number, node in enumerate(nodes):
        node.id = number
    ids = {node.element.get("id"): node.id for node in nodes}
    graph.tops, graph.nodes = [0], [Node(0)]
    for node in nodes[1:]:
        graph.nodes.append(_node(node, document, spans))
        graph.edges += _dependencies(node)
        if len(graph.edges) > _MAX_EDGES:
            raise FormatError(f"the tree is over the limit of {_MAX_EDGES:,} edges; split it")
        for label, target in _links(node.element):
            if target in ids:
                graph.edges.append(Edge(node.id, ids[target], label))
            else:
                lose("links to other sentences")
    return graph


def _deep_order(node: _TreeNode) -> int:
    if not re.fullmatch("[0-9]{1,9}", order := _value(node.element, "deepord")):
        raise FormatError("the node needs a number in <deepord>", line=line_of(node.element))
    return int(order)


def _sentence(tree: Element, document: _Document) -> tuple[str, dict[Element, Span]]:
    """The text, and where each of its word forms is."""
    roots = _follow(tree, "atree.rf", document.analytical)
    sentences = [it for root in roots for it in _follow(root, "s.rf", document.morphological)]
    if not sentences:
        raise FormatError("the tree points to no sentence; give it an <atree.rf>")
    pieces, spans, length = [], {}, 0
    for word in sentences[0].iterfind("m"):
        form, tokens = _value(word, "form"), _follow(word, "w.rf", document.tokens)
        spans[word] = length, length + len(form)
        pieces.append(
            form if tokens and _value(tokens[-1], "no_space_after") == "1" else f"{form} "
        )
        length += len(pieces[-1])
    return "".join(pieces).removesuffix(" "), spans


def _node(node: _TreeNode, document: _Document, spans: dict[Element, Span]) -> Node:
    element = node.element
    properties = {name: it for name, path in _PROPERTIES.items() if (it := _value(element, path))}
    unused = [it for it in element.iterfind("gram/*") if it.tag not in _PROPERTIES]
    lose("grammatemes", len(unused))
    paths = "a/lex.rf", "a/aux.rf"
    surface = [it for path in paths for it in _follow(element, path, document.analytical)]
    words = {word for it in surface for word in _follow(it, "m.rf", document.morphological)}
    anchors = sorted(spans[word] for word in words if word in spans)
    lose("anchors in other sentences", len(words) - len(anchors))
    return Node(node.id, _value(element, "t_lemma") or None, properties, anchors)


def _dependencies(node: _TreeNode) -> Iterator[Edge]:
    """The edge from the parent, and an `effective` one from each head beyond a conjunction."""
    assert node.parent is not None
    label = ".".join(filter(None, (_value(node.element, it) for it in ("functor", "subfunctor"))))
    yield Edge(node.parent.id, node.id, label or None, {"member": True} if node.is_member else {})
    if node.is_paratactic:
        return
    climber = node
    while climber.is_member and climber.parent is not None:
        climber = climber.parent
    for head in climber.parent.conjuncts if climber.parent else ():
        if head is not node.parent:
            yield Edge(head.id, node.id, label or None, {"effective": True})


def _links(element: Element) -> Iterator[tuple[str, str]]:
    """Label and target of coreference and bridging. PDT 2.0 has `coref_text.rf`."""
    yield from (("coref.gram", it) for it in _references(element, "coref_gram.rf"))
    yield from (("coref.text", it) for it in _references(element, "coref_text.rf"))
    for kind in ("coref_text", "bridging"):
        for link in _members(element, kind):
            label = f"bridging.{_value(link, 'type')}" if kind == "bridging" else "coref.text"
            yield from ((label, it) for it in _references(link, "target_node.rf"))
