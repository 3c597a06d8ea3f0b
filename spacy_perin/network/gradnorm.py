"""GradNorm (Chen et al. 2018): loss weights that keep the tasks learning at a like pace."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from spacy_perin.network import peers

_DECAY = 0.9
_LEAST_WEIGHT = 1e-4


class GradNorm(nn.Module):
    """Learned loss weights `w` that sum to 1.

    With `G_j` the gradient norm of `w_j L_j` on shared weights, and `r_j` the task's relative
    `L_j / L_j(0)`, they minimise `sum_j |G_j - mean(G) r_j^alpha|`. `L_j(0)` is a moving
    average that stops after the first epoch.
    """

    first_losses: Tensor
    norms: Tensor
    sentences_left: Tensor
    steps: Tensor

    def __init__(self, n_tasks: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.full((n_tasks,), 1 / n_tasks))
        self.register_buffer("first_losses", torch.zeros(n_tasks))
        self.register_buffer("sentences_left", torch.zeros((), dtype=torch.long))
        self.register_buffer("norms", torch.zeros(n_tasks))
        self.register_buffer("steps", torch.zeros((), dtype=torch.long))

    def observe(self, losses: Tensor, n_sentences: int) -> None:
        first = self.first_losses
        moved = torch.where(self.sentences_left > 0, first.lerp(losses, 1 - _DECAY), first)
        first.copy_(torch.where(first > 0, moved, losses))
        self.sentences_left -= n_sentences

    def backward(
        self, losses: Sequence[Tensor], shared: Sequence[Tensor], alpha: float, interval: int
    ) -> None:
        """Add to the gradient of the weights. The losses' graph is kept.

        The norms take a backward pass for each task, so they are measured once in `interval` calls.
        """
        if self.steps % interval == 0:
            for norm, loss in zip(self.norms, losses, strict=True):
                gradients = torch.autograd.grad(loss, shared, retain_graph=True)
                peers.add_up(gradients)
                norm.copy_(nn.utils.get_total_norm(gradients))
        self.steps += 1
        progress = peers.total(torch.stack(list(losses))) / self.first_losses.clamp(min=1e-8)
        weighted = self.weights * self.norms
        target = weighted.detach().mean() * (progress / progress.mean().clamp(min=1e-8)) ** alpha
        torch.autograd.backward((weighted - target).abs().sum())

    @torch.no_grad()
    def normalize(self) -> None:
        self.weights.clamp_(min=_LEAST_WEIGHT).div_(self.weights.sum())
