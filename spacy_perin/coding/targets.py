"""What each head should predict for a gold graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_perin.coding.alignment import Aligned
from spacy_perin.coding.inventory import Inventory, feature_of
from spacy_perin.rules import Phrase, places

UNKNOWN = -1
"""A class that the inventory lacks. It is left out of the loss."""


@dataclass(slots=True)
class Target:
    """One graph of N nodes over T tokens.

    labels, texts: for each node, all the rules that give its label or value; may be empty.
    placed: rows of (node, token, rule) for the further rules that give the label of an
        unanchored node at that token. These tokens are its artificial anchors.
    anchors: (N, T). features: (N, heads). is_property, is_top: (N,).
    edges: rows of (source, target, label, attributes).
    twins: groups of nodes with the same label and anchor, which only edges tell apart.
    """

    labels: list[list[int]]
    texts: list[list[list[int]]]
    placed: NDArray[np.int64]
    anchors: NDArray[np.bool_]
    features: NDArray[np.int64]
    is_property: NDArray[np.bool_]
    is_top: NDArray[np.bool_]
    edges: NDArray[np.int64]
    twins: list[list[int]]

    def __len__(self) -> int:
        return len(self.labels)


def encode(graph: Aligned, inventory: Inventory) -> Target:
    labels = []
    texts: list[list[list[int]]] = [[] for _ in inventory.texts]
    alike = defaultdict(list)
    placed, features = [], []
    sentence, anchors = inventory.read(graph.tokens), graph.anchor_matrix()
    for i, node in enumerate(graph.nodes):
        phrase = inventory.phrase(sentence, node.anchor)
        labels.append(inventory.labels.classes(phrase, node.label))
        if inventory.anchoring == "artificial":
            for token, number in _placed_rules(sentence, node.label, inventory):
                if number not in labels[i]:
                    placed.append((i, token, number))
                    anchors[i, token] = True
        features += [_index(v, feature_of(node.features, k)) for k, v in inventory.features.items()]
        values = dict(node.texts)
        for classes, (name, rules) in zip(texts, inventory.texts.items(), strict=True):
            classes.append(rules.classes(phrase, values[name]) if name in values else [0])
        alike[node.label, node.anchor].append(i)
    edges = [
        (s, t, _index(inventory.edge_labels, label), _index(inventory.edge_attributes, attributes))
        for s, t, label, attributes in graph.edges
    ]
    return Target(
        labels=labels,
        texts=texts,
        placed=np.array(placed, np.int64).reshape(-1, 3),
        anchors=anchors,
        features=np.array(features, np.int64).reshape(len(labels), len(inventory.features)),
        is_property=np.array([node.is_property for node in graph.nodes], bool),
        is_top=np.array([node.is_top for node in graph.nodes], bool),
        edges=np.array(edges, np.int64).reshape(-1, 4),
        twins=[group for group in alike.values() if len(group) > 1],
    )


def _placed_rules(sentence: Phrase, label: str, inventory: Inventory) -> Iterator[tuple[int, int]]:
    """Each token with each class that gives the label there."""
    for token in sorted({token for token, _ in places(sentence, label, inventory.rule_settings)}):
        for number in inventory.labels.classes(inventory.window(sentence, token), label):
            yield token, number


def _index(classes: list[str], value: str) -> int:
    return classes.index(value) if value in classes else UNKNOWN


@dataclass
class Priors:
    """Smoothed frequencies in the training data, from which the heads take their first biases."""

    labels: NDArray[np.float64]
    edge_labels: NDArray[np.float64]
    edge_attributes: NDArray[np.float64]
    anchor: float
    edge: float
    is_property: float
    n_sentences: int
    mean_nodes: float

    @classmethod
    def count(cls, targets: Iterable[Target], inventory: Inventory, fertility: int) -> Priors:
        labels = np.ones(inventory.labels.n_classes)
        edge_labels = np.ones(len(inventory.edge_labels))
        attributes = np.ones(len(inventory.edge_attributes))
        sentences = nodes = properties = anchored = cells = edges = pairs = 0
        for target in targets:
            n_nodes, n_tokens = target.anchors.shape
            labels[0] += max(0, fertility * n_tokens - n_nodes)
            for classes in target.labels:
                for number in classes:
                    labels[number] += 1 / len(classes)
            np.add.at(labels, target.placed[:, 2], 1)
            np.add.at(edge_labels, target.edges[:, 2], 1)
            np.add.at(attributes, target.edges[:, 3], 1)
            sentences += 1
            nodes += n_nodes
            properties += int(target.is_property.sum())
            anchored += int(target.anchors.sum())
            cells += target.anchors.size
            edges += len(target.edges)
            pairs += n_nodes * (n_nodes - 1)
        return cls(
            labels=labels / labels.sum(),
            edge_labels=edge_labels / (edges + 2),
            edge_attributes=attributes / attributes.sum(),
            anchor=(anchored + 1) / (cells + 2),
            edge=(min(edges, pairs) + 1) / (pairs + 2),
            is_property=(properties + 1) / (nodes + 2),
            n_sentences=sentences,
            mean_nodes=max(nodes, 1) / sentences,
        )
