"""Run the AM parser's heads, and bring their output to the host."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spacy_perin.am import Decoder
from spacy_perin.coding.derivations import TreePrediction
from spacy_perin.network.am import AmNetwork
from spacy_perin.network.batching import pad
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.prediction import rank_rules
from spacy_perin.text.words import Spaced


def predict_trees(
    network: AmNetwork,
    sentences: Sequence[Spaced],
    encodings: Sequence[Encoding],
    decoder: Decoder,
) -> list[TreePrediction]:
    """The unlabelled trees are fixed first, so that only their edges need operations."""
    vectors, mask = network(sentences, encodings)
    rows = [np.roll(np.arange(1 + len(sentence)), -1) for sentence in sentences]
    scores = network.arcs(vectors, mask).cpu().numpy()
    arcs = [_arcs(matrix[np.ix_(own, own)]) for matrix, own in zip(scores, rows, strict=True)]
    heads = [decoder.choose_heads(matrix) for matrix in arcs]
    chosen = pad([np.roll(own % len(own), 1) for own in heads], mask.device)
    outputs = (network.operations(vectors, chosen), network.constant(vectors))
    operations, constants, labels = (x.cpu().numpy() for x in (*outputs, network.label(vectors)))
    tags = network.tag(vectors[:, 1:]).argmax(2).tolist()
    lemmas = rank_rules(network.lemma(vectors[:, 1:].flatten(0, 1))[:, 1:], first_class=1)
    stride = mask.shape[1] - 1
    return [
        TreePrediction(
            arcs=arcs[i],
            heads=heads[i],
            operations=operations[i, own],
            constants=constants[i, own],
            labels=labels[i, own],
            tags=tags[i],
            lemmas=lemmas[i * stride : (i + 1) * stride],
        )
        for i, own in enumerate(rows)
    ]


def _arcs(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """The decoder has the score for ignoring a word in a first column."""
    return np.column_stack([scores.diagonal(), scores])
