"""PERIN as Thinc holds it: from gold graphs to gradients, and from encodings to graphs."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import torch
from thinc.api import Optimizer

from spacy_perin.coding import (
    Aligned,
    Calibration,
    Inventory,
    Priors,
    Resources,
    align,
    assemble,
    encode,
    learn_inventory,
)
from spacy_perin.coding.noise import Lesson, Noise
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.network import peers
from spacy_perin.network.batching import by_length
from spacy_perin.network.encoder import Encoder
from spacy_perin.network.losses import task_losses
from spacy_perin.network.perin import Perin
from spacy_perin.network.prediction import predict
from spacy_perin.network.settings import LossSettings, NetworkSettings
from spacy_perin.pipeline.features import Features
from spacy_perin.pipeline.shim import ModuleShim
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Tokens


class PerinShim(ModuleShim[Perin]):
    kind = Perin

    def __init__(
        self, network: NetworkSettings, loss: LossSettings, rules: RuleSettings, noise: Noise
    ) -> None:
        super().__init__("auto")
        self.network = network
        self.loss = loss
        self.rules = rules
        self.noise = noise

    def initialize(
        self,
        graphs: Sequence[Graph],
        framework: Framework,
        resources: Resources,
        encoder: Encoder,
        labels: dict[str, Any] | None,
    ) -> list[Lesson]:
        """Build an untrained network for these graphs. Returns the lesson of each."""
        aligned = [_align(graph, framework, self.network) for graph in graphs]
        if labels is None:
            inventory = learn_inventory(aligned, framework, self.rules, resources)
        else:
            inventory = replace(Inventory.from_json(labels), calibration=Calibration())
        lessons = [Lesson(graph.tokens, encode(graph, inventory)) for graph in aligned]
        module = Perin(
            self.network, inventory, encoder_width=encoder.width, encoder_layers=encoder.n_layers
        )
        targets = (lesson.target for lesson in lessons)
        module.set_priors(Priors.count(targets, inventory, self.network.fertility))
        self.hold(module)
        return lessons

    def lesson(self, graph: Graph, framework: Framework) -> Lesson:
        aligned = _align(graph, framework, self.module.settings)
        return Lesson(aligned.tokens, encode(aligned, self.module.inventory))

    def overflows(self, lesson: Lesson) -> bool:
        return len(lesson.target) > len(lesson.tokens) * self.module.settings.fertility

    def learn(self, lessons: Sequence[Lesson], features: Features) -> float:
        """Add to the gradients. Returns the sum of the tasks' losses."""
        if self.noise != Noise():  # a checkpoint has PyTorch's random state
            lessons = self.noise.apply(lessons, Random(int(torch.randint(2**62, ()))))
        own, weight = peers.share(lessons, lambda lesson: len(lesson.tokens))
        sentences, targets = zip(*own, strict=True)
        encodings, budget, settings = features(sentences), self.budget(is_train=True), self.loss
        with self.running(is_train=True) as module:
            losses = task_losses(module, sentences, encodings, targets, settings, budget, weight)
        weighted = torch.stack(losses)
        totals = peers.total(weighted)
        if settings.gradnorm:
            balance, shared = module.gradnorm, list(module.decoder[-1].parameters())
            balance.observe(totals, len(lessons))
            balance.backward(losses, shared, settings.gradnorm_alpha, settings.gradnorm_interval)
            weighted = weighted * balance.weights.detach()
        weighted.sum().backward()
        return totals.sum().item()

    def parse(
        self, passages: Sequence[Tokens], features: Features, framework: Framework
    ) -> list[Graph]:
        graphs: dict[int, Graph] = {}
        for group in by_length([len(passage) for passage in passages], self.budget(is_train=False)):
            batch = [passages[i] for i in group]
            encodings = features(batch)
            with self.running(is_train=False) as module:
                predictions = predict(module, batch, encodings)
            for i, prediction in zip(group, predictions, strict=True):
                graphs[i] = assemble(prediction, passages[i], module.inventory, framework)
        return [graphs[i] for i in range(len(passages))]

    def finish_update(self, optimizer: Optimizer) -> None:
        if not self.is_loaded:
            return
        weights = self.module.gradnorm.weights
        self.step(optimizer, "decoder", [p for p in self.module.parameters() if p is not weights])
        if self.loss.gradnorm:
            moves = weights.grad is not None
            self.step(optimizer, "loss_weights", [weights])
            if moves:
                self.module.gradnorm.normalize()


def _align(graph: Graph, framework: Framework, settings: NetworkSettings) -> Aligned:
    return align(graph, framework, property_nodes=settings.properties == "nodes")
