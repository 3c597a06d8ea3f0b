"""Graph constants (supertags) of bi-lexical graphs, and their PENMAN notation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .errors import AlgebraError
from .types import Type

LEX = "--LEX--"

Link = tuple[str, str, str]

# The `penman` library has no notation for sources, and refuses DM's labels with a slash.
_NODE = r"""(?P<name>[^\s():/<>]+) \s* (?:<(?P<marks>[^<>()]*)>)? \s*"""
_STEP = re.compile(
    rf"""\s* (?: \) | (?::(?P<role>[^\s()]+) \s*)? (?P<opens>\()? \s* {_NODE}
    (?(opens) (?:/ \s* (?P<label>[^\s()]+))? ))""",
    re.VERBOSE,
)
_WRITABLE_LABEL = re.compile(r"[^\s()]+(?<!-of)")


@dataclass(frozen=True)
class Constant:
    """The typed graph fragment of one token.

    A node is either the token's own, called `LEX`, or an open slot, called by its source. So
    constants that differ only in how they are written are equal. In AM+ (Donatelli et al. 2020)
    the root may be a source, and `LEX` may be absent.

    Attributes:
        edges: Triples of origin, label and destination.

    >>> print(Constant.parse("(i_9<root> / --LEX-- :BV (i_12<det>))", "(det)"))
    (x<root> / --LEX-- :BV (x1<det>))
    """

    type: Type
    edges: frozenset[Link] = frozenset()
    root: str = LEX

    def __post_init__(self) -> None:
        if strays := self.nodes - {LEX} - self.type.sources:
            raise AlgebraError(f"source {min(strays)} is not in the type {self.type}")
        if unmarked := self.type.origins - self.nodes:
            raise AlgebraError(f"source {min(unmarked)} of the type {self.type} marks no node")

    @staticmethod
    def of(type: Type | str, edges: Iterable[Link] = (), root: str = LEX) -> Constant:
        """A constant from a type or its notation, and any collection of edges."""
        return Constant(Type.parse(type) if isinstance(type, str) else type, frozenset(edges), root)

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(graph: str, type: str) -> Constant:
        """Read a constant and its type from their columns of an `.amconll` file."""
        marks, labels, edges = _read_penman(graph)
        roots = [variable for variable in marks if "root" in marks[variable]]
        if len(roots) != 1:
            raise AlgebraError(f"the constant {graph!r} needs exactly one <root>")
        roles = {v: sorted(marks[v] - {"root"}) + labels.get(v, []) for v in marks}
        name = {v: role[0] for v, role in roles.items() if len(role) == 1}
        if len(set(name.values())) < len(marks) or any(x != [LEX] for x in labels.values()):
            raise AlgebraError(
                f"the constant {graph!r} is not bi-lexical: each node must be either {LEX} or "
                "one source, and none may occur twice"
            )
        return Constant.of(type, ((name[a], x, name[b]) for a, x, b in edges), name[roots[0]])

    @cached_property
    def nodes(self) -> frozenset[str]:
        return frozenset({self.root}.union(*((a, b) for a, _, b in self.edges)))

    def renamed(self, old: str, new: str) -> Constant:
        """The same constant with another name for one source. Its requests stay the same."""

        def name(node: str) -> str:
            return new if node == old else node

        requests = ((name(a), label, name(b)) for a, label, b in self.type.edges)
        edges = ((name(a), label, name(b)) for a, label, b in self.edges)
        return Constant.of(Type.of(map(name, self.type.sources), requests), edges, name(self.root))

    def __str__(self) -> str:
        """The graph in PENMAN notation, without the type."""
        for _, label, _ in self.edges:
            if not _WRITABLE_LABEL.fullmatch(label):
                raise AlgebraError(f"PENMAN notation cannot hold the edge label {label!r}")
        variables: dict[str, str] = {}
        unwritten = sorted(self.edges, key=lambda edge: edge[1:] + edge[:1])

        def written(node: str) -> str:
            if node in variables:
                return variables[node]
            text = variables[node] = f"x{len(variables) or ''}"
            if marks := ["root"] * (node == self.root) + [node] * (node != LEX):
                text += f"<{', '.join(marks)}>"
            if node == LEX:
                text += f" / {LEX}"
            while edge := next((e for e in unwritten if node in (e[0], e[2])), None):
                unwritten.remove(edge)
                a, label, b = edge
                text += f" :{label} {written(b)}" if a == node else f" :{label}-of {written(a)}"
            return f"({text})"

        text = written(self.root)
        if unwritten:
            raise AlgebraError(
                f"the edge {unwritten[0][1]} is not connected to the constant's root"
            )
        return text


def _read_penman(text: str) -> tuple[dict[str, set[str]], dict[str, list[str]], list[Link]]:
    """The marks in angle brackets and the labels of each variable, and the edges."""
    problem = AlgebraError(f"{text!r} is not a constant such as (x<root> / {LEX} :ARG1 (y<s>))")
    marks: dict[str, set[str]] = {}
    labels: dict[str, list[str]] = {}
    edges = []
    enclosing: list[str] = []
    end = 0
    while enclosing or not marks:
        if not (step := _STEP.match(text, end)):
            raise problem
        end = step.end()
        name, role = step["name"], step["role"]
        if enclosing and not name:
            enclosing.pop()
            continue
        if not (role if enclosing else step["opens"] and not role):
            raise problem
        marks.setdefault(name, set()).update(re.findall(r"[^\s,]+", step["marks"] or ""))
        if step["label"]:
            labels.setdefault(name, []).append(step["label"])
        if role:
            a, b = (name, enclosing[-1]) if role.endswith("-of") else (enclosing[-1], name)
            edges.append((a, role.removesuffix("-of"), b))
        if step["opens"]:
            enclosing.append(name)
    if text[end:].strip():
        raise problem
    return marks, labels, edges
