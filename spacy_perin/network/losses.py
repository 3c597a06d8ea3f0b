"""The permutation-invariant loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_perin.coding import Target
from spacy_perin.coding.targets import UNKNOWN
from spacy_perin.network import peers
from spacy_perin.network.batching import by_length, pad, take
from spacy_perin.network.encoder import Encoding
from spacy_perin.network.gold import Gold
from spacy_perin.network.matching import Proposals, break_ties, match
from spacy_perin.network.packing import Packing
from spacy_perin.network.perin import Perin, Queries
from spacy_perin.network.settings import LossSettings
from spacy_perin.text import Tokens

_IMPOSSIBLE = -1e4

Cells = tuple[Tensor, Tensor]
"""The loss of each cell, and the mask of the cells that count."""


def task_losses(
    network: Perin,
    sentences: Sequence[Tokens],
    encodings: Sequence[Encoding],
    targets: Sequence[Target],
    settings: LossSettings,
    budget: int,
    weight: int = 1,
) -> list[Tensor]:
    """One loss for each of `network.tasks`, averaged over the whole batch.

    The batch runs in groups of at most `budget` padded tokens. With several processes, these
    sentences are one's share with its `weight`, and the processes' losses add up to the batch's.
    """
    parts: dict[str, list[Cells]] = {task: [] for task in network.tasks}
    for group in by_length([len(sentence) for sentence in sentences], budget):
        queries = network([sentences[i] for i in group], [encodings[i] for i in group])
        for task, cells in _cells(network, queries, [targets[i] for i in group], settings).items():
            parts[task].append(cells)
    totals = [
        torch.stack([torch.where(mask, loss, 0).sum() for loss, mask in part]).sum()
        for part in parts.values()
    ]
    sizes = torch.tensor([len(targets), sum(map(len, targets))])
    n_sentences, n_nodes = peers.total(weight * sizes).tolist()
    n_nodes = max(n_nodes, n_sentences)
    if settings.average == "nodes":
        return [weight * total / n_nodes for total in totals]
    counts = [torch.stack([mask.sum() for _, mask in part]).sum() for part in parts.values()]
    n_cells = peers.total(weight * torch.stack(counts)).clamp(min=1)
    scale = weight * n_nodes / n_sentences / network.mean_nodes
    return [scale * total / n for total, n in zip(totals, n_cells, strict=True)]


def label_loss(log_probabilities: Tensor, right: Tensor, settings: LossSettings) -> Tensor:
    """The smoothed focal loss (Lin et al. 2017) where `right` marks one or more classes.

    With `shared` targets, as published, the right classes share the target probability
    equally. With `summed` ones, it is their total probability that counts.
    """
    smoothing = settings.label_smoothing
    if settings.label_target == "shared":
        share = (1 - smoothing) / right.sum(-1, keepdim=True)
        target = torch.where(right, share, smoothing / max(right.shape[-1] - 1, 1))
        loss = -(target * log_probabilities).sum(-1)
        hit = (target * log_probabilities.exp()).sum(-1)
    else:
        loss = _summed_loss(log_probabilities, right)
        hit = (-loss).exp()
        if smoothing:
            loss = loss.lerp(-log_probabilities.mean(-1), smoothing)
    if not settings.focal_power:
        return loss
    return loss * (1 - hit).clamp(min=1e-6).pow(settings.focal_power)


def _summed_loss(log_probabilities: Tensor, right: Tensor) -> Tensor:
    return -torch.where(right, log_probabilities, _IMPOSSIBLE).logsumexp(-1)


def _cells(
    network: Perin, refined: Queries, targets: Sequence[Target], settings: LossSettings
) -> dict[str, Cells]:
    queries = Proposals.of(network, refined)
    gold = Gold.of(targets, network.inventory, queries.mask.device)
    chosen = match(network, queries, gold, settings)
    mask, chosen = chosen >= 0, chosen.clamp(min=0)
    packing = Packing([max(len(target), 1) for target in targets], mask.device)
    nodes = network.nodes(refined, packing.pack(refined.packing.rows(chosen)), packing)
    tokens = take(queries.tokens, chosen)
    presence = network.edge(nodes, nodes, tokens, tokens)[..., 0]
    if any(target.twins for target in targets):
        order = _twin_order(presence, mask, targets, settings)
        chosen, nodes, tokens = take(chosen, order), take(nodes, order), take(tokens, order)
        presence = take(take(presence, order).mT, order).mT

    cells = {
        "label": _label_cells(queries, chosen, mask, gold.labels_at(tokens), settings),
        **_edge_cells(network, presence, nodes, tokens, mask, gold),
    }
    tops = network.top(nodes)[..., 0].float()
    if network.inventory.many_tops:
        cells["top"] = _binary(tops, gold.is_top), mask
    else:
        cells["top"] = -tops.masked_fill(~mask, _IMPOSSIBLE).log_softmax(1), gold.is_top & mask
    if network.anchor is not None and queries.anchors is not None:
        logits = take(queries.anchors, chosen)
        anchors, anchor_mask = network.anchor.loss(logits, gold.anchors, queries.token_mask)
        cells["anchor"] = anchors, anchor_mask & mask[..., None]
    if network.is_property is not None:
        cells["is_property"] = _binary(network.is_property(nodes)[..., 0], gold.is_property), mask
    for i, (group, head) in enumerate(
        zip(network.inventory.features, network.features, strict=True)
    ):
        cells[f"feature {group}"] = _categorical(head(nodes), gold.features[..., i]), mask
    if network.texts:
        texts = [
            _summed_loss(head(nodes).float().log_softmax(-1), right)
            for head, right in zip(network.texts, gold.texts, strict=True)
        ]
        cells["texts"] = torch.stack(texts).sum(0), mask
    return cells


def _label_cells(
    queries: Proposals, chosen: Tensor, mask: Tensor, right: Tensor, settings: LossSettings
) -> Cells:
    """A matched query should give its node's label, and every other one null."""
    null = torch.arange(queries.labels.shape[2], device=mask.device) == 0
    plain = settings.label_target == "summed" and not settings.label_smoothing
    width = 1 if plain else len(null)  # only the null class matters then
    unmatched = label_loss(queries.labels[..., :width], null[:width], settings)
    matched = label_loss(take(queries.labels, chosen), right, settings)
    taken = torch.zeros_like(queries.mask, dtype=torch.long).scatter_add(1, chosen, mask.long())
    return torch.cat([unmatched, matched], 1), torch.cat([queries.mask & (taken == 0), mask], 1)


def _edge_cells(
    network: Perin, presence: Tensor, nodes: Tensor, tokens: Tensor, mask: Tensor, gold: Gold
) -> dict[str, Cells]:
    sentence, source, target, label, attributes = gold.edges.unbind(1)
    pairs = mask[:, :, None] & mask[:, None]
    pairs &= ~torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
    linked = torch.zeros_like(pairs)
    linked[sentence, source, target] = True

    logits = network.edge_label(nodes, nodes, tokens, tokens)
    labels = pairs.new_zeros(*pairs.shape, logits.shape[3] + 1)  # the last is for UNKNOWN
    labels[sentence, source, target, label] = True
    known = labels[..., :-1].any(3) & pairs
    label_losses = _binary(logits[known], labels[known][:, :-1])
    cells = {
        "edge": (_binary(presence, linked), pairs),
        "edge_label": (label_losses, torch.ones_like(label_losses, dtype=torch.bool)),
    }
    if network.edge_attribute is not None:
        logits = network.edge_attribute(nodes, nodes, tokens, tokens)[sentence, source, target]
        cells["edge_attribute"] = _categorical(logits, attributes), pairs[sentence, source, target]
    return cells


def _twin_order(
    presence: Tensor, mask: Tensor, targets: Sequence[Target], settings: LossSettings
) -> Tensor:
    orders = []
    batch = zip(presence.detach().cpu().numpy(), mask.cpu().numpy(), targets, strict=True)
    for logits, matched, target in batch:
        twins = [[node for node in group if matched[node]] for group in target.twins]
        edges = target.edges[matched[target.edges[:, :2]].all(1), :2]
        orders.append(
            break_ties(logits, edges, twins, settings.max_permutations)
            if twins
            else np.arange(len(logits))
        )
    return pad(orders, mask.device)


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits.float(), truth.float(), reduction="none")


def _categorical(logits: Tensor, classes: Tensor) -> Tensor:
    losses = cross_entropy(
        logits.flatten(0, -2).float(), classes.flatten(), ignore_index=UNKNOWN, reduction="none"
    )
    return losses.view_as(classes)
