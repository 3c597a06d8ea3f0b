"""Types of the AM algebra (Groschwitz et al. 2018): open sources, and what each one requests."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

from .errors import AlgebraError

Request = tuple[str, str, str]

_RENAME = "_UNIFY_"
_MAX_DEPTH = 16


@dataclass(frozen=True)
class Type:
    """A transitively closed DAG over source names. Build one with `of` or `parse`.

    An edge `(a, x, b)` says that whatever fills `a` has an open source `x`, which becomes `b`.

    >>> control = Type.parse("(s, o2(s_UNIFY_o))")
    >>> print(control.request("o2"), control.without("o2"))
    (s()) (o(), s())
    """

    sources: frozenset[str] = frozenset()
    edges: frozenset[Request] = frozenset()

    @staticmethod
    def of(sources: Iterable[str] = (), edges: Iterable[Request] = ()) -> Type:
        """The closure of some edges, whose ends need not be listed among the sources."""
        below: dict[str, dict[str, str]] = {source: {} for source in sources}
        for upper, label, lower in edges:
            below.setdefault(lower, {})
            if below.setdefault(upper, {}).setdefault(lower, label) != label:
                raise AlgebraError(f"source {upper} requests {lower} under two names")
        try:
            order = list(TopologicalSorter(below).static_order())
        except CycleError as error:
            raise AlgebraError(f"source {error.args[1][0]} requests itself") from None
        for upper in order:
            direct = below[upper]
            below[upper] = {far: far for lower in direct for far in below[lower]} | direct
            if len(set(below[upper].values())) < len(below[upper]):
                raise AlgebraError(f"source {upper} requests one name twice")
        closed = ((a, label, b) for a in below for b, label in below[a].items())
        return Type(frozenset(below), frozenset(closed))

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> Type:
        """Read the notation of `.amconll` files, where `s` is short for `s()`."""
        problem = AlgebraError(f"{text!r} is not a type such as (o(s), o2)")
        symbols = re.findall(r"[(),]|[^\s(),]+", text)
        if symbols[:1] != ["("]:
            raise problem
        sources, edges = [], []
        enclosing, previous = [""], "("
        for symbol in symbols[1:]:
            if not enclosing or len(enclosing) > _MAX_DEPTH:
                raise problem
            if symbol == "(" and previous not in ("(", ")", ","):
                enclosing.append(previous.rpartition(_RENAME)[2])
            elif symbol == ")" and previous != ",":
                enclosing.pop()
            elif symbol not in ("(", ")", ",") and previous in ("(", ","):
                label, renamed, source = symbol.rpartition(_RENAME)
                if renamed and not (label and source and enclosing[-1]):
                    raise problem
                sources.append(source)
                if enclosing[-1]:
                    edges.append((enclosing[-1], label or source, source))
            elif symbol != "," or previous in ("(", ","):
                raise problem
            previous = symbol
        if enclosing:
            raise problem
        return Type.of(sources, edges)

    @cached_property
    def origins(self) -> frozenset[str]:
        """The sources that no other requests, and that can therefore be filled now."""
        return self.sources - {lower for _, _, lower in self.edges}

    def renaming(self, source: str) -> dict[str, str]:
        """For each open source of the argument at `source`, its name in this type."""
        return {label: lower for upper, label, lower in self.edges if upper == source}

    def request(self, source: str) -> Type:
        """The type that an argument must have to fill `source`."""
        name = {lower: label for label, lower in self.renaming(source).items()}
        edges = ((name[a], label, name[b]) for a, label, b in self.edges if a in name)
        return Type(frozenset(name.values()), frozenset(edges))

    def without(self, *sources: str) -> Type:
        """This type less some sources and their edges."""
        kept = self.sources.difference(sources)
        return Type(kept, frozenset(e for e in self.edges if e[0] in kept and e[2] in kept))

    def waiting_for(self, filled: Iterable[str]) -> tuple[str, str] | None:
        """A source among `filled` and an unfilled one that has to come first, if there is one."""
        done = set(filled)
        return min(((b, a) for a, _, b in self.edges if b in done and a not in done), default=None)

    def can_modify(self, head: Type, source: str) -> bool:
        """Whether a subtree of this type can attach to `head` by MOD at `source`."""
        return source in self.origins and not self.renaming(source) and self.without(source) <= head

    def __le__(self, other: Type) -> bool:
        return self.sources <= other.sources and self.edges <= other.edges

    def __str__(self) -> str:
        return f"({', '.join(self._written(source, source) for source in sorted(self.origins))})"

    def __repr__(self) -> str:
        return f"Type.parse({str(self)!r})"

    def _written(self, label: str, source: str) -> str:
        renaming = self.renaming(source)
        implied = {b for a, _, b in self.edges if a in renaming.values()}
        inner = ", ".join(
            self._written(x, b) for x, b in sorted(renaming.items()) if x != b or b not in implied
        )
        return f"{source if label == source else label + _RENAME + source}({inner})"
