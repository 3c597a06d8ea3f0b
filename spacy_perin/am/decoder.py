"""The typed fixed-tree decoder (Groschwitz et al. 2018), on plain arrays of scores.

It fixes the best unlabelled tree, and then chooses constants and operations bottom-up. Since
modifiers come first, whether a child can modify its head or fill a source depends only on the
head's lexical type. So one pass over the children suffices, with the filled sources as its state.
"""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..graph.spanning import best_spanning_tree
from .banks import free_name
from .constants import LEX, Constant
from .trees import BLANK, COMPONENT, IGNORE, ROOT, TOP, Tree
from .types import Type
from .vocabulary import Vocabulary

_EMPTY = Type()
_BARE = Constant(_EMPTY)
_ONE_TOP = Constant.of(Type.of([TOP]), [(LEX, TOP, TOP)])
# Reached only by types of over eight sources.
_MAX_STATES = 256
_HUGE = 1e9
_ROUNDING = 1e-9


class Decoding(NamedTuple):
    """A well-typed tree, and the positions of the tokens that did not fit under their heads."""

    tree: Tree
    detached: list[int]


class _Attachment(NamedTuple):
    """A child with one of its term types. The operation is None if it is detached."""

    child: int
    operation: str | None
    type: Type


class _Analysis(NamedTuple):
    score: float
    constant: Constant
    attachments: tuple[_Attachment, ...]


_Chart = dict[int, dict[Type, _Analysis]]


class Decoder:
    """Turns scores into trees. Scores are added, so they should be log-probabilities or logits.

    Every array has one row for each token, and the last row is the artificial root's.

    Args:
        n_types: How many of its best lexical types a token tries, each with its best constant.
            It may also fall back on a bare node.
        penalty: The cost of detaching a child, which then heads a component of its own.
        require_top: Whether each sentence that has a word must get a node and a top.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        n_types: int = 6,
        penalty: float = 100.0,
        require_top: bool = False,
    ) -> None:
        self.vocabulary = vocabulary
        self.n_types = n_types
        self.penalty = penalty
        self.require_top = require_top
        self._operations = {name: index for index, name in enumerate(vocabulary.operations)}
        self._constants = {constant: index for index, constant in enumerate(vocabulary.constants)}
        labels = [{label for _, label, _ in constant.edges} for constant in vocabulary.constants]
        of_root = np.array([any(x.startswith(COMPONENT) for x in xs) for xs in labels], bool)
        self._word_constants = np.flatnonzero(~of_root)
        self._root_constants = np.flatnonzero(
            [TOP in x for x in labels] if require_top else of_root
        )

    def choose_heads(self, scores: ArrayLike) -> NDArray[np.int64]:
        """The position of each token's head in the best tree; 0 for the root and ignored words.

        Args:
            scores: [tokens, 1 + tokens]. Column 0 is for ignoring the word, which is done where
                it beats every head. Column j is for the head at position j.
        """
        size = len(np.atleast_1d(scores))
        arcs = _finite("heads", scores, (size, size + 1))
        arcs[np.arange(size), np.arange(size) + 1] = -np.inf
        margins = arcs[:-1, 1:].max(axis=1) - arcs[:-1, 0]
        used = np.flatnonzero(margins >= 0)
        if self.require_top and len(margins) and not len(used):
            used = margins.argmax(keepdims=True)
        rows = np.concatenate([[size - 1], used])
        heads = np.zeros(size, np.int64)
        heads[used] = rows[best_spanning_tree(arcs[rows][:, rows + 1])[1:]] + 1
        return heads

    def decode(
        self,
        sentence: Tree,
        heads: ArrayLike,
        operations: ArrayLike,
        constants: ArrayLike,
        labels: ArrayLike,
    ) -> Decoding:
        """The best well-typed tree with these heads.

        Args:
            sentence: Supplies the words; any analysis that it has is replaced.
            heads: [tokens], from `choose_heads`.
            operations: [tokens, operations]: scores for the edge from that head.
            constants: [tokens, constants].
            labels: [tokens, labels].
        """
        root, vocabulary = len(sentence.tokens), self.vocabulary
        operation_scores = _finite("operations", operations, (root, len(vocabulary.operations)))
        constant_scores = _finite("constants", constants, (root, len(vocabulary.constants)))
        label_scores = _finite("labels", labels, (root, len(vocabulary.labels)))
        children: dict[int, list[int]] = {}
        for position, head in enumerate(_finite("heads", heads, (root,))[:-1].tolist(), 1):
            children.setdefault(int(head), []).append(position)
        order = [root]
        for position in order:
            order += children.get(position, [])
        edges = {
            position: {c: operation_scores[c - 1].tolist() for c in children.get(position, [])}
            for position in reversed(order)
        }
        # A trained model's first choices usually fit together, and then no others can do better.
        used = np.array(order) - 1
        bound = constant_scores[used].max(axis=1, initial=-_HUGE).sum()
        bound += operation_scores[used[1:]].max(axis=1, initial=-self.penalty).sum()
        chart = self._chart(edges, constant_scores, n_types=1)
        if chart[root][_EMPTY].score < bound - _ROUNDING:
            chart = self._chart(edges, constant_scores, self.n_types)
        names = [vocabulary.labels[row.argmax()] if row.size else BLANK for row in label_scores]
        return _read_off(sentence, chart, names)

    def _chart(
        self, edges: dict[int, dict[int, list[float]]], constants: NDArray[np.float64], n_types: int
    ) -> _Chart:
        """`edges` has each token after its children, with the operation scores of each child."""
        chart: _Chart = {}
        for position, below in edges.items():
            best = chart[position] = {}
            is_root = position == len(constants)
            for start in self._candidates(constants[position - 1], n_types, is_root, bool(below)):
                for type_, analysis in self._attach(start, below, chart, is_root):
                    if type_ not in best or analysis.score > best[type_].score:
                        best[type_] = analysis
        return chart

    def _candidates(
        self, scores: NDArray[np.float64], n_types: int, is_root: bool, has_children: bool
    ) -> list[_Analysis]:
        """The best constant of each of the best types, and one that is sure to work."""
        allowed = self._root_constants if is_root else self._word_constants
        best: dict[Type, _Analysis] = {}
        for index in allowed[np.argsort(-scores[allowed], kind="stable")]:
            if len(best) >= n_types:
                break
            constant = self.vocabulary.constants[index]
            best.setdefault(constant.type, _Analysis(float(scores[index]), constant, ()))
        needs_top = is_root and has_children and f"APP_{TOP}" in self._operations
        fallback = _ONE_TOP if needs_top else _BARE
        known = self._constants.get(fallback)
        score = scores.min(initial=0) if known is None else scores[known]
        best.setdefault(fallback.type, _Analysis(float(score), fallback, ()))
        return list(best.values())

    def _attach(
        self, start: _Analysis, children: dict[int, list[float]], chart: _Chart, is_root: bool
    ) -> Iterator[tuple[Type, _Analysis]]:
        """Each term type that a constant can reach with these children, and the best way there."""
        lexical = start.constant.type
        states: dict[frozenset[str], _Analysis] = {frozenset(): start}
        for child, scores in children.items():
            moves = self._moves(lexical, child, chart[child], scores, is_root)
            following: dict[frozenset[str], _Analysis] = {}
            for filled, (score, constant, attachments) in states.items():
                for source, (gain, attachment) in moves.items():
                    if source not in filled:
                        state = filled | {source} if source else filled
                        if state not in following or score + gain > following[state].score:
                            longer = (*attachments, attachment)
                            following[state] = _Analysis(score + gain, constant, longer)
            states = _pruned(following) if len(following) > _MAX_STATES else following
        for filled, analysis in states.items():
            if (term_type := _term_type(lexical, filled)) is not None:
                yield term_type, analysis

    def _moves(
        self,
        lexical: Type,
        child: int,
        analyses: dict[Type, _Analysis],
        scores: list[float],
        is_root: bool,
    ) -> dict[str, tuple[float, _Attachment]]:
        """A child's best way to fill each source, and under "" its best way to fill none."""
        moves = {"": (analyses[_EMPTY].score - self.penalty, _Attachment(child, None, _EMPTY))}
        for type_, analysis in analyses.items():
            for operation, fills in _allowed(lexical, type_):
                if operation in self._operations and (fills or not is_root):
                    gain = analysis.score + scores[self._operations[operation]]
                    if fills not in moves or gain > moves[fills][0]:
                        moves[fills] = (gain, _Attachment(child, operation, type_))
        return moves


@lru_cache(maxsize=2**16)
def _allowed(head: Type, child: Type) -> list[tuple[str, str]]:
    """The operations that can attach a term type to a lexical type, with the source they fill."""
    apply = [(f"APP_{a}", a) for a in sorted(head.sources) if head.request(a) == child]
    return apply + [(f"MOD_{a}", "") for a in sorted(child.origins) if child.can_modify(head, a)]


@lru_cache(maxsize=2**16)
def _term_type(lexical: Type, filled: frozenset[str]) -> Type | None:
    return None if lexical.waiting_for(filled) else lexical.without(*filled)


def _pruned(states: dict[frozenset[str], _Analysis]) -> dict[frozenset[str], _Analysis]:
    return dict(heapq.nlargest(_MAX_STATES, states.items(), key=lambda item: item[1].score))


def _read_off(sentence: Tree, chart: _Chart, labels: list[str]) -> Decoding:
    root = len(sentence.tokens)
    tokens = {
        position: replace(word, constant=None, label=BLANK, head=0, operation=IGNORE)
        for position, word in enumerate(sentence.words, 1)
    }
    detached = []
    whole = chart[root][_EMPTY]
    sources, edges = set(whole.constant.type.sources), set(whole.constant.edges)
    agenda = [(root, attachment) for attachment in whole.attachments]
    for head, (child, operation, type_) in agenda:
        _, constant, attachments = chart[child][type_]
        agenda += [(child, attachment) for attachment in attachments]
        if operation is None:
            detached.append(child)
            if not any(attachment.operation for attachment in attachments):
                continue  # A node without edges is not worth a component.
            source = free_name(COMPONENT, {COMPONENT, *sources})
            sources.add(source)
            edges.add((LEX, source, source))
            head, operation = root, f"APP_{source}"
        label = labels[child - 1] if LEX in constant.nodes else BLANK
        tokens[child] = replace(
            tokens[child], constant=constant, label=label, head=head, operation=operation
        )
    constant = Constant.of(Type.of(sources, whole.constant.type.edges), edges)
    tokens[root] = replace(sentence[root], constant=constant, head=0, operation=ROOT)
    return Decoding(sentence.with_tokens(tokens), sorted(detached))


def _finite(name: str, scores: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """A copy in which masked scores are merely very low, so that sums of them still compare."""
    array = np.asarray(scores, np.float64)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return np.clip(np.nan_to_num(array, nan=-_HUGE), -_HUGE, _HUGE)
