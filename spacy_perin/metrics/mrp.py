"""The metric of the MRP shared tasks (Oepen et al. 2019), with the conventions of mtool."""

from ..errors import GraphError
from ..graph import Edge, Graph, normal_direction
from ._anchors import normalize_anchors
from .matching import Facts

COMPONENTS = ("tops", "labels", "properties", "anchors", "edges", "attributes")

_FALSE_BY_DEFAULT = ("remote", "effective", "member")


def tuples(graph: Graph) -> Facts:
    """The graph's tuples, each keyed by its component and then by whatever is not a node."""
    index: dict[int, int] = {}
    facts = []
    for node in graph.nodes:
        i = index.setdefault(node.id, len(index))
        keys: list[tuple[object, ...]] = []
        if node.label is not None:
            keys.append(("labels", _fold(node.label)))
        if node.properties:
            keys += [("properties", _fold(k), _fold(v)) for k, v in node.property_items()]
        if node.anchors:
            keys.append(("anchors", normalize_anchors(node.anchors, graph.input)))
        facts += [(i, i, key) for key in keys]
    try:
        facts += [(index[top], index[top], ("tops",)) for top in graph.tops]
        seen = set()
        for edge in graph.edges:
            if (written := (edge.source, edge.target, edge.label)) in seen:
                continue
            seen.add(written)
            source, target, label = normal_direction(edge)
            i, j = index[source], index[target]
            label = None if label is None else _fold(label)
            facts.append((i, j, ("edges", label)))
            if edge.attributes:
                facts += [(i, j, ("attributes", label, *pair)) for pair in _attributes(edge)]
    except KeyError as error:
        raise GraphError(f"cannot score graph {graph.id!r}: it has no node {error}") from None
    return Facts(len(index), facts)


def _fold(value: object) -> str:
    return str(value).lower()


def _attributes(edge: Edge) -> list[tuple[str, str]]:
    pairs = ((_fold(name), _fold(value)) for name, value in edge.attribute_items())
    return [(k, v) for k, v in pairs if v != "false" or k not in _FALSE_BY_DEFAULT]
