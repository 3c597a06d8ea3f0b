"""The classes that a network scores for an AM parser, and trees as indices into them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .constants import Constant
from .trees import Tree

NO_TARGET = -1


class Targets(NamedTuple):
    """One integer for each token, the artificial root included.

    `heads` are positions, with 0 for the root and for ignored tokens. The others are indices
    into a vocabulary, or `NO_TARGET` where a token has nothing to predict or nothing known.
    """

    heads: NDArray[np.int64]
    operations: NDArray[np.int64]
    constants: NDArray[np.int64]
    labels: NDArray[np.int64]


@dataclass(frozen=True)
class Vocabulary:
    """`APP` and `MOD` operations, constants, and lexical labels."""

    operations: tuple[str, ...]
    constants: tuple[Constant, ...]
    labels: tuple[str, ...]

    @staticmethod
    def from_trees(trees: Iterable[Tree]) -> Vocabulary:
        """Everything that some trees use, in an order that does not depend on theirs."""
        operations: set[str] = set()
        constants: set[Constant] = set()
        labels: set[str] = set()
        for tree in trees:
            operations.update(token.operation for token in tree.words if token.head)
            constants.update(token.constant for token in tree.tokens if token.constant)
            labels.update(token.label for token in tree.words if token.is_node)
        return Vocabulary(
            tuple(sorted(operations)), tuple(sorted(constants, key=_written)), tuple(sorted(labels))
        )

    @staticmethod
    def from_dict(data: dict[str, Any]) -> Vocabulary:
        constants = tuple(Constant.parse(*pair) for pair in data["constants"])
        return Vocabulary(tuple(data["operations"]), constants, tuple(data["labels"]))

    def to_dict(self) -> dict[str, Any]:
        """Lists of strings, ready for JSON."""
        constants = list(map(_written, self.constants))
        return {"operations": [*self.operations], "constants": constants, "labels": [*self.labels]}

    def encode(self, tree: Tree) -> Targets:
        """What a network should predict for a tree."""
        labels = [word.label if word.is_node else None for word in tree.words]
        columns: list[Sequence[Hashable]] = [
            [token.operation for token in tree.tokens],
            [token.constant for token in tree.tokens],
            [*labels, None],
        ]
        indices = (
            np.array([index.get(item, NO_TARGET) for item in column], np.int64)
            for index, column in zip(self._indices, columns, strict=True)
        )
        return Targets(np.array([token.head for token in tree.tokens], np.int64), *indices)

    @cached_property
    def _indices(self) -> list[dict[Hashable, int]]:
        classes = (self.operations, self.constants, self.labels)
        return [{item: index for index, item in enumerate(items)} for items in classes]


def _written(constant: Constant) -> list[str]:
    return [str(constant), str(constant.type)]
