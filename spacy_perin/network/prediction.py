"""Run the heads on the accepted queries, and bring their output to the host."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from spacy_perin.coding import Prediction, select_queries
from spacy_perin.coding.assembly import Ranking
from spacy_perin.network.batching import pad, take
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.perin import Perin
from spacy_perin.text import Tokens

_N_RULES = 5
"""How many rules of a node are tried: the best may misfit, and several may agree."""


def predict(
    network: Perin, sentences: Sequence[Tokens], encodings: Sequence[Encoding]
) -> list[Prediction]:
    queries = network(sentences, encodings)
    null = queries.labels[..., 0]
    accepted = _host(queries.labels.amax(2) > null)
    scores = _host(1 - null.exp())
    if network.anchor is not None and queries.anchors is not None:
        decoded = network.anchor.decode(queries.anchors, queries.token_mask)
        anchors, anchor_scores = map(_host, decoded)
    else:
        anchors = np.zeros((*scores.shape, queries.token_mask.shape[1]), bool)
        anchor_scores = np.ones_like(scores)
    selections = []
    for i, sentence in enumerate(sentences):
        n_queries = len(sentence) * network.settings.fertility
        selections.append(
            select_queries(
                sentence,
                accepted[i, :n_queries],
                scores[i, :n_queries],
                anchors[i, :n_queries, : len(sentence)],
                network.inventory.silent_words,
                may_be_empty=network.inventory.may_be_empty,
            )
        )

    chosen = pad([selected for selected, _ in selections], null.device)
    nodes = network.nodes(queries, chosen, [len(selected) for selected, _ in selections])
    tokens = take(queries.tokens, chosen)
    rules = take(queries.labels, chosen)[..., 1:].softmax(2)
    labels = rank_rules(rules, first_class=1)
    texts = [rank_rules(head(nodes).float().softmax(2), first_class=0) for head in network.texts]
    top = _host(network.top(nodes)[..., 0].float())
    edges = _host(network.edge(nodes, nodes, tokens, tokens)[..., 0].sigmoid())
    edge_labels = _host(network.edge_label(nodes, nodes, tokens, tokens))
    features = [_host(head(nodes).float()) for head in network.features]
    attributes, is_property = np.zeros((*edges.shape, 1), np.float32), np.zeros_like(top)
    if network.edge_attribute is not None:
        attributes = _host(network.edge_attribute(nodes, nodes, tokens, tokens))
    if network.is_property is not None:
        is_property = _host(network.is_property(nodes)[..., 0].float().sigmoid())

    predictions = []
    for i, (selected, node_anchors) in enumerate(selections):
        n = len(selected)
        predictions.append(
            Prediction(
                tokens=(selected // network.settings.fertility).tolist(),
                scores=(scores[i, selected] * anchor_scores[i, selected]).tolist(),
                labels=labels[i][:n],
                texts=[rankings[i][:n] for rankings in texts],
                anchors=node_anchors,
                features=[logits[i, :n] for logits in features],
                is_property=is_property[i, :n],
                top=top[i, :n],
                edges=edges[i, :n, :n],
                edge_labels=edge_labels[i, :n, :n],
                edge_attributes=attributes[i, :n, :n],
            )
        )
    return predictions


def _host(tensor: Tensor) -> NDArray[Any]:
    return tensor.cpu().numpy()


def rank_rules(probabilities: Tensor, first_class: int) -> list[list[Ranking]]:
    values, classes = torch.topk(probabilities, min(_N_RULES, probabilities.shape[2]))
    return [
        [list(zip(*node, strict=True)) for node in zip(*sentence, strict=True)]
        for sentence in zip((classes + first_class).tolist(), values.tolist(), strict=True)
    ]
