"""From nodes to whole phrases, by way of a spanning forest that resembles a dependency parse."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._text import Range

if TYPE_CHECKING:
    from ._view import GraphView, NodeView


@dataclass(frozen=True, slots=True, repr=False)
class Phrase:
    """A node with a stretch of text.

    Attributes:
        range: Its characters in the graph's `input`; None if the graph does not tell.
    """

    node: NodeView
    range: Range | None

    @property
    def text(self) -> str:
        """The words; or, where they are not known, the node's lemma."""
        return (self.range and self.node.view.text.slice(*self.range)) or self.node.lemma

    @property
    def span(self) -> Any:
        """The spaCy span, or None if the graph came from no Doc or the words are not known."""
        return self.range and self.node.view.text.span(*self.range)

    @property
    def head(self) -> Any:
        """The node's head token, or None."""
        return self.node.head

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {str(self)!r}>"


class Forest:
    """Gives each node to one owner: the first that has it as an argument, or what it modifies."""

    def __init__(self, view: GraphView) -> None:
        self._view = view
        self._owner: dict[NodeView, NodeView | None] = {}
        self._owned: dict[NodeView, list[NodeView]] = {node: [] for node in view}
        sources = (node for node in view if not any(map(view.reading.binds, node.incoming)))
        for root in (*view.tops, *sources, *view):
            if root not in self._owner:
                self._grow(root)
        self._words = {node: self._own_words(node) for node in view}
        self._extent = dict(self._words)
        self._size = dict.fromkeys(view, 1)
        for node, owner in reversed(self._owner.items()):
            if owner is not None:
                self._extent[owner] = _hull((self._extent[owner], self._extent[node]))
                self._size[owner] += self._size[node]
        roots = [node for node, owner in self._owner.items() if owner is None]
        order = [node for root in roots for node in self.subtree(root)]
        self._rank = {node: rank for rank, node in enumerate(order)}

    def subtree(self, root: NodeView) -> list[NodeView]:
        """A node and all that it owns, depth first."""
        found, pending = [], [root]
        while pending:
            found.append(pending.pop())
            pending += self._owned[found[-1]]
        return found

    def head_node(self, node: NodeView) -> NodeView:
        """The node itself if it has words of its own, and otherwise its main part."""
        seen = set()
        while node not in seen and not self._words[node]:
            seen.add(node)
            node = next(iter(self._view.reading.main_parts(node)), node)
        return node

    def words(self, node: NodeView) -> Phrase:
        """The node's own words; for a unit that has none, those of its parts."""
        return Phrase(node, self._words[node] or _hull(node.ranges) or self._extent[node])

    def phrase(self, node: NodeView, governor: NodeView | None = None) -> Phrase:
        """The whole phrase; as an argument of `governor`, that which lies on one side of it."""
        extent = self._extent[node] if governor is None else self._beside(node, governor)
        extent = extent or _hull(node.ranges)
        return Phrase(node, extent and self._view.text.balanced(*extent))

    def _beside(self, node: NodeView, governor: NodeView) -> Range | None:
        """Leave out the branch with the governor, a relative clause say, and what lies beyond."""
        pivot = self._words[self.head_node(node)] or self._extent[node]
        barrier = self._words[self.head_node(governor)]

        def fits(words: Range) -> bool:
            if not (pivot and barrier):
                return True
            return words[1] <= barrier[0] if pivot < barrier else words[0] >= barrier[1]

        pieces = [self._words[node]]
        pending = [it for it in self._owned[node] if not self.holds(it, governor)]
        while pending:
            part = pending.pop()
            if (extent := self._extent[part]) is None or fits(extent):
                pieces.append(extent)
            elif fits((extent[0], extent[0] + 1)) or fits((extent[1] - 1, extent[1])):
                pending += self._owned[part]
                if (words := self._words[part]) and fits(words):
                    pieces.append(words)
        return _hull(pieces)

    def holds(self, root: NodeView, node: NodeView) -> bool:
        """Whether `node` is in the subtree of `root`."""
        return 0 <= self._rank[node] - self._rank[root] < self._size[root]

    def _grow(self, root: NodeView) -> None:
        """Arguments are claimed before modifiers, so that a clause goes to the verb above it."""
        reading = self._view.reading
        arguments: deque[tuple[NodeView, NodeView | None]] = deque([(root, None)])
        modifiers: deque[tuple[NodeView, NodeView | None]] = deque()
        while arguments or modifiers:
            node, owner = (arguments or modifiers).popleft()
            if node in self._owner:
                continue
            self._owner[node] = owner
            if owner is not None:
                self._owned[owner].append(node)
            arguments += [(it.target, node) for it in node.outgoing if reading.binds(it)]
            if reading.modifiers_point_to_heads:
                modifiers += [(it.source, node) for it in node.incoming if reading.binds(it)]

    def _own_words(self, node: NodeView) -> Range | None:
        """None for a node such as EDS's `compound`, whose anchor only repeats its parts'."""
        for part in self._view.reading.main_parts(node):
            if any(i <= k and m <= j for i, j in node.ranges for k, m in part.ranges):
                return None
        text = self._view.text
        words = [it for it in node.ranges if any(map(str.isalnum, text.slice(*it)))]
        return _hull(words or node.ranges)


def _hull(ranges: Iterable[Range | None]) -> Range | None:
    known = [it for it in ranges if it]
    return (min(it[0] for it in known), max(it[1] for it in known)) if known else None
