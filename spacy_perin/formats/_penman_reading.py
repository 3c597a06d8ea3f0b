"""PENMAN text to graphs. The `penman` library parses each tree; this finds and interprets them."""

import json
import logging
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from typing import Any, NamedTuple

import penman

from ..errors import FormatError
from ..graph import MAX_NESTING, MAX_NODES, Edge, Graph, Node, normal_label
from ._entries import (
    TOO_DEEP,
    TOO_LARGE,
    Block,
    Entry,
    attempt,
    check_size,
    new_graph,
    room_to_nest,
)
from ._escapes import apply_header, unescape
from ._input import Source, read_lines, source_name
from ._losses import lose
from ._text import Span, words

Tree = tuple[Any, list[tuple[str, Any]]]

STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
NOT_INVERSES = ("prep-on-behalf-of", "prep-out-of")
_STRUCTURE = re.compile(rf"{STRING}|(?<![^\s()])#.*|[()]")
_ALIGNED = re.compile(r"~(?:[a-z]\.?)?[0-9,]+$")
_METADATA = re.compile(r"(?<![^\s#])::(\S+)")
_RESERVED = ("id", "input", "framework", "flavor", "tops", "nodes", "edges")
_MORE = re.compile(r"#.*(?<!\S)::part [0-9]+( ::top no)?\s*")

# The library warns of a missing concept or value, which is raised here as an error instead.
logging.getLogger("penman").addHandler(logging.NullHandler())


class Dialect(NamedTuple):
    """How a notation differs from plain PENMAN.

    Attributes:
        clean: Turns one of its lines into plain PENMAN.
        anchors: The anchors that a variable stands for, given the words of the text.
        repeats: Whether a node may be defined again, and a concept may name another variable.
    """

    clean: Callable[[str], str] = str
    anchors: Callable[[str, list[Span]], list[Span]] = lambda variable, spans: []
    repeats: bool = False


def scan(source: Source, dialect: Dialect) -> Iterator[Entry]:
    """A graph without `::id` is numbered, from 0. A block with `::part` adds to the one before."""
    numbers = count()
    parts: list[Block] = []
    for block in _blocks(source):
        if parts and not _MORE.fullmatch(block.lines[0]):
            yield attempt(parts[0].path, parts[0].numbers[0], _decode, parts, dialect, numbers)
            parts = []
        parts.append(block)
        if len(parts) > MAX_NODES:
            raise FormatError(TOO_LARGE, block.path, parts[0].numbers[0])
    if parts:
        yield attempt(parts[0].path, parts[0].numbers[0], _decode, parts, dialect, numbers)


def _blocks(source: Source) -> Iterator[Block]:
    """A block is some `::` comments and a tree. It ends with its brackets, not at a blank line."""
    block, depth = Block(source_name(source)), 0
    for number, line in read_lines(source):
        line = line.lstrip()
        if line.startswith("#"):
            if not _METADATA.search(line):
                continue
            if depth:  # The tree before is unclosed, which should not spoil this one.
                yield block
                block, depth = Block(block.path), 0
            block.add(number, line)
        elif line:
            block.add(number, line)
            marks = _STRUCTURE.findall(line)
            if marks and marks[-1].startswith("#"):
                block.lines[-1] = line.removesuffix(marks[-1])
            depth += marks.count("(") - marks.count(")")
            if depth <= 0:
                yield block
                block, depth = Block(block.path), 0
    if depth:
        yield block


def _decode(parts: list[Block], dialect: Dialect, numbers: Iterator[int]) -> Graph:
    metadata = dict(pair for line in parts[0].lines for pair in _metadata(line))
    id = metadata.pop("id") if "id" in metadata else str(next(numbers))
    graph = new_graph(id, metadata.pop("snt", None), "amr", 2)
    header = metadata.pop("mrp", "{}")
    has_top = metadata.pop("top", None) != "no"
    graph.extra.update((key, value) for key, value in metadata.items() if key not in _RESERVED)
    apply_header(graph, header)
    spans = words(graph.input or "")
    for part in parts:
        if part is not parts[0]:
            has_top = "::top no" not in part.lines[0]
        first = len(graph.nodes)
        for variable, node in _add_tree(graph, _parse(part, dialect, first), dialect).items():
            node.anchors = dialect.anchors(variable, spans)
        if has_top and len(graph.nodes) > first:
            graph.tops.append(first)
    return graph


def _metadata(line: str) -> Iterator[tuple[str, str]]:
    """A sentence takes the rest of its line, whatever that holds."""
    marks = list(_METADATA.finditer(line)) if line.startswith("#") else []
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if following is None or mark[1] in ("snt", "mrp"):
            yield mark[1], line[mark.end() :].strip()
            return
        yield mark[1], line[mark.end() : following.start()].strip()


def _parse(block: Block, dialect: Dialect, n_before: int) -> Tree:
    lines = ["" if line.startswith("#") else dialect.clean(line) for line in block.lines]
    brackets = [it for line in lines for it in _STRUCTURE.findall(line) if it in ("(", ")")]
    check_size(n_before + brackets.count("("))
    if max(accumulate(1 if it == "(" else -1 for it in brackets), default=0) > MAX_NESTING:
        raise FormatError(TOO_DEEP)
    try:
        # The parser stops silently at stray text, and so would not reach this last, empty tree.
        with room_to_nest():
            trees = list(penman.iterparse([*lines, "()"]))
    except penman.DecodeError as error:
        unclosed = not error.lineno or error.lineno > len(lines)
        cause = "a bracket is not closed" if unclosed else str(error.message).lower()
        message = f"invalid PENMAN ({cause}); correct or remove this graph"
        raise FormatError(message, line=block.line_number(error.lineno)) from None
    if len(trees) != 2:
        message = "expected one graph in brackets, and nothing beside it; start a comment with #"
        raise FormatError(message, line=block.numbers[-1])
    tree: Tree = trees[0].node
    return tree


def _add_tree(graph: Graph, tree: Tree, dialect: Dialect) -> dict[str, Node]:
    """Add a tree's nodes in the order of their definitions, and give them by variable."""
    if tree[0] is None:
        return {}
    definitions = list(_subtrees(tree))
    concepts: dict[str, str | None] = {}
    for variable, branches in definitions:
        concept = _plain(branches[0][1]) if branches and branches[0][0] == "/" else None
        if variable is None:
            raise FormatError("a node has no variable; write it as (v / concept)")
        if variable in concepts and not (dialect.repeats and concept == concepts[variable]):
            raise FormatError(f"the variable {variable} is defined twice; rename one")
        concepts[variable] = concept
    aliases = {v: c for v, c in concepts.items() if dialect.repeats and c != v and c in concepts}
    lose("coreferent words", len(aliases))
    own = {}
    for variable, concept in concepts.items():
        if variable not in aliases:
            own[variable] = Node(len(graph.nodes), concept and _constant(concept))
            graph.nodes.append(own[variable])
    nodes = own | {variable: own[_resolve(variable, aliases)] for variable in aliases}
    pairs: dict[int, list[tuple[str, Any]]] = {}
    for variable, branches in definitions:
        node = nodes[variable]
        for role, target in branches:
            if target is None:
                raise FormatError(f"the {role} of {variable} has no value after it; add one")
            if role == "/":
                continue
            role = _plain(role)[1:]
            name = target[0] if isinstance(target, tuple) else _plain(target)
            if name in nodes:
                graph.edges.append(_edge(node.id, nodes[name].id, role, graph.framework))
            elif role == "wiki" and graph.framework == "amr":
                node.extra["wiki"] = _constant(name)
            else:
                pairs.setdefault(node.id, []).append((unescape(role), _constant(name)))
    for id, items in pairs.items():
        graph.nodes[id].set_property_items(items)
    return own


def _subtrees(tree: Tree) -> Iterator[Tree]:
    stack = [tree]
    while stack:
        yield (tree := stack.pop())
        stack.extend(target for _, target in reversed(tree[1]) if isinstance(target, tuple))


def _resolve(variable: str, aliases: dict[str, Any]) -> str:
    for _ in range(MAX_NESTING):
        if variable not in aliases:
            return variable
        variable = aliases[variable]
    raise FormatError(f"the variable {variable} only refers to itself; give it a concept")


def _edge(source: int, target: int, role: str, framework: str | None) -> Edge:
    """An AMR keeps its edges as they are written. Elsewhere `-of` is only a means of layout."""
    if framework != "amr":
        if role.endswith("-of"):
            source, target, role = target, source, role.removesuffix("-of")
        return Edge(source, target, unescape(role) or None)
    label = unescape(role)
    normal = normal_label(label)
    if role.endswith("-of") and role not in NOT_INVERSES:
        normal = label.removesuffix("-of")
    return Edge(source, target, label or None, normal=normal)


def _plain(token: Any) -> Any:
    """Without an alignment such as `~e.3`."""
    if token is None or "~" not in token:
        return token
    token, n_alignments = _ALIGNED.subn("", token)
    lose("alignments", n_alignments)
    return token


def _constant(token: str) -> str:
    if not token.startswith('"'):
        return token
    try:
        return str(json.loads(token, strict=False))
    except ValueError:  # A backslash that escapes nothing is meant literally.
        return token[1:-1]
