"""AdamW for one group of parameters, with its schedule and gradient clipping."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal

import torch
from torch import Tensor, nn

Decay = Literal["inverse_sqrt", "linear"]
Clipping = Literal["median", "norm", "none"]

_HISTORY = 1000
_FIRST_NORM = 0.1


@dataclass(frozen=True)
class Schedule:
    """Zero for `delay` steps, a linear rise to `peak`, then the decay.

    The linear decay reaches zero after `total_steps`; if that is 0, the rate stays at its peak.
    """

    peak: float
    delay: int
    warmup: int
    decay: Decay
    total_steps: int

    def __call__(self, step: int) -> float:
        """The rate of update number `step`, counted from 1."""
        t = step - self.delay
        if t <= self.warmup:
            return self.peak * t / self.warmup if t > 0 else 0.0
        if self.decay == "inverse_sqrt":
            return self.peak * sqrt(max(self.warmup, 1) / t)
        if not self.total_steps:
            return self.peak
        span = self.total_steps - self.delay - self.warmup
        return self.peak * max(0.0, 1 - (t - self.warmup - 1) / max(span, 1))


class ParameterGroup:
    """Counts its own steps, so the schedule moves under any training loop.

    `median` clipping is the published kind: each tensor's gradient is held to the median of
    its last 1,000 norms. `norm` holds the whole group's gradient to a norm of 1.
    """

    def __init__(
        self,
        parameters: Sequence[nn.Parameter],
        schedule: Schedule,
        *,
        weight_decay: float,
        betas: tuple[float, float],
        eps: float,
        clipping: Clipping,
    ) -> None:
        self.parameters = list(parameters)
        self.schedule = schedule
        self.clipping = clipping
        self.steps = 0
        self.adam = torch.optim.AdamW(self.parameters, 0.0, betas, eps, weight_decay, fused=True)
        self.norms = self.parameters[0].new_full((len(self.parameters), _HISTORY), _FIRST_NORM)

    @property
    def next_rate(self) -> float:
        return self.schedule(self.steps + 1)

    def step(self) -> None:
        if rate := self.next_rate:
            self._clip()
            self.adam.param_groups[0]["lr"] = rate
            self.adam.step()
        self.adam.zero_grad()
        self.steps += 1

    def _clip(self) -> None:
        gradients = {i: p.grad for i, p in enumerate(self.parameters) if p.grad is not None}
        if self.clipping == "norm":
            nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        elif self.clipping == "median" and gradients:
            rows = list(gradients)
            norms = torch.stack([torch.linalg.vector_norm(g) for g in gradients.values()])
            self.norms[rows, self.steps % _HISTORY] = norms
            scales = (self.norms[rows].median(1).values / (norms + 1e-6)).clamp(max=1)
            for gradient, scale in zip(gradients.values(), scales, strict=True):
                gradient.mul_(scale)

    def state(self) -> dict[str, Tensor]:
        moments = self.adam.state_dict()["state"]
        tensors = {f"{i}.{name}": t for i, state in moments.items() for name, t in state.items()}
        return tensors | {"steps": torch.tensor(self.steps), "norms": self.norms}

    def restore(self, tensors: dict[str, Tensor]) -> None:
        tensors = dict(tensors)
        self.steps = int(tensors.pop("steps"))
        self.norms.copy_(tensors.pop("norms"))
        state = self.adam.state_dict()
        state["state"] = {}
        for key, tensor in tensors.items():
            index, name = key.split(".")
            state["state"].setdefault(int(index), {})[name] = tensor
        self.adam.load_state_dict(state)
