"""Type checking of AM dependency trees, and their evaluation to graphs."""

from ..formats._text import Span, join_tokens
from ..graph import Edge, Graph, Node
from .constants import LEX, Constant
from .coordination import lower_coordination
from .errors import AlgebraError, IllTypedError
from .trees import BLANK, IGNORE, ROOT, TOP, Token, Tree
from .types import Type

# A node of the constant at some position.
_Slot = tuple[int, str]


def term_types(tree: Tree) -> dict[int, Type]:
    """The type that each token in use has left after its children, children before heads.

    Raises:
        IllTypedError: If the tokens form no tree, an operation is not allowed, or a source
            stays open.
    """
    types: dict[int, Type] = {}
    for position in reversed(_top_down(tree)):
        lexical = constant_at(tree, position).type
        filled: dict[str, int] = {}
        for child in tree.children(position):
            token = tree[child]
            if token.kind == "MOD":
                cause = _why_not_modifier(types[child], lexical, token.source)
            elif filled.setdefault(token.source, child) != child:
                cause = f"token {filled[token.source]} already fills {token.source}"
            else:
                cause = _why_not_argument(types[child], lexical, token.source)
            if cause:
                raise _error(tree, child, f"{token.operation} to token {position} fails: {cause}")
        if waiting := lexical.waiting_for(filled):
            source, first = waiting
            cause = f"APP_{source} to token {position} fails: {first} must be filled first"
            raise _error(tree, filled[source], cause)
        types[position] = lexical.without(*filled)
    if left := types[len(tree.tokens)].sources:
        raise _error(tree, len(tree.tokens), f"nothing fills {', '.join(sorted(left))}")
    return types


def evaluate(tree: Tree) -> Graph:
    """The graph that the algebra gives. A node's id is its token's position less 1.

    For PSD this is the graph after `lift_coordination`; `to_graph` undoes that step too.

    Raises:
        IllTypedError: Naming the token and the cause.
    """
    used = sorted(term_types(tree))
    root = len(tree.tokens)
    merged = _merges(tree, used)

    def token_of(slot: _Slot) -> int:
        path = []
        while slot in merged:
            path.append(slot)
            slot = merged[slot]
        merged.update(dict.fromkeys(path, slot))
        return slot[0]

    text, anchors = text_and_anchors(tree)
    graph = Graph(tree.id, text, tree.framework, flavor=0)
    edges = set()
    for position in used:
        constant = constant_at(tree, position)
        if LEX in constant.nodes and position != root:
            graph.nodes.append(_node(position - 1, tree[position], anchors[position - 1]))
        for a, label, b in constant.edges:
            edges.add((token_of((position, a)), token_of((position, b)), label))
    for source, target, label in sorted(edges):
        if root not in (source, target):
            graph.edges.append(Edge(source - 1, target - 1, label))
        elif label == TOP and target != root:
            graph.tops.append(target - 1)
    return graph


def to_graph(tree: Tree) -> Graph:
    """The graph as its graphbank writes it: `evaluate`, and for PSD `lower_coordination`."""
    graph = evaluate(tree)
    return lower_coordination(graph) if tree.framework == "psd" else graph


def constant_at(tree: Tree, position: int) -> Constant:
    """The constant of a token that must have one."""
    if (constant := tree[position].constant) is None:
        raise _error(tree, position, f"it has the edge {tree[position].operation} but no constant")
    return constant


def _top_down(tree: Tree) -> list[int]:
    """The positions in use, each after its head."""
    if not (root := len(tree.tokens)):
        raise AlgebraError("a tree needs at least the artificial root")
    for position, token in enumerate(tree.tokens, 1):
        if (token.operation == ROOT) != (position == root):
            raise _error(tree, position, f"the last token, and no other, must have the edge {ROOT}")
        if token.operation in (ROOT, IGNORE):
            if token.head:
                raise _error(tree, position, f"{token.operation} needs head 0, not {token.head}")
        elif token.kind not in ("APP", "MOD") or not token.source:
            raise _error(tree, position, f"{token.operation!r} is not APP_x, MOD_x, ROOT or IGNORE")
        elif token.head not in tree.positions:
            raise _error(tree, position, f"its head, {token.head}, is not a token")
        elif tree[token.head].operation == IGNORE:
            raise _error(tree, position, f"its head, token {token.head}, is ignored")
    order = [root]
    for position in order:
        order.extend(tree.children(position))
    if stranded := {i for i in tree.positions if tree[i].head}.difference(order):
        raise _error(tree, min(stranded), "its heads lead into a cycle")
    return order


def _why_not_modifier(modifier: Type, head: Type, source: str) -> str | None:
    if modifier.can_modify(head, source):
        return None
    if source not in modifier.origins:
        return f"{source} is not an origin of its type {modifier}"
    if modifier.renaming(source):
        return f"{source} has a request in its type {modifier}"
    return f"it leaves {modifier.without(source)} open, which the head's type {head} lacks"


def _why_not_argument(argument: Type, head: Type, source: str) -> str | None:
    if source not in head.sources:
        return f"the head's type {head} has no source {source}"
    if argument != head.request(source):
        return f"it has the type {argument}, but the head requests {head.request(source)}"
    return None


def _merges(tree: Tree, used: list[int]) -> dict[_Slot, _Slot]:
    """The node that each source merges with. In a well-typed tree every chain ends at a `LEX`."""
    merged = {}
    for head in used:
        outer = constant_at(tree, head)
        for child in tree.children(head):
            inner, source = constant_at(tree, child), tree[child].source
            if tree[child].kind == "APP":
                shared = outer.type.renaming(source)
                merged[head, source] = (child, inner.root)
            else:
                left_open = inner.type.sources.difference(tree.arguments(child))
                shared = {name: name for name in left_open} | {source: outer.root}
            merged.update({(child, x): (head, b) for x, b in shared.items()})
    return merged


def text_and_anchors(tree: Tree) -> tuple[str, list[Span]]:
    """The tree's own, or else its words joined by spaces."""
    anchors = [word.anchor for word in tree.words if word.anchor]
    if tree.input is not None and len(anchors) == len(tree.words):
        return tree.input, anchors
    return join_tokens(word.form for word in tree.words)


def _node(node_id: int, token: Token, anchor: Span) -> Node:
    label, _, frame = token.label.partition("~~")
    columns = {
        "LEMMA": token.lemma,
        "FORM": token.form,
        "REPL": token.replacement,
        "POS": token.pos,
    }
    for name, value in columns.items():
        label = label.replace(f"${name}$", value)
    properties = {k: v for k, v in (("pos", token.pos), ("frame", frame)) if v not in ("", BLANK)}
    label = next((name for name in (label, token.lemma) if name not in ("", BLANK)), token.form)
    return Node(node_id, label, properties, [anchor])


def _error(tree: Tree, position: int, cause: str) -> IllTypedError:
    return IllTypedError(position, tree[position].form, cause)
