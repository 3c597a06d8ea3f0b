"""What goes into a match and what comes out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Fact = tuple[int, int, Any]
"""(source, target, hashable key). A fact about a single node names it twice."""


class Facts:
    """A set of facts about the nodes 0 to `n_nodes` - 1.

    They keep the order in which they came, so that no result depends on the hash seed.
    """

    __slots__ = ("counts", "items", "n_nodes")

    def __init__(self, n_nodes: int, facts: Iterable[Fact]) -> None:
        self.n_nodes = n_nodes
        self.items: list[Fact] = list(dict.fromkeys(facts))
        self.counts = Counter([(i == j, key) for i, j, key in self.items])


@dataclass(frozen=True, slots=True)
class Restriction:
    """Limits on a mapping from n gold nodes to m system nodes.

    Attributes:
        allowed: (n, m). False where a gold node must not map to a system node.
        gold_links: (n, n). If both ends of a link are mapped, their images must be linked too.
        system_links: (m, m).
    """

    allowed: NDArray[np.bool_]
    gold_links: NDArray[np.bool_]
    system_links: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Match:
    """The best mapping found.

    Attributes:
        mapping: The system node of each gold node that has one.
        shared: The gold facts that the mapping turns into system facts.
        proved: Whether it is certain that no mapping shares more.
    """

    mapping: dict[int, int]
    shared: list[Fact]
    proved: bool
