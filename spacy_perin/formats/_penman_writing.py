"""Graphs to PENMAN text. This lays out a tree; the `penman` library prints it."""

import re
from collections import Counter, deque
from collections.abc import Container, Iterator
from typing import Any

import penman

from ..errors import GraphError
from ..graph import MAX_NESTING, Edge, Graph, Node, normal_direction
from ._entries import room_to_nest
from ._escapes import escape, header_of, json_line
from ._losses import STAMP_FIELDS, lose, lose_all
from ._penman_reading import NOT_INVERSES, Tree

_SYMBOL = re.compile(r'[^\s"()/:~#\\]+')
_BARE_VALUE = re.compile(r"[+-]|-?[0-9]+(?:\.[0-9]+)?|imperative|expressive|interrogative")
_KEY = re.compile(r"[\w-]+")
_RESERVED_KEYS = ("snt", "mrp", "part", "top")
_DEFAULTS = {"framework": "amr", "flavor": 2, "input": None}
_INDENT = 6


def encode(graph: Graph, variables: dict[int, str]) -> str:
    """One block for each connected part, headed by a top if it has one."""
    lose_all(graph, "edge attributes", "edge fields")
    layout = _Layout(graph, variables)
    blocks: list[str] = []
    tops = set(graph.tops)
    with room_to_nest():
        for root in dict.fromkeys([*graph.tops, *layout.nodes]):
            if root in layout.placed:
                lose("further tops of a connected graph", root in tops)
                continue
            mark = "" if root in tops else " ::top no"
            comments = [f"# ::part {len(blocks) + 1}{mark}"] if blocks else [*_comments(graph)]
            if mark and not blocks:
                comments.append(f"#{mark}")
            blocks.append("\n".join([*comments, penman.format(layout.tree(root), _INDENT)]))
    return "\n\n".join(blocks) or "\n".join([*_comments(graph), "()"])


def initials(graph: Graph) -> dict[int, str]:
    """The customary variables: each concept's first letter, numbered from its second use."""
    uses: Counter[str] = Counter()
    variables = {}
    for node in graph.nodes:
        letter = next((c for c in (node.label or "").lower() if "a" <= c <= "z"), "x")
        uses[letter] += 1
        variables[node.id] = letter + (str(uses[letter]) if uses[letter] > 1 else "")
    return variables


def _comments(graph: Graph) -> Iterator[str]:
    """Fields are plain `::key value` comments; those that would not read back go in `::mrp`."""
    awkward = {}
    for key, value in sorted(header_of(graph).items(), key=lambda it: it[0] not in ("id", "input")):
        if key in STAMP_FIELDS or (key in _DEFAULTS and value == _DEFAULTS[key]):
            continue
        line = None
        if isinstance(value, str) and _KEY.fullmatch(key):
            line = " ".join("".join(c if c.isprintable() else " " for c in value).split())
            line = line.replace("::", ": :").replace("::", ": :")
        if line is None or key in (*_RESERVED_KEYS, "framework"):
            awkward[key] = value
            continue
        yield f"# ::{'snt' if key == 'input' else key} {line}".rstrip()
        if line != value:
            awkward[key] = value
    if awkward:
        yield "# ::mrp " + json_line(awkward).replace("::", r":\u003a")


class _Layout:
    """Trees that follow edges forwards wherever they can."""

    def __init__(self, graph: Graph, variables: dict[int, str]) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self.placed: set[int] = set()
        self._id = graph.id
        self._amr = graph.framework == "amr"
        self._variables = variables
        self._taken = set(variables.values())
        self._outgoing: dict[int, list[Edge]] = {id: [] for id in self.nodes}
        self._incoming: dict[int, list[Edge]] = {id: [] for id in self.nodes}
        for edge in graph.edges:
            self._outgoing[edge.source].append(edge)
            self._incoming[edge.target].append(edge)
        self._inverted: set[int] = set()
        self._pending: deque[tuple[int, int, Tree]] = deque()

    def tree(self, root: int) -> Any:
        tree = self._forwards(root, 1)
        while self._pending:
            node, depth, (_, branches) = self._pending.popleft()
            for edge in self._incoming[node]:
                if edge.source not in self.placed:
                    self._inverted.add(id(edge))
                    source = self._forwards(edge.source, depth + 1)
                    branches.append((self._role(edge, True), source))
        return tree

    def _forwards(self, node: int, depth: int) -> Tree:
        if depth > MAX_NESTING:
            limit = f"{MAX_NESTING:,} levels at most"
            raise GraphError(f"graph {self._id!r} is nested too deeply for PENMAN ({limit})")
        self.placed.add(node)
        branches = list(_constants(self.nodes[node], self._taken, amr=self._amr))
        tree = self._variables[node], branches
        self._pending.append((node, depth, tree))
        for edge in self._outgoing[node]:
            if id(edge) not in self._inverted:
                target: str | Tree = self._variables[edge.target]
                if edge.target not in self.placed:
                    target = self._forwards(edge.target, depth + 1)
                branches.append((self._role(edge, False), target))
        return tree

    def _role(self, edge: Edge, backwards: bool) -> str:
        label = edge.label or ""
        if not self._amr:
            lose("normal labels", edge.normal is not None)
            return re.sub("-of$", "%2Dof", _role(label)) + "-of" * backwards
        source, _, normal = normal_direction(edge)
        inverse = source != edge.source or normal != edge.label
        if inverse and backwards:
            return _role(normal or "")
        if inverse:
            return _role(label if (label, normal) == ("mod", "domain") else f"{normal}-of")
        if backwards:
            return _role(f"{label}-of")
        return _role(label) if label in NOT_INVERSES else re.sub("-of$", "%2Dof", _role(label))


def _constants(node: Node, variables: Container[str], *, amr: bool) -> Iterator[tuple[str, Any]]:
    if (label := node.label) is not None:
        bare = _SYMBOL.fullmatch(label) and label.isprintable()
        # In CAMR, a concept that spells a variable would refer to that variable's node.
        clash = label in variables and label[1:2].isdigit()
        yield "/", label if bare and not clash else json_line(label)
    wiki = [("wiki", node.extra["wiki"])] if amr and "wiki" in node.extra else []
    lose("node fields", len(node.extra) - len(wiki))
    for name, value in wiki + node.property_items():
        lose("types of values", not isinstance(value, str))
        text = str(value)
        yield _role(name), text if _BARE_VALUE.fullmatch(text) else json_line(text)


def _role(name: str) -> str:
    return ":" + escape(name, '"()/:~')
