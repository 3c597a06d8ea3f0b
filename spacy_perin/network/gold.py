"""The targets of a batch as padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from spacy_perin.coding import Inventory, Target
from spacy_perin.coding.targets import UNKNOWN
from spacy_perin.network.batching import length_mask, pad, send


@dataclass
class Gold:
    """See `Target`. `labels` and each of `texts` mark the right classes, (B, N, classes).

    The rows of `edges` and `placed` start with the number of their sentence.
    """

    mask: Tensor
    labels: Tensor
    texts: list[Tensor]
    placed: Tensor
    anchors: Tensor
    features: Tensor
    is_property: Tensor
    is_top: Tensor
    edges: Tensor

    @classmethod
    def of(cls, targets: Sequence[Target], inventory: Inventory, device: torch.device) -> Gold:
        labels = _marks([t.labels for t in targets], inventory.labels.n_classes, device)
        placed = _numbered([t.placed for t in targets], device)
        has_places = labels.new_zeros(labels.shape[:2])
        has_places[placed[:, 0], placed[:, 1]] = True
        return cls(
            mask=length_mask([len(target) for target in targets], device),
            labels=torch.where(has_places[..., None], labels, _or_any(labels)),
            texts=[
                _or_any(_marks([t.texts[i] for t in targets], rules.n_classes, device))
                for i, rules in enumerate(inventory.texts.values())
            ],
            placed=placed,
            anchors=pad([t.anchors for t in targets], device),
            features=pad([t.features for t in targets], device, UNKNOWN),
            is_property=pad([t.is_property for t in targets], device),
            is_top=pad([t.is_top for t in targets], device),
            edges=_numbered([t.edges for t in targets], device),
        )

    def labels_at(self, tokens: Tensor) -> Tensor:
        """The right classes of each node, given the token of its query, (B, N)."""
        if not len(self.placed):
            return self.labels
        sentence, node, token, number = self.placed.unbind(1)
        here = tokens[sentence, node] == token
        labels = self.labels.clone()
        labels[sentence[here], node[here], number[here]] = True
        return _or_any(labels)


def _numbered(tables: list[NDArray[np.int64]], device: torch.device) -> Tensor:
    numbers = np.arange(len(tables)).repeat([len(table) for table in tables])
    return send(np.column_stack([numbers, np.concatenate(tables)]), device)


def _or_any(marks: Tensor) -> Tensor:
    """Where no rule gives a node's label, any class but null is right."""
    is_rule = torch.arange(marks.shape[2], device=marks.device) > 0
    return marks | (is_rule & ~marks.any(2, keepdim=True))


def _marks(sentences: list[list[list[int]]], n_classes: int, device: torch.device) -> Tensor:
    shape = len(sentences), max(1, *map(len, sentences)), n_classes
    cells = [
        (b * shape[1] + n) * n_classes + c
        for b, nodes in enumerate(sentences)
        for n, classes in enumerate(nodes)
        for c in classes
    ]
    marks = torch.zeros(shape, dtype=torch.bool, device=device)
    marks.view(-1).index_fill_(0, send(np.array(cells, np.int64), device), True)
    return marks
