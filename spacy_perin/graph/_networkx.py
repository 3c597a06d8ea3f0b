"""The bridge to networkx, which is slow to import and therefore loaded on use."""

import networkx

from ._model import Graph
from ._mrp import copy_json


def to_networkx(graph: Graph) -> networkx.MultiDiGraph[int]:
    result: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    result.graph.update(copy_json(graph.extra))
    result.graph.update(
        id=graph.id,
        input=graph.input,
        framework=graph.framework,
        flavor=graph.flavor,
        tops=list(graph.tops),
    )
    tops = set(graph.tops)
    for node in graph.nodes:
        result.add_node(
            node.id,
            label=node.label,
            properties=copy_json(node.properties),
            anchors=list(node.anchors),
            top=node.id in tops,
            score=node.score,
        )
    for edge in graph.edges:
        result.add_edge(
            edge.source,
            edge.target,
            label=edge.label,
            attributes=copy_json(edge.attributes),
            normal=edge.normal,
            score=edge.score,
        )
    return result
