"""An AM dependency tree as a `Graph` of its own, so that `display` can draw it."""

from ..graph import Edge, Graph, Node
from .constants import LEX, Constant
from .evaluation import text_and_anchors
from .trees import TOP, Tree


def picture(tree: Tree) -> Graph:
    """A node for each word in use, with its type and its constant's edges; operations as edges.

    The artificial root is left out, and the words that it makes tops are the tops.
    """
    text, anchors = text_and_anchors(tree)
    graph = Graph(tree.id, text, flavor=0)
    for i, word in enumerate(tree.words):
        if word.constant is None:
            continue
        graph.nodes.append(Node(i, str(word.constant.type), anchors=[anchors[i]]))
        graph.nodes[-1].set_property_items(_edges(word.constant))
        if word.head == len(tree.tokens):
            graph.tops += [i] * word.source.startswith(TOP)
        elif word.head:
            graph.edges.append(Edge(word.head - 1, i, word.operation))
    return graph


def _edges(constant: Constant) -> list[tuple[str, str]]:
    """`ARG1 →s` leaves the word's node, `RSTR ←mod` enters it, and `loc o→s` joins two sources."""
    return [
        (label, f"→{b}" if a == LEX else f"←{a}" if b == LEX else f"{a}→{b}")
        for a, label, b in sorted(constant.edges, key=lambda edge: (edge[1], edge))
    ]
