"""What a perfect network would parse: the ceiling that the coding of graphs sets."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from spacy_perin.coding.alignment import Aligned
from spacy_perin.coding.assembly import Prediction, assemble, finish
from spacy_perin.coding.inventory import Inventory
from spacy_perin.coding.targets import Target, encode
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph

_SURE = 20.0


def round_trip(
    gold: Graph, aligned: Aligned, inventory: Inventory, framework: Framework, fertility: int
) -> Graph:
    """Decode the targets of a gold graph as if they were predictions."""
    prediction = _ideal(encode(aligned, inventory), inventory, fertility)
    graph = assemble(prediction, aligned.tokens, inventory, framework)
    graph = finish(replace(graph, id=gold.id, input=gold.input), inventory, framework)
    if inventory.anchoring == "artificial":
        for node in graph.nodes:
            node.anchors = []
    return graph


def _ideal(target: Target, inventory: Inventory, fertility: int) -> Prediction:
    """Nodes get queries among their anchors if they can, and are lost if there are none left."""
    from scipy.optimize import linear_sum_assignment

    fits = target.anchors | ~target.anchors.any(1, keepdims=True)
    nodes, queries = linear_sum_assignment(fits.repeat(fertility, 1), maximize=True)
    tokens = (queries // fertility).tolist()
    labels = []
    for node, token in zip(nodes.tolist(), tokens, strict=True):
        here = target.placed[(target.placed[:, :2] == (node, token)).all(1), 2].tolist()
        labels.append([(number, 1.0) for number in (here + target.labels[node])[:1]])

    n = len(target)
    sources, targets, edge_labels, attributes = target.edges.T
    label_logits = np.full((n, n, len(inventory.edge_labels)), -_SURE, np.float32)
    label_logits[sources, targets, edge_labels] = _SURE
    attribute_classes = np.zeros((n, n), np.int64)
    attribute_classes[sources, targets] = attributes
    pairs = np.ix_(nodes, nodes)
    return Prediction(
        tokens=tokens,
        scores=[1.0] * len(nodes),
        labels=labels,
        texts=[[[(c, 1.0) for c in head[i][:1]] for i in nodes] for head in target.texts],
        anchors=target.anchors[nodes],
        features=[
            _logits(classes, len(values))
            for classes, values in zip(
                target.features[nodes].T, inventory.features.values(), strict=True
            )
        ],
        is_property=target.is_property[nodes].astype(np.float32),
        top=np.where(target.is_top[nodes], _SURE, -_SURE).astype(np.float32),
        edges=(label_logits[pairs].max(2, initial=0) > 0).astype(np.float32),
        edge_labels=label_logits[pairs],
        edge_attributes=_logits(attribute_classes[pairs], len(inventory.edge_attributes)),
    )


def _logits(classes: NDArray[np.int64], n_classes: int) -> NDArray[np.float32]:
    return np.where(classes[..., None] == np.arange(n_classes), _SURE, -_SURE).astype(np.float32)
