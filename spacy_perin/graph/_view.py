"""Navigation. A graph is plain lists that anyone may edit; a view indexes them once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..errors import GraphError
from ._inversion import normal_direction
from ._model import Edge, Graph, Node
from ._mrp import copy_json
from ._phrases import Forest, Phrase
from ._text import Text
from ._validation import dangling_references
from .readings import reading_of

# The metric takes these for inverses, but people look for them under their own names.
_AS_WRITTEN = ("mod", "consist-of")
_BLOCK = 32  # characters


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """An edge between the nodes of a view. AMR's `ARG0-of` is turned round into `ARG0`."""

    source: NodeView
    role: str | None
    target: NodeView
    edge: Edge


class NodeView:
    """A node that knows its neighbours and its words.

    Attributes:
        node: The graph's own record, whose other attributes are repeated here.
        ranges: Its anchors, or else where its spans lie in the graph's `input`.
    """

    def __init__(self, view: GraphView, node: Node) -> None:
        self.view, self.node = view, node
        self.id, self.label, self.properties = node.id, node.label, node.properties
        self.anchors, self.spans, self.score = node.anchors, node.spans, node.score
        self.ranges = view.text.ranges(node)
        self.is_top = False
        self.outgoing: list[Link] = []
        self.incoming: list[Link] = []

    def children(self, *roles: str) -> list[NodeView]:
        """The nodes that this one points to, in any of the `roles` if some are given."""
        return _unique(it.target for it in self.outgoing if not roles or it.role in roles)

    def parents(self, *roles: str) -> list[NodeView]:
        """The nodes that point to this one, in any of the `roles` if some are given."""
        return _unique(it.source for it in self.incoming if not roles or it.role in roles)

    def descendants(self, *roles: str) -> list[NodeView]:
        """Children, their children and so on, nearest first."""
        return closure([self], lambda node: node.children(*roles))[1:]

    @property
    def text(self) -> str:
        """The node's own words."""
        return " ".join(filter(None, (self.view.text.slice(*it) for it in self.ranges)))

    @property
    def lemma(self) -> str:
        """The word or name in the label, without the framework's notation."""
        return self.view.reading.lemma(self)

    @property
    def head(self) -> Any:
        """The spaCy token that stands for the node, or None. It needs no dependency parse."""
        node = self.view.forest.head_node(self)
        return self.view.text.main_token(node.ranges, node.lemma)

    @property
    def phrase(self) -> Phrase:
        """The node's words with those of its arguments, determiners and modifiers."""
        return self.view.forest.phrase(self)

    @property
    def negated(self) -> bool:
        return self in self.view.negated

    def subgraph(self) -> Graph:
        """A copy of the nodes of the phrase and all that they point to, with this one as top."""
        nodes = closure(self.view.forest.subtree(self), NodeView.children)
        return replace(self.view.subgraph(nodes), tops=[self.id])

    def __repr__(self) -> str:
        parts = (str(self.id), self.label, self.text and repr(self.text))
        return f"<NodeView {' '.join(filter(None, parts))}>"


class GraphView:
    """A graph as it was when the view was made, which takes time linear in its size.

    A view is a collection of `NodeView`s, and `view[id]` is one of them.

    Raises:
        GraphError: If an edge or top names no node.
    """

    def __init__(self, graph: Graph) -> None:
        for problem in dangling_references(graph):
            raise GraphError(f"graph {graph.id!r} is malformed: {problem}")
        self.graph = graph
        self.text = Text(graph)
        self.reading = reading_of(graph.framework)
        self._nodes = {node.id: NodeView(self, node) for node in graph.nodes}
        self.tops = _unique(self[top] for top in graph.tops)
        for top in self.tops:
            top.is_top = True
        self.links = [self._link(edge) for edge in graph.edges]

    def __iter__(self) -> Iterator[NodeView]:
        return iter(self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, id: int) -> NodeView:
        return self._nodes[id]

    def find(self, name: str) -> list[NodeView]:
        """The nodes with this label or lemma."""
        return list(self._by_name.get(name, ()))

    def at(self, where: Any) -> list[NodeView]:
        """The nodes that overlap a token, a span or a range of `input`, narrowest first."""
        start, end = where if isinstance(where, tuple) else self.text.range_of(where)
        near = _unique(it for block in _blocks(start, end) for it in self._by_block.get(block, ()))
        found = [it for it in near if any(max(i, start) < min(j, end) for i, j in it.ranges)]
        return sorted(found, key=lambda it: (sum(j - i for i, j in it.ranges), len(it.outgoing)))

    def components(self) -> list[list[NodeView]]:
        """The connected parts. In a Doc's graph, none reaches beyond its sentence."""
        parts: list[list[NodeView]] = []
        seen: set[NodeView] = set()
        for node in self:
            if node not in seen:
                parts.append(closure([node], lambda it: it.children() + it.parents()))
                seen.update(parts[-1])
        return parts

    def subgraph(self, nodes: Iterable[NodeView | Node | int]) -> Graph:
        """A copy of these nodes and the edges among them. Ids, `input` and spans are kept."""
        ids = {it if isinstance(it, int) else it.id for it in nodes}
        kept = [self[id] for id in sorted(ids)]
        edges = [link.edge for node in kept for link in node.outgoing if link.target.id in ids]
        return replace(
            self.graph,
            nodes=[_copy(it.node) for it in kept],
            edges=[
                replace(it, attributes=copy_json(it.attributes), extra=copy_json(it.extra))
                for it in edges
            ],
            tops=[it.id for it in kept if it.is_top],
            extra=copy_json(self.graph.extra),
        )

    @cached_property
    def forest(self) -> Forest:
        return Forest(self)

    @cached_property
    def negated(self) -> set[NodeView]:
        """The nodes that a negation applies to."""
        denied = (target for node in self for target in self.reading.denies(node))
        return set(closure(denied, self.reading.passes_negation_to))

    @cached_property
    def _by_name(self) -> dict[str | None, list[NodeView]]:
        index: dict[str | None, list[NodeView]] = {}
        for node in self:
            for name in {node.label, node.lemma}:
                index.setdefault(name, []).append(node)
        return index

    @cached_property
    def _by_block(self) -> dict[int, list[NodeView]]:
        index: dict[int, list[NodeView]] = {}
        for node in self:
            for start, end in node.ranges:
                for block in _blocks(start, end):
                    index.setdefault(block, []).append(node)
        return index

    def _link(self, edge: Edge) -> Link:
        source, target, role = direction(edge)
        link = Link(self[source], role, self[target], edge)
        link.source.outgoing.append(link)
        link.target.incoming.append(link)
        return link


def direction(edge: Edge) -> tuple[int, int, str | None]:
    """Source, target and role as navigation sees them."""
    if edge.label in _AS_WRITTEN:
        return edge.source, edge.target, edge.label
    return normal_direction(edge)


def _unique(nodes: Iterable[NodeView]) -> list[NodeView]:
    return list(dict.fromkeys(nodes))


def closure(
    nodes: Iterable[NodeView], step: Callable[[NodeView], Iterable[NodeView]]
) -> list[NodeView]:
    """The nodes, then all that steps lead to from them, breadth first."""
    found = _unique(nodes)
    seen = set(found)
    for node in found:
        fresh = _unique(other for other in step(node) if other not in seen)
        found += fresh
        seen.update(fresh)
    return found


def _blocks(start: int, end: int) -> range:
    return range(start // _BLOCK, end // _BLOCK + 1)


def _copy(node: Node) -> Node:
    return replace(
        node,
        properties=copy_json(node.properties),
        anchors=list(node.anchors),
        spans=list(node.spans),
        extra=copy_json(node.extra),
    )
