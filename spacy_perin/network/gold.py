"""The targets of a batch as padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from spacy_perin.coding import Inventory, Target
from spacy_perin.coding.targets import UNKNOWN
from spacy_perin.network.batching import length_mask, pad


@dataclass
class Gold:
    """See `Target`. `labels` and each of `texts` mark the right classes, (B, N, classes).

    `edges` has rows of (sentence, source, target, label, attributes).
    """

    mask: Tensor
    labels: Tensor
    texts: list[Tensor]
    anchors: Tensor
    features: Tensor
    is_property: Tensor
    is_top: Tensor
    edges: Tensor

    @classmethod
    def of(cls, targets: Sequence[Target], inventory: Inventory, device: torch.device) -> "Gold":
        edges = [np.insert(target.edges, 0, i, axis=1) for i, target in enumerate(targets)]
        return cls(
            mask=length_mask([len(target) for target in targets], device),
            labels=_marks([t.labels for t in targets], inventory.labels.n_classes).to(device),
            texts=[
                _marks([t.texts[i] for t in targets], rules.n_classes).to(device)
                for i, rules in enumerate(inventory.texts.values())
            ],
            anchors=pad([t.anchors for t in targets], device),
            features=pad([t.features for t in targets], device, UNKNOWN),
            is_property=pad([t.is_property for t in targets], device),
            is_top=pad([t.is_top for t in targets], device),
            edges=torch.from_numpy(np.concatenate(edges)).to(device),
        )


def _marks(sentences: list[list[list[int]]], n_classes: int) -> Tensor:
    """Where no rule gives a node's label, any class but null is right."""
    marks = np.zeros((len(sentences), max(map(len, sentences)), n_classes), bool)
    cells = [
        (b, n, c) for b, nodes in enumerate(sentences) for n, cs in enumerate(nodes) for c in cs
    ]
    marks[tuple(np.array(cells, np.intp).reshape(-1, 3).T)] = True
    marks[~marks.any(2), 1:] = True
    return torch.from_numpy(marks)
