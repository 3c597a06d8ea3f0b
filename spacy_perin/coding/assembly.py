"""From the heads' probabilities to a graph (Samuel and Straka 2020)."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_perin.coding.alignment import PROPERTY, SHORT_END, SHORT_START
from spacy_perin.coding.inventory import Inventory
from spacy_perin.frameworks import Framework
from spacy_perin.frameworks.linking import Candidates
from spacy_perin.graph import Graph, Node
from spacy_perin.rules import Phrase, RuleSet
from spacy_perin.text import Tokens

Ranking = list[tuple[int, float]]
"""The likeliest classes of a rule head with their probabilities, best first."""

_NEGLIGIBLE = 0.01
_KNOWN_WEIGHT = 10
"""How many times likelier an unseen label must be than one that occurs in training."""


@dataclass(slots=True)
class Prediction:
    """The heads' output for the N nodes of a sentence of T tokens.

    tokens: the token of each node's query. anchors: (N, T).
    scores: the probability that each node exists with that anchor.
    is_property: probabilities, (N,). top: logits, (N,). features: logits, (N, classes) each.
    edges: probabilities, (N, N). edge_labels, edge_attributes: logits, (N, N, classes).
    """

    tokens: list[int]
    scores: list[float]
    labels: list[Ranking]
    texts: list[list[Ranking]]
    anchors: NDArray[np.bool_]
    features: list[NDArray[np.float32]]
    is_property: NDArray[np.float32]
    top: NDArray[np.float32]
    edges: NDArray[np.float32]
    edge_labels: NDArray[np.float32]
    edge_attributes: NDArray[np.float32]


def assemble(
    prediction: Prediction, tokens: Tokens, inventory: Inventory, framework: Framework
) -> Graph:
    """Build the graph of `tokens`, with anchors at their offsets, ready for postprocessing."""
    if not prediction.tokens:
        return Graph()
    sentence = inventory.read(tokens)
    anchors: list[list[int]] = [[] for _ in prediction.tokens]
    for i, token in zip(*(axis.tolist() for axis in prediction.anchors.nonzero()), strict=True):
        anchors[i].append(token)
    nodes = [
        _node(i, anchor, prediction, tokens, sentence, inventory, framework)
        for i, anchor in enumerate(anchors)
    ]
    names = inventory.property_edges
    ordinary: Any = slice(None)
    if names is not None:
        ordinary = _fold_properties(nodes, prediction, inventory.edge_labels, names)
        nodes = [nodes[i] for i in ordinary]
    for number, node in enumerate(nodes):
        node.id = number

    top = prediction.top[ordinary]
    tops = np.flatnonzero(top > 0).tolist() if inventory.many_tops else []
    labels = prediction.edge_labels[ordinary][:, ordinary]
    candidates = Candidates(
        nodes=nodes,
        tops=tops if tops or inventory.may_be_empty else [int(top.argmax())],
        top_logits=top,
        presence=prediction.edges[ordinary][:, ordinary],
        labels=inventory.edge_labels,
        label_logits=labels if names is None else np.where(names, -np.inf, labels),
        attributes=inventory.attribute_values,
        attribute_logits=prediction.edge_attributes[ordinary][:, ordinary],
        parallel=inventory.parallel_edges,
    )
    edges = framework.link(candidates)
    return Graph(nodes=nodes, edges=edges, tops=candidates.tops)


def _fold_properties(
    nodes: list[Node], prediction: Prediction, labels: list[str], names: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Give each value to the node with the likeliest edge to it. Returns the other nodes."""
    is_property = prediction.is_property > 0.5
    is_property[prediction.is_property.argmin()] = False
    ordinary = np.flatnonzero(~is_property)
    claims = prediction.edges[ordinary]
    # Where two values claim one property of a node, the surer edge comes last and stays.
    for i in sorted(np.flatnonzero(is_property), key=lambda i: claims[:, i].max()):
        owner = ordinary[claims[:, i].argmax()]
        name = labels[np.where(names, prediction.edge_labels[owner, i], -np.inf).argmax()]
        nodes[owner].properties[name.removeprefix(PROPERTY)] = nodes[i].label or ""
    for i in ordinary:
        nodes[i].properties = dict(sorted(nodes[i].properties.items()))
    return ordinary


def _node(
    i: int,
    anchor: Sequence[int],
    prediction: Prediction,
    tokens: Tokens,
    sentence: Phrase,
    inventory: Inventory,
    framework: Framework,
) -> Node:
    own = prediction.tokens[i]
    if inventory.anchoring == "span":
        anchor = range(anchor[0], anchor[-1] + 1)
    placed = inventory.anchoring == "artificial"
    phrase = inventory.window(sentence, own) if placed else inventory.phrase(sentence, anchor)
    label, probability, span = best_text(
        prediction.labels[i], inventory.labels, phrase, inventory.known
    )
    if placed:
        anchor = range(own, own + max(span, 1))
    if label is None:
        label = sentence.at(anchor or [own]).join("token", 0, 0, "+")

    properties: dict[str, Any] = {}
    for (name, rules), rankings in zip(inventory.texts.items(), prediction.texts, strict=True):
        number, chance = rankings[i][0]
        if (number or chance < 0.5) and (value := best_text(rankings[i], rules, phrase)[0]):
            properties[name] = value
    heads = zip(inventory.features, inventory.feature_values, prediction.features, strict=True)
    for name, values, logits in heads:
        if name == framework.sense_property:
            properties |= _frame(name, values, logits[i], inventory.frames.get(label, {}))
        else:
            properties |= values[logits[i].argmax()]
    anchors = _ranges(tokens, anchor, properties.pop(SHORT_START, 0), properties.pop(SHORT_END, 0))
    return Node(i, label or None, properties, anchors, prediction.scores[i] * probability)


def best_text(
    ranking: Ranking, rules: RuleSet, phrase: Phrase, known: Container[str] = ()
) -> tuple[str | None, float, int]:
    """The string with the most probability over the rules that fit; "" for the null class.

    `known` strings are preferred. With it come its probability and the `span` of its best rule.
    """
    totals: dict[str, float] = {}
    best: dict[str, int] = {}
    for number, probability in ranking:
        if totals and probability < _NEGLIGIBLE:
            break
        text = rules.apply(number, phrase) if number else ""
        if text is not None:
            totals[text] = totals.get(text, 0.0) + probability
            best.setdefault(text, number)
    if not totals:
        return None, 0.0, 0
    text = max(totals, key=lambda text: totals[text] * (_KNOWN_WEIGHT if text in known else 1))
    return text, totals[text], rules.rules[best[text] - 1].span


def _frame(
    name: str, values: list[dict[str, Any]], logits: NDArray[np.float32], frames: dict[str, str]
) -> dict[str, str]:
    """The likeliest of the label's frames, unless it is likelier to have none."""
    order = np.argsort(-logits).tolist()
    listed = (frames[sense] for k in order if (sense := values[k].get(name)) in frames)
    frame = next(listed, None) if order[0] else None
    return {name: frame} if frame else {}


def _ranges(tokens: Tokens, anchor: Sequence[int], kept: int, cut: int) -> list[tuple[int, int]]:
    """One character range for each run of adjacent tokens.

    If there is room, only the last `kept` characters of the first token count, and not the
    last `cut` of the last.
    """
    ranges: list[tuple[int, int]] = []
    previous = -2
    for i in anchor:
        start = ranges.pop()[0] if i == previous + 1 else tokens.starts[i]
        ranges.append((start, tokens.ends[i]))
        previous = i
    if ranges and kept:
        ranges[0] = max(ranges[0][0], tokens.ends[anchor[0]] - kept), ranges[0][1]
    if ranges and cut and ranges[-1][1] - cut > max(ranges[-1][0], tokens.starts[previous]):
        ranges[-1] = ranges[-1][0], ranges[-1][1] - cut
    return ranges


def finish(graph: Graph, inventory: Inventory, framework: Framework) -> Graph:
    """The graph of a whole sentence, which has its `input`, in its framework's own form.

    Artificial anchors are still on it.
    """
    if graph.nodes:
        graph = framework.postprocess(graph)
    graph.framework, graph.flavor = inventory.framework, inventory.flavor
    inventory.calibration.apply(graph)
    return graph
