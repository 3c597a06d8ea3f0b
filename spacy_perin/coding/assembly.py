"""From the heads' probabilities to a graph (Samuel and Straka 2020)."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_perin.coding.inventory import Inventory
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Edge, Graph, Node
from spacy_perin.rules import Phrase, RuleSet
from spacy_perin.text import Tokens

Ranking = list[tuple[int, float]]
"""The likeliest classes of a rule head with their probabilities, best first."""


@dataclass(slots=True)
class Prediction:
    """The heads' output for the N nodes of a sentence of T tokens.

    scores, is_property: probabilities, (N,). top: logits, (N,). features: classes, (N,).
    anchors: (N, T). edges: probabilities, (N, N). edge_attributes: classes, (N, N).
    edge_labels: logits, (N, N, labels).
    """

    scores: NDArray[np.float32]
    labels: list[Ranking]
    texts: list[list[Ranking]]
    anchors: NDArray[np.bool_]
    features: NDArray[np.int64]
    is_property: NDArray[np.float32]
    top: NDArray[np.float32]
    edges: NDArray[np.float32]
    edge_labels: NDArray[np.float32]
    edge_attributes: NDArray[np.int64]


def assemble(
    prediction: Prediction, tokens: Tokens, inventory: Inventory, framework: Framework
) -> Graph:
    """Build the graph of `tokens`, with anchors at their offsets."""
    nodes = [
        _node(i, prediction, tokens, inventory, framework) for i in range(len(prediction.scores))
    ]
    is_property = prediction.is_property > 0.5
    is_property[prediction.is_property.argmin()] = False
    ordinary = np.flatnonzero(~is_property)
    names = np.isin(inventory.edge_labels, inventory.property_names)

    # Where two values claim one property of a node, the surer edge comes last and stays.
    claims = prediction.edges[ordinary]
    for i in sorted(np.flatnonzero(is_property), key=lambda i: claims[:, i].max()):
        owner = ordinary[claims[:, i].argmax()]
        name = np.where(names, prediction.edge_labels[owner, i], -np.inf).argmax()
        nodes[owner].properties[inventory.edge_labels[name]] = nodes[i].label or ""

    nodes = [nodes[i] for i in ordinary]
    for number, node in enumerate(nodes):
        node.id = number
    pairs = np.ix_(ordinary, ordinary)
    presence, attributes = prediction.edges[pairs], prediction.edge_attributes[pairs]
    labels = np.where(names, -np.inf, prediction.edge_labels[pairs]).argmax(-1)
    edges = [
        Edge(
            source=source,
            target=target,
            label=inventory.edge_labels[labels[source, target]] or None,
            attributes=_mapping(inventory.edge_attributes[attributes[source, target]]),
            score=round(float(presence[source, target]), 4),
        )
        for source, target in sorted(_choose_edges(presence))
    ]
    top = int(prediction.top[ordinary].argmax())
    return Graph(
        framework=framework.name, flavor=framework.flavor, nodes=nodes, edges=edges, tops=[top]
    )


def _node(
    i: int, prediction: Prediction, tokens: Tokens, inventory: Inventory, framework: Framework
) -> Node:
    anchor: list[int] = prediction.anchors[i].nonzero()[0].tolist()
    if framework.contiguous:
        anchor = list(range(anchor[0], anchor[-1] + 1))
    phrase = inventory.phrase(tokens, anchor)
    label = _best_text(prediction.labels[i], inventory.labels, phrase)
    if label is None:
        label = Phrase.of(tokens, anchor, inventory.language).join("token", 0, 0, "+")
    properties = {}
    for (name, rules), rankings in zip(inventory.texts.items(), prediction.texts, strict=True):
        if value := _best_text(rankings[i], rules, phrase):
            properties[name] = value
    return Node(
        id=i,
        label=label or None,
        properties=properties | _mapping(inventory.features[prediction.features[i]]),
        anchors=_ranges(tokens, anchor),
        score=round(float(prediction.scores[i]), 4),
    )


def _best_text(ranking: Ranking, rules: RuleSet, phrase: Phrase) -> str | None:
    """The string with the most probability over the rules that fit; "" for the null class."""
    totals: dict[str, float] = defaultdict(float)
    for number, probability in ranking:
        text = rules.apply(number, phrase) if number else ""
        if text is not None:
            totals[text] += probability
            if totals[text] > 0.5:
                break
    return max(totals, key=totals.__getitem__, default=None)


def _mapping(text: str) -> dict[str, Any]:
    return {} if text == "{}" else dict(json.loads(text))


def _ranges(tokens: Tokens, anchor: list[int]) -> list[tuple[int, int]]:
    """One character range for each run of adjacent tokens."""
    ranges: list[tuple[int, int]] = []
    previous = -2
    for i in anchor:
        start = ranges.pop()[0] if i == previous + 1 else tokens.starts[i]
        ranges.append((start, tokens.ends[i]))
        previous = i
    return ranges


def _choose_edges(presence: NDArray[np.float32]) -> list[tuple[int, int]]:
    """Every likely edge, then the likeliest that join components, up to N - 1 edges in all."""
    n_nodes = len(presence)
    component = np.arange(n_nodes)
    chosen: list[tuple[int, int]] = []
    for cell in np.argsort(-presence, axis=None, kind="stable").tolist():
        source, target = divmod(cell, n_nodes)
        likely = presence[source, target] >= 0.5
        if not likely and len(chosen) >= n_nodes - 1:
            break
        if source != target and (likely or component[source] != component[target]):
            chosen.append((source, target))
            component[component == component[source]] = component[target]
    return chosen
