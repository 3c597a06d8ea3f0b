"""PERIN's optimizer, in the form that `spacy train` expects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from spacy.util import registry
from thinc.api import Optimizer
from torch import nn

from spacy_perin.network.optimization import Clipping, Decay, ParameterGroup, Schedule

Role = Literal["encoder", "decoder", "loss_weights"]


class GroupedAdamW(Optimizer):
    """Fused AdamW groups for this package's networks; Thinc's Adam for other components."""

    def __init__(
        self,
        schedules: dict[Role, Schedule],
        weight_decays: dict[Role, float],
        *,
        beta1: float,
        beta2: float,
        eps: float,
        clipping: Clipping,
    ) -> None:
        rate, decay = schedules["decoder"].peak, weight_decays["decoder"]
        super().__init__(rate, L2=decay, beta1=beta1, beta2=beta2, eps=eps, use_averages=False)
        self.rates = schedules
        self.weight_decays = weight_decays
        self.clipping = clipping
        self.groups: dict[int, ParameterGroup] = {}

    def group(self, role: Role, parameters: Sequence[nn.Parameter]) -> ParameterGroup:
        """The group of these parameters, made when they are first seen."""
        key = id(parameters[0])
        if key not in self.groups:
            self.groups[key] = ParameterGroup(
                parameters,
                self.rates[role],
                weight_decay=self.weight_decays[role],
                betas=(self.b1, self.b2),
                eps=self.eps,
                clipping="none" if role == "loss_weights" else self.clipping,
            )
        return self.groups[key]


@registry.optimizers("spacy_perin.AdamW.v1")
def make_optimizer(
    learn_rate: float = 6e-4,
    encoder_learn_rate: float = 6e-5,
    gradnorm_learn_rate: float = 1e-3,
    weight_decay: float = 1.2e-6,
    encoder_weight_decay: float = 1e-2,
    warmup_steps: int = 6000,
    encoder_delay: int = 2000,
    decay: Decay = "inverse_sqrt",
    total_steps: int | str = 0,
    beta1: float = 0.9,
    beta2: float = 0.98,
    eps: float = 1e-8,
    clipping: Clipping = "median",
) -> Optimizer:
    """The defaults are the published ones. Only the linear decay reads `total_steps`.

    `nlp.create_optimizer` leaves a variable there as text; a loop of one's own has no known end.
    """
    end = 0 if isinstance(total_steps, str) else total_steps
    delayed = Schedule(encoder_learn_rate, encoder_delay, warmup_steps, decay, end)
    return GroupedAdamW(
        {
            "encoder": delayed,
            "decoder": replace(delayed, peak=learn_rate, delay=0),
            "loss_weights": replace(delayed, peak=gradnorm_learn_rate),
        },
        {"encoder": encoder_weight_decay, "decoder": weight_decay, "loss_weights": 0.0},
        beta1=beta1,
        beta2=beta2,
        eps=eps,
        clipping=clipping,
    )
