"""Prague Tectogrammatical Graphs (Zeman and Hajič 2020). The one unlabelled node is the root."""

from dataclasses import replace

import numpy as np

from spacy_perin.frameworks.editing import add_node, anchor_each_word, merged
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import Candidates, link_connected
from spacy_perin.graph import Edge, Graph, Node

_ESCAPED = "escaped"


@frameworks.register("ptg")
def ptg() -> Framework:
    return Framework(
        name="ptg",
        flavor=1,
        anchoring="optional",
        splits_tokens=True,
        separators=("", "_"),
        properties="apart",
        sense_property="frame",
        link=link_below_root,
        preprocess=unescape,
        postprocess=restore_root,
    )


def unescape(graph: Graph) -> Graph:
    r"""The Penn Treebank writes `1\/2` where the text has `1/2`."""
    nodes = [
        replace(n, label=n.label.replace("\\/", "/"), properties=n.properties | {_ESCAPED: True})
        if n.label and "\\/" in n.label
        else n
        for n in graph.nodes
    ]
    return replace(graph, nodes=nodes)


def link_below_root(candidates: Candidates) -> list[Edge]:
    """No edge leads to the root."""
    roots = [node.id for node in candidates.nodes if node.label is None]
    candidates.presence = np.array(candidates.presence)
    candidates.presence[:, roots] = -1
    candidates.tops = roots or candidates.tops
    return link_connected(candidates)


def restore_root(graph: Graph) -> Graph:
    """Leave exactly one root, as the top."""
    for node in graph.nodes:
        if node.properties.pop(_ESCAPED, False) and node.label:
            node.label = node.label.replace("/", "\\/")
    roots = [node.id for node in graph.nodes if node.label is None] or [add_node(graph, Node())]
    root = graph.nodes[roots[0]]
    root.anchors, root.properties = [], {}
    graph.edges += [Edge(root.id, top, "PRED") for top in graph.tops if top not in roots]
    graph.tops = [root.id]
    return anchor_each_word(merged(graph, dict.fromkeys(roots[1:], root.id)))
