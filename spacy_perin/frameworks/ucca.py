"""Universal Conceptual Cognitive Annotation (Abend and Rappoport 2013)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from spacy_perin.frameworks.editing import add_node, anchor_each_word, merged, without_nodes
from spacy_perin.frameworks.framework import Framework, frameworks
from spacy_perin.frameworks.linking import LIKELY, Candidates
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.graph.spanning import best_spanning_tree
from spacy_perin.text import tokenize

_LEAF = "leaf"
_OWN = "own words"
_REMOTE = "remote"
_FORBIDDEN = -1e6
_BESIDE_SCENES = {"H", "L", "U", "F", "G"}
"""The categories that the root may hold."""


@frameworks.register("ucca")
def ucca() -> Framework:
    return Framework(
        name="ucca",
        flavor=1,
        splits_tokens=True,
        properties="together",
        link=link_tree,
        preprocess=anchor_units,
        postprocess=restore_units,
    )


def anchor_units(graph: Graph) -> Graph:
    """Label the leaves, and anchor each inner node to the leaves below it.

    A node with both words and children gets a leaf for its words.
    """
    children = _children(_primary(graph))
    parents = {edge.source for edge in graph.edges}
    anchors = {node.id: node.anchors for node in graph.nodes}
    nodes, edges = [], list(graph.edges)
    fresh = max(anchors, default=0)
    for node in graph.nodes:
        if node.anchors and node.id not in parents:
            nodes.append(replace(node, label=_LEAF))
            continue
        words = [anchor for below in _reach(node.id, children) for anchor in anchors[below]]
        nodes.append(replace(node, label=None, anchors=sorted(words)))
        if node.anchors:
            fresh += 1
            nodes.append(Node(fresh, _LEAF, anchors=node.anchors))
            edges.append(Edge(node.id, fresh, _OWN))
    return replace(graph, nodes=nodes, edges=edges)


def link_tree(candidates: Candidates) -> list[Edge]:
    """The best tree of primary edges, and the likely remote edges that close no cycle."""
    inner = np.array([node.label is None for node in candidates.nodes])
    if not inner.any():
        candidates.tops = list(range(len(inner)))
        return []
    root = int(np.where(inner, candidates.top_logits, -np.inf).argmax())
    candidates.tops = [root]
    logits = candidates.attribute_logits.astype(np.float64)
    weights = np.exp(logits - logits.max(2, keepdims=True))
    remote = weights @ [bool(kind.get(_REMOTE)) for kind in candidates.attributes] / weights.sum(2)
    scores = np.log(np.maximum(candidates.presence * (1 - remote), 1e-30))
    scores[~inner] = _FORBIDDEN
    order = np.array([root, *np.delete(np.arange(len(inner)), root)])
    heads = order[best_spanning_tree(scores.T[np.ix_(order, order)])]
    edges = candidates.edges(list(zip(heads[1:].tolist(), order[1:].tolist(), strict=True)))
    for edge in edges:
        edge.attributes.pop(_REMOTE, None)

    children = _children(edges)
    likely = (candidates.presence * remote >= LIKELY) & inner[:, None]
    for source, target in np.argwhere(likely).tolist():
        if target not in children[source] and source not in _reach(target, children):
            children[source].append(target)
            found = candidates.edges([(source, target)])
            edges += [replace(e, attributes={_REMOTE: True}) for e in found if e.label != _OWN]
    return edges


def restore_units(graph: Graph) -> Graph:
    """Leave one root, every token in exactly one unit below it, and no unit without words."""
    roots = [top for top in graph.tops if graph.nodes[top].label is None]
    root = roots[0] if roots else add_node(graph, Node())
    graph.edges += [Edge(root, top, "H") for top in graph.tops if top not in roots]
    graph.tops = [root]
    graph = merged(graph, dict.fromkeys(roots[1:], root))
    _cover_tokens(anchor_each_word(graph))
    graph = without_nodes(graph, _wordless(graph))

    n_parents = Counter(edge.target for edge in graph.edges)
    owners = {}
    for edge in graph.edges:
        if edge.label == _OWN and edge.source in graph.tops:
            edge.label = "H"
        elif edge.label == _OWN:
            edge.label = "C"
            if graph.nodes[edge.target].label and n_parents[edge.target] == 1:
                owners[edge.target] = edge.source
    for leaf, owner in owners.items():
        graph.nodes[owner].anchors = sorted(graph.nodes[owner].anchors + graph.nodes[leaf].anchors)
    for node in graph.nodes:
        node.label = None
    return _gather_scenes(merged(graph, owners))


def _gather_scenes(graph: Graph) -> Graph:
    """The root holds scenes and their links, so a run of other units under it becomes a scene."""
    root, primary = graph.tops[0], _primary(graph)
    children, labels = _children(primary), defaultdict(set)
    for edge in primary:
        labels[edge.target].add(edge.label)
    if all(labels[unit] & _BESIDE_SCENES for unit in children[root]):
        return graph

    def start(unit: int) -> tuple[int, int]:
        return min(anchor for i in _reach(unit, children) for anchor in graph.nodes[i].anchors)

    units = sorted(set(children[root]), key=start)
    scenes: dict[int, int] = {}
    for _, found in groupby(units, lambda unit: bool(labels[unit] & {"H", "L"})):
        run = list(found)
        if loose := {unit for unit in run if not labels[unit] & _BESIDE_SCENES}:
            words = [i for i, unit in enumerate(run) if unit in loose or "U" not in labels[unit]]
            scene = add_node(graph, Node())
            graph.edges.append(Edge(root, scene, "H"))
            end = None if run[-1] == units[-1] else words[-1] + 1  # a final stop is inside
            scenes |= dict.fromkeys(run[words[0] : end], scene)
    for edge in primary:
        edge.source = scenes.get(edge.target, edge.source)
    return graph


def _cover_tokens(graph: Graph) -> None:
    """A character goes to its surest leaf. The rest get leaves beside the words before them."""
    text = graph.input or ""
    owner: dict[int, int] = {}
    for node in sorted(graph.nodes, key=lambda node: -(node.score or 0)):
        claims = [at for anchor in node.anchors for at in range(*anchor)] if node.label else []
        node.anchors = _runs([at for at in claims if owner.setdefault(at, node.id) == node.id])
    parents = {e.target: e.source for e in _primary(graph)}
    parent, tokens = graph.tops[0], tokenize(text)
    for start, end in zip(tokens.starts, tokens.ends, strict=True):
        parent = parents[owner[start]] if start in owner else parent
        for run in _runs([at for at in range(start, end) if at not in owner]):
            leaf = add_node(graph, Node(label=_LEAF, anchors=[run]))
            graph.edges.append(Edge(parent, leaf, "F" if text[run[0]].isalnum() else "U"))


def _wordless(graph: Graph) -> set[int]:
    """The nodes with no words of their own below them."""
    parents = _children([Edge(e.target, e.source) for e in _primary(graph)])
    parents[-1] = [node.id for node in graph.nodes if node.anchors]
    return {node.id for node in graph.nodes} - _reach(-1, parents)


def _runs(positions: list[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at in positions:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == at else at, at + 1))
    return runs


def _primary(graph: Graph) -> list[Edge]:
    return [edge for edge in graph.edges if not edge.attributes.get(_REMOTE)]


def _children(edges: Sequence[Edge]) -> dict[int, list[int]]:
    children = defaultdict(list)
    for edge in edges:
        children[edge.source].append(edge.target)
    return children


def _reach(start: int, children: Mapping[int, list[int]]) -> set[int]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(children.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found
