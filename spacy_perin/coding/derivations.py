"""Between AM dependency trees and the classes that the AM parser's network predicts."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_perin import am
from spacy_perin.am.sentences import token_spans
from spacy_perin.am.trees import BLANK, COMPONENT
from spacy_perin.coding import Aligned, Inventory, Resources, Target, encode, learn_inventory
from spacy_perin.coding.alignment import AlignedNode
from spacy_perin.coding.assembly import Ranking, best_text
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Tokens, tokenize
from spacy_perin.text.words import in_a_row, split_words

_NO_VOCABULARY = am.Vocabulary((), (), ())


@dataclass(slots=True)
class TreePrediction:
    """The heads' output in the layout of `am.Decoder`: the artificial root has the last row.

    arcs, operations, constants, labels: log-probabilities. heads: positions. tags: classes.
    """

    arcs: NDArray[np.float32]
    heads: NDArray[np.int64]
    operations: NDArray[np.float32]
    constants: NDArray[np.float32]
    labels: NDArray[np.float32]
    tags: list[int]
    lemmas: list[Ranking]


@dataclass
class TreeInventory(Inventory):
    """`labels` are the rules for lemmas, and the only `features` are the parts of speech."""

    vocabulary: am.Vocabulary = _NO_VOCABULARY

    @classmethod
    def learn(
        cls,
        trees: Sequence[am.Tree],
        framework: Framework,
        rules: RuleSettings,
        resources: Resources,
    ) -> TreeInventory:
        lexical = learn_inventory([_nodes(tree) for tree in trees], framework, rules, resources)
        vocabulary = am.Vocabulary.from_trees(trees)
        labels = {label for constant in vocabulary.constants for _, label, _ in constant.edges}
        lexical.edge_labels = sorted(label for label in labels if not label.startswith(COMPONENT))
        return cls(**vars(lexical), vocabulary=vocabulary)

    @property
    def tags(self) -> list[dict[str, Any]]:
        return self.feature_values[0]

    def encode(self, tree: am.Tree) -> tuple[Target, am.Targets]:
        """The lemma and the tag of each word that is a node, and the tree over all words."""
        return encode(_nodes(tree), self), self.vocabulary.encode(tree)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"vocabulary": self.vocabulary.to_dict()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> TreeInventory:
        lexical = Inventory.from_json({k: v for k, v in data.items() if k != "vocabulary"})
        return cls(**vars(lexical), vocabulary=am.Vocabulary.from_dict(data["vocabulary"]))


def decompose_text(graph: Graph, framework: str | None) -> am.Tree:
    """The tree of a graph whose text between nodes is split as it will be in parsing.

    Raises:
        DecompositionError: If there is none.
    """
    anchors = {anchor for node in graph.nodes for anchor in node.anchors}
    starts = split_words(tokenize(graph.input or "")).starts
    spans: list[tuple[int, int]] = []
    for start, end in token_spans(graph):
        inner = starts[bisect_right(starts, start) : bisect_left(starts, end)]
        spans += [(start, end)] if (start, end) in anchors else pairwise([start, *inner, end])
    return am.decompose(graph, framework, tokens=spans)


def derive(
    prediction: TreePrediction, words: Tokens, inventory: TreeInventory, decoder: am.Decoder
) -> tuple[am.Tree, Graph]:
    """The best well-typed tree and its graph, both anchored at the offsets of `words`."""
    p, phrase = prediction, inventory.read(words)
    tokens = (
        am.Token(
            form,
            best_text(p.lemmas[i], inventory.labels, phrase.at([i]))[0] or form,
            inventory.tags[p.tags[i]].get("pos", BLANK),
            anchor=(words.starts[i], words.ends[i]),
        )
        for i, form in enumerate(words.forms)
    )
    # Evaluation keeps anchors only if there is an input, though it never reads it.
    sentence = am.Tree.of(tokens, framework=inventory.framework, input="")
    tree = decoder.decode(sentence, p.heads, p.operations, p.constants, p.labels).tree
    graph = am.to_graph(tree)
    _add_scores(graph, tree, np.exp(p.arcs).tolist())
    # Nothing teaches the network the lemma or the tag of a word without a node.
    blanked = {
        position: replace(word, lemma=BLANK, pos=BLANK)
        for position, word in enumerate(tree.words, 1)
        if not word.is_node
    }
    return replace(tree.with_tokens(blanked), input=None), graph


def _add_scores(graph: Graph, tree: am.Tree, arcs: list[list[float]]) -> None:
    """A node is as sure as that its word is used, and an edge as the attachments that make it."""
    for node in graph.nodes:
        node.score = 1 - arcs[node.id][0]
    heads = [token.head for token in tree.tokens]
    for edge in graph.edges:
        ends = (edge.source, edge.target)
        dependents = [a for a, b in (ends, ends[::-1]) if heads[a] == b + 1] or ends
        edge.score = min(arcs[i][heads[i]] for i in dependents)


def _nodes(tree: am.Tree) -> Aligned:
    nodes = [
        AlignedNode((i,), word.lemma, features=json.dumps({"pos": word.pos}))
        for i, word in enumerate(tree.words)
        if word.is_node
    ]
    return Aligned(in_a_row([word.form for word in tree.words]), nodes, [], (tree.framework, 0), [])
