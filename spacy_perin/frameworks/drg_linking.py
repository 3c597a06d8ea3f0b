"""The edges of a parsed DRG, in which roles are still edges and constants have no quotes."""

import re

import numpy as np
from numpy.typing import NDArray

from spacy_perin.frameworks.linking import LIKELY, PLAUSIBLE, Candidates, choose_pairs
from spacy_perin.graph import Edge

IN = "in"
ROLE = "role "
CONSTANT = "constant"
_SENSE = re.compile(r"\.[nvar]\.\d+$")
_SURE = 3.0
"""The logit that a second label needs between the same two nodes."""


def link_by_kind(candidates: Candidates) -> list[Edge]:
    """The top is a box, only boxes have discourse relations, and one box holds each concept.

    The boxes are connected among themselves, and so are the other nodes where that is plausible.
    A box that holds nothing and governs no other box is left unlinked.
    """
    for node in candidates.nodes:  # a concept is a WordNet sense, whatever the flag's head says
        if node.label is not None:
            node.properties = {} if _SENSE.search(node.label) else {CONSTANT: True}
    is_box = np.array([node.label is None for node in candidates.nodes])
    is_concept = np.array([not node.properties for node in candidates.nodes]) & ~is_box
    labels = np.array(candidates.labels)
    is_role, holds = np.char.startswith(labels, ROLE), labels == IN
    from_box = np.where(holds, is_concept[:, None], is_box[:, None])
    allowed = is_role | (is_box[:, None, None] & from_box)
    candidates.label_logits = np.where(allowed, candidates.label_logits, -np.inf)
    logits = candidates.label_logits
    second_choices = logits < logits.max(2, keepdims=True).clip(max=_SURE)
    candidates.restrict(once=is_role, barred=second_choices | (is_box[:, None, None] & is_role))

    presence, used = candidates.presence.copy(), np.ones_like(is_box)
    if is_box.any():
        governs = labels[candidates.label_logits.argmax(2)] != "PRESUPPOSITION"
        np.fill_diagonal(governs, False)
        used = ~is_box | ((presence >= LIKELY) & governs)[:, is_box].any(1)
        used[_give_boxes(presence, is_box, is_concept)] = True
        tops = is_box & used if used[is_box].any() else is_box
        candidates.tops = [int(np.where(tops, candidates.top_logits, -np.inf).argmax())]
        used[candidates.tops] = True
    _connect(presence, np.flatnonzero(is_box & used), least=0.0)
    _connect(presence, np.flatnonzero(~is_box), least=PLAUSIBLE)
    pairs = choose_pairs(presence, presence.size, lambda i, j: bool(used[i] and used[j]))
    return candidates.edges(pairs)


def _give_boxes(
    presence: NDArray[np.float32], is_box: NDArray[np.bool_], is_concept: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Make each concept's likeliest box certain, and rule out the others. Returns those boxes."""
    boxes, concepts = np.flatnonzero(is_box), np.flatnonzero(is_concept)
    likeliest: NDArray[np.intp] = boxes[presence[np.ix_(boxes, concepts)].argmax(0)]
    presence[np.ix_(is_box, ~is_box)] = 0
    presence[likeliest, concepts] = 1
    return likeliest


def _connect(presence: NDArray[np.float32], nodes: NDArray[np.intp], least: float) -> None:
    """Make certain the likeliest edges that connect these nodes."""
    among = presence[np.ix_(nodes, nodes)]
    for source, target in choose_pairs(among, among.size, least=least):
        presence[nodes[source], nodes[target]] = 1
