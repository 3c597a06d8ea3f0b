"""Which system graph answers which gold graph."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ..errors import GraphError
from ..graph import Graph


class _Key(NamedTuple):
    language: str
    framework: str | None
    id: str

    def __str__(self) -> str:
        return f"id {self.id!r}, framework {self.framework!r}, language {self.language!r}"


def pair_graphs(
    gold: Iterable[Graph], system: Iterable[Graph]
) -> Iterator[tuple[Graph, Graph | None]]:
    """Each gold graph with the system graph of the same language, framework and id, or None.

    A graph without a language counts as English. Gold graphs that share all three, such as those
    without ids, take their system graphs in order. Other system graphs are ignored. `system` is
    read only as far as needed, so two corpora in the same order take constant memory.

    Raises:
        GraphError: If both sides have graphs but none pair up, where a score of 0 would mislead.
    """
    unread = iter(system)
    waiting: dict[_Key, deque[Graph]] = {}
    first_key = None
    paired = False
    for graph in gold:
        key = _key(graph)
        first_key = first_key or key
        while key not in waiting and (candidate := next(unread, None)) is not None:
            waiting.setdefault(_key(candidate), deque()).append(candidate)
        partner = None
        if key in waiting:
            paired = True
            partner = waiting[key].popleft()
            if not waiting[key]:
                del waiting[key]
        yield graph, partner
    deque(unread, maxlen=0)  # A broken line at the end of the system file is still an error.
    if waiting and not paired:
        raise GraphError(
            f"no system graph pairs with a gold graph: gold starts with ({first_key}), the system "
            f"with ({next(iter(waiting))}); give them the same ids, framework and language, or "
            "pair them in order"
        )


def pair_in_order(gold: Iterable[Graph], system: Iterable[Graph]) -> Iterator[tuple[Graph, Graph]]:
    """The first gold graph with the first system graph, and so on.

    Raises:
        GraphError: If one corpus ends before the other, since a gap would shift all later pairs.
    """
    for count, (ours, theirs) in enumerate(zip_longest(gold, system)):
        if ours is None or theirs is None:
            side = "gold" if ours is None else "system"
            raise GraphError(
                f"the {side} graphs end after {count}, but the others go on; to pair in order, "
                "both sides need the same number"
            )
        yield ours, theirs


def _key(graph: Graph) -> _Key:
    return _Key(str(graph.extra.get("language") or "eng"), graph.framework, str(graph.id))
