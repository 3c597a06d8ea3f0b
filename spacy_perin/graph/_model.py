"""The three records that every other part of the package exchanges."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from ..errors import GraphError
from ._spelling import Spelling, named_values

if TYPE_CHECKING:
    from collections.abc import Iterable

    import networkx

    from ._predicates import Predicate
    from ._view import GraphView, NodeView

_PROBLEMS_SHOWN = 5
_CHARACTERS_SHOWN = 60


@dataclass(slots=True)
class Node:
    """A concept, with the stretches of text that evoke it.

    Attributes:
        anchors: Half-open ranges of code points in the graph's `input`.
        score: The parser's confidence. Not compared and not written.
        spans: The spaCy spans that the node came from. They belong to a `Doc`, so they are not
            compared, written, pickled or copied by the `copy` module.
        extra: Any other MRP fields.
    """

    id: int = 0
    label: str | None = None
    properties: dict[str, Any] = field(default_factory=dict)
    anchors: list[tuple[int, int]] = field(default_factory=list)
    score: float | None = field(default=None, compare=False)
    spans: list[Any] = field(default_factory=list, compare=False, repr=False)
    extra: dict[str, Any] = field(default_factory=dict)
    _spelling: Spelling | None = field(default=None, compare=False, repr=False)

    def property_items(self) -> list[tuple[str, Any]]:
        """The (name, value) pairs, with any repeated name that `properties` cannot hold."""
        return named_values(self.properties, self._spelling)

    def set_property_items(self, items: list[tuple[str, Any]]) -> None:
        """Replace the properties by (name, value) pairs, among which a name may be repeated."""
        self.properties = dict(items)
        pairs = tuple(items) if len(self.properties) < len(items) else ()
        if pairs or self._spelling:
            self._spelling = replace(self._spelling or Spelling(), pairs=pairs)

    def __repr__(self) -> str:
        return _call(self, (self.id, self.label), ("properties", "anchors", "extra"))

    def __reduce__(self) -> tuple[type[Node], tuple[Any, ...]]:
        state = {f.name: getattr(self, f.name) for f in fields(self)}
        state["spans"] = []
        return type(self), tuple(state.values())


@dataclass(slots=True)
class Edge:
    """A directed relation between two nodes, which it names by id.

    Attributes:
        normal: The label of the reversed edge, if this one is an inverse (`ARG0` for `ARG0-of`).
        score: The parser's confidence. Not compared and not written.
        extra: Any other MRP fields, such as the edge's `id`.
    """

    source: int = 0
    target: int = 0
    label: str | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    normal: str | None = None
    score: float | None = field(default=None, compare=False)
    extra: dict[str, Any] = field(default_factory=dict)
    _spelling: Spelling | None = field(default=None, compare=False, repr=False)

    def attribute_items(self) -> list[tuple[str, Any]]:
        """The (name, value) pairs, with any repeated name that `attributes` cannot hold."""
        return named_values(self.attributes, self._spelling)

    def __repr__(self) -> str:
        ends = (self.source, self.target, self.label)
        return _call(self, ends, ("attributes", "normal", "extra"))


@dataclass(slots=True)
class Graph:
    """The meaning of a text. Construction checks nothing; `validate` does.

    Attributes:
        input: The text that anchors index.
        flavor: 0 if nodes are tokens, 1 if they are anchored freely, 2 if they are unanchored.
        tops: The ids of the top nodes.
        extra: Any other MRP fields: `version`, `time`, `language`, `source` and so on.
    """

    id: str = ""
    input: str | None = None
    framework: str | None = None
    flavor: int | None = None
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    tops: list[int] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    _spelling: Spelling | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def from_mrp(data: dict[str, Any]) -> Graph:
        """Build a graph from a parsed line of MRP, sharing no mutable object with it.

        Raises:
            GraphError: If a field has the wrong type, or an edge or top names no node.
                Repeated node ids and stray anchors occur in published parser output, so they
                are left for `validate` to report.
        """
        from ._mrp import graph_from_mrp

        return graph_from_mrp(data)

    def to_mrp(self, *, scores: bool = False) -> dict[str, Any]:
        """A fresh dict whose `json.dumps` is one line of MRP. Undoes `from_mrp` exactly.

        With `scores`, a parsed graph and each of its nodes and edges get the field `score`.
        """
        from ._mrp import graph_to_mrp

        data = graph_to_mrp(self)
        if scores and self.score is not None:
            data["score"] = self.score
            written = [*(data.get("nodes") or ()), *(data.get("edges") or ())]
            for item, record in zip(self._items(), written, strict=True):
                record["score"] = item.score
        return data

    @property
    def score(self) -> float | None:
        """The mean score of the nodes and edges: the share of them that should be right."""
        scores = [item.score for item in self._items() if item.score is not None]
        return round(sum(scores) / len(scores), 4) if scores else None

    def to_networkx(self) -> networkx.MultiDiGraph[int]:
        """A copy keyed by node id, with the fields of nodes and edges as their data."""
        from ._networkx import to_networkx

        return to_networkx(self)

    def to_penman(self) -> str:
        """PENMAN notation, with one block for each connected part: in an AMR, each sentence."""
        from ..formats.penman import encode

        return encode(self)

    def to_svg(self, *, gold: Graph | None = None) -> str:
        """A picture; with `gold`, of both graphs with their differences coloured."""
        from ..display import to_svg

        return to_svg(self, gold=gold)

    def to_dot(self, *, gold: Graph | None = None) -> str:
        """The same picture in Graphviz's language."""
        from ..display import to_dot

        return to_dot(self, gold=gold)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from ..display import for_notebook

        return for_notebook(self)

    def view(self) -> GraphView:
        """An index for navigation, of the graph as it is now. Make one, and ask it many times."""
        from ._view import GraphView

        return GraphView(self)

    def predicates(self) -> list[Predicate]:
        """Who did what to whom: each event or state with its arguments, in the text's order."""
        from ._predicates import find_predicates

        return find_predicates(self.view())

    def subgraph(self, nodes: Iterable[NodeView | Node | int]) -> Graph:
        """A copy of these nodes and the edges among them. Ids, `input` and spans are kept."""
        return self.view().subgraph(nodes)

    def triples(self) -> list[tuple[int, str, Any]]:
        """`(id, ":instance", label)`, `(id, ":property", value)` and `(id, ":role", id)`."""
        from ._comparison import triples

        return triples(self)

    def is_isomorphic(self, other: Graph, *, anchors: bool = True) -> bool:
        """Whether the graphs are the same but for the ids and order of their nodes and edges."""
        from ._comparison import is_isomorphic

        return is_isomorphic(self, other, anchors)

    def problems(self) -> list[str]:
        """One phrase for each way in which the graph is malformed."""
        from ._validation import find_problems

        return list(find_problems(self))

    def validate(self) -> None:
        """Raise a `GraphError` that names the graph's problems, if it has any."""
        if problems := self.problems():
            if (hidden := len(problems) - _PROBLEMS_SHOWN) > 0:
                problems[_PROBLEMS_SHOWN:] = [f"and {hidden} more"]
            raise GraphError(f"graph {self.id!r} is malformed: {'; '.join(problems)}")

    def _items(self) -> list[Node | Edge]:
        return [*self.nodes, *self.edges]

    def __repr__(self) -> str:
        text = self.input
        if text and len(text) > _CHARACTERS_SHOWN:
            text = text[:_CHARACTERS_SHOWN] + "..."
        size = f"{len(self.nodes):,} nodes, {len(self.edges):,} edges"
        return f"<Graph {self.id!r} ({self.framework}, {size}): {text!r}>"


def _call(record: Node | Edge, values: tuple[Any, ...], names: tuple[str, ...]) -> str:
    """The call that makes an equal record, less its empty fields."""
    named = (f"{name}={value!r}" for name in names if (value := getattr(record, name)))
    return f"{type(record).__name__}({', '.join([*map(repr, values), *named])})"
