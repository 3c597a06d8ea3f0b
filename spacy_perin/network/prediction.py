"""Run the heads on the accepted queries, and bring their output to the host."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from spacy_perin.coding import Prediction
from spacy_perin.coding.assembly import Ranking
from spacy_perin.coding.selection import accepted_queries, queries_for_words
from spacy_perin.network.batching import pad
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.packing import Packing
from spacy_perin.network.perin import Perin, Queries
from spacy_perin.text import Tokens

_N_RULES = 5
"""How many rules of a node are tried: the best may misfit, and several may agree."""


class _Selection(NamedTuple):
    """The queries of one sentence that become nodes, with their anchors and probabilities."""

    queries: NDArray[np.intp]
    anchors: NDArray[np.bool_]
    scores: NDArray[np.float32]


def predict(
    network: Perin, sentences: Sequence[Tokens], encodings: Sequence[Encoding]
) -> list[Prediction]:
    queries = network(sentences, encodings)
    selections = _select(network, queries, sentences)
    places = pad([selection.queries for selection in selections], queries.packing.device)
    packing = Packing([max(len(selection.queries), 1) for selection in selections], places.device)
    rows = packing.pack(queries.packing.rows(places))
    nodes, tokens = network.nodes(queries, rows, packing), places // network.settings.fertility
    labels = rank_rules(queries.labels.index_select(0, rows)[:, 1:], first_class=1)
    texts = [rank_rules(head(packing.pack(nodes)), first_class=0) for head in network.texts]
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
    starts = accumulate(packing.lengths, initial=0)
    for i, (start, selection) in enumerate(zip(starts, selections, strict=False)):
        n = len(selection.queries)
        predictions.append(
            Prediction(
                tokens=(selection.queries // network.settings.fertility).tolist(),
                scores=selection.scores.tolist(),
                labels=labels[start : start + n],
                texts=[rankings[start : start + n] for rankings in texts],
                anchors=selection.anchors,
                features=[logits[i, :n] for logits in features],
                is_property=is_property[i, :n],
                top=top[i, :n],
                edges=edges[i, :n, :n],
                edge_labels=edge_labels[i, :n, :n],
                edge_attributes=attributes[i, :n, :n],
            )
        )
    return predictions


def _select(network: Perin, queries: Queries, sentences: Sequence[Tokens]) -> list[_Selection]:
    """Null queries are rejected before any other head runs."""
    inventory, labels = network.inventory, queries.labels
    ends = list(accumulate(queries.packing.lengths))
    bounds = list(zip([0, *ends], ends, strict=False))
    null = _host(labels[:, 0])
    is_node, existence = _host(labels.amax(1)) > null, 1 - np.exp(null)
    accepted = [
        accepted_queries(is_node[i:j], existence[i:j], may_be_empty=inventory.may_be_empty)
        for i, j in bounds
    ]
    shape = len(sentences), max(1, *map(len, accepted))
    anchors = np.zeros((*shape, queries.tokens.shape[1]), bool)
    anchor_scores = np.ones(shape, np.float32)
    if network.anchor is not None:
        places = pad(accepted, queries.packing.device)
        vectors = queries.vectors[queries.packing.rows(places)]
        memory = queries.tokens.pad(queries.memory)
        logits = network.anchor(vectors, memory, places // network.settings.fertility)
        anchors, anchor_scores = map(_host, network.anchor.decode(logits, queries.tokens.mask))

    selections = []
    for k, (tokens, own, (i, j)) in enumerate(zip(sentences, accepted, bounds, strict=True)):
        spans = anchors[k, : len(own), : len(tokens)]
        selection = _Selection(own, spans, existence[i:j][own] * anchor_scores[k, : len(own)])
        if added := queries_for_words(tokens, own, existence[i:j], spans, inventory.silent_words):
            words = np.array(added)[:, None] // network.settings.fertility
            more: Any = (added, words == np.arange(len(tokens)), existence[i:j][added])
            joined: Any = [np.concatenate([selection[n], part]) for n, part in enumerate(more)]
            selection = _Selection(*(part[joined[0].argsort()] for part in joined))
        selections.append(selection)
    return selections


def _host(tensor: Tensor) -> NDArray[Any]:
    return tensor.cpu().numpy()


def rank_rules(logits: Tensor, first_class: int) -> list[Ranking]:
    """The likeliest classes of each row."""
    values, classes = logits.float().softmax(1).topk(min(_N_RULES, logits.shape[1]))
    pairs = list(
        zip((classes + first_class).flatten().tolist(), values.flatten().tolist(), strict=True)
    )
    return [pairs[i : i + values.shape[1]] for i in range(0, len(pairs), values.shape[1])]
