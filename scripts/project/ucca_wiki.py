"""Wikipedia under UCCA's older guidelines, as a second task for the parser of the current ones.

It teaches the structure of edited prose. A mark before each sentence tells the tasks apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_perin.graph import Edge, Graph, Node, union

from .texts import detokenize

MARK = "\N{CURRENCY SIGN}"

_FINAL = re.compile(r"[.?!]\W*$")
_DATE = re.compile(
    r"(1\d|20)\d\ds?|january|february|march|april|may|june|july|august|"
    r"september|october|november|december"
)
_SUCCESSORS = {"E": "FQ", "D": "T", "A": "T"}
"""The categories that have taken over some units of an older one."""


def second_task(wiki: Iterable[Graph], current: Iterable[Graph]) -> Iterator[Graph]:
    """The sentences of `wiki`, marked, with the categories that `current` gives their words."""
    seen: dict[str, Counter[str | None]] = defaultdict(Counter)
    for graph in current:
        for edge, word in _units(graph):
            if edge.label != "C":
                seen[word][edge.label] += 1
    usual = {word: labels.most_common(1)[0][0] for word, labels in seen.items()}
    for graph in (sentence for passage in wiki for sentence in sentences(passage)):
        detokenize(graph)
        for edge, word in _units(graph):
            label = "T" if _DATE.fullmatch(word) else "Q" if word.isdigit() else usual.get(word)
            if label and label in _SUCCESSORS.get(edge.label or "", ""):
                edge.label = label
        yield _marked(graph)


def sentences(passage: Graph) -> Iterator[Graph]:
    """Cut where a sentence ends between two units of the root. Edges across a cut are lost."""
    text, root = passage.input or "", passage.tops[0]
    anchors = {node.id: node.anchors for node in passage.nodes}
    children = _children(passage)
    units = [_below(top, children) for top in {edge.target for edge in children[root]}]
    extents = [
        (min(found)[0], max(found)[1], unit)
        for unit in units
        if (found := [anchor for node in unit for anchor in anchors[node]])
    ]
    extents.sort(key=lambda extent: extent[0])
    kept, start, end = {root}, extents[0][0], 0
    for i, (_, last, unit) in enumerate(extents, 1):
        kept, end = kept | unit, max(end, last)
        following = extents[i][0] if i < len(extents) else len(text)
        opens = following > end and text[following : following + 1].isupper()
        if i == len(extents) or (opens and _FINAL.search(text[start:end])):
            part = replace(
                passage,
                nodes=[node for node in passage.nodes if node.id in kept],
                edges=[e for e in passage.edges if e.source in kept and e.target in kept],
            )
            yield union([(part, -start)], input=text[start:end], id=f"{passage.id}-{start}")
            kept, start = {root}, following


def _children(graph: Graph) -> dict[int, list[Edge]]:
    children = defaultdict(list)
    for edge in graph.edges:
        if not edge.attributes.get("remote"):
            children[edge.source].append(edge)
    return children


def _below(node: int, children: dict[int, list[Edge]]) -> set[int]:
    return {node}.union(*(_below(edge.target, children) for edge in children[node]))


def _units(graph: Graph) -> Iterator[tuple[Edge, str]]:
    """Each edge with the centre of its unit, in lower case, if that is a leaf."""
    anchors, children = {node.id: node.anchors for node in graph.nodes}, _children(graph)
    for edge in graph.edges:
        node = edge.target
        while centres := [below.target for below in children[node] if below.label == "C"]:
            node = centres[0]
        if word := " ".join((graph.input or "")[start:end] for start, end in anchors[node]):
            yield edge, word.lower()


def _marked(graph: Graph) -> Graph:
    graph = union([(graph, len(MARK) + 1)], input=f"{MARK} {graph.input}", id=graph.id)
    graph.edges.append(Edge(graph.tops[0], len(graph.nodes), "U"))
    graph.nodes.append(Node(len(graph.nodes), anchors=[(0, len(MARK))]))
    return graph
