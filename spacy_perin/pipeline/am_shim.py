"""The AM parser as Thinc holds it: from gold trees to gradients, and from encodings to graphs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from thinc.api import Optimizer

from spacy_perin import am
from spacy_perin.am.banks import BANKS
from spacy_perin.coding import Calibration, Resources, Target
from spacy_perin.coding.derivations import TreeInventory, decompose_text, derive
from spacy_perin.errors import PipelineError
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.network import peers
from spacy_perin.network.am import AmNetwork, AmSettings
from spacy_perin.network.am_losses import tree_loss
from spacy_perin.network.am_prediction import predict_trees
from spacy_perin.network.batching import by_length
from spacy_perin.network.encoder import Encoder
from spacy_perin.pipeline import derivations
from spacy_perin.pipeline.features import Features
from spacy_perin.pipeline.shim import ModuleShim
from spacy_perin.rules import RuleSettings
from spacy_perin.text import Tokens
from spacy_perin.text.words import Spaced, split_words


class TreeLesson(NamedTuple):
    sentence: Spaced
    target: Target
    tree: am.Targets

    @property
    def tokens(self) -> Tokens:
        return self.sentence.tokens


class AmShim(ModuleShim[AmNetwork]):
    kind = AmNetwork

    def __init__(self, network: AmSettings, rules: RuleSettings, n_types: int) -> None:
        super().__init__("auto")
        self.network = network
        self.rules = rules
        self.n_types = n_types

    def hold(self, module: AmNetwork) -> None:
        super().hold(module)
        vocabulary = module.inventory.vocabulary
        self.decoder = am.Decoder(vocabulary, n_types=self.n_types, require_top=True)

    def initialize(
        self,
        graphs: Sequence[Graph],
        framework: Framework,
        resources: Resources,
        encoder: Encoder,
        labels: dict[str, Any] | None,
    ) -> list[TreeLesson | None]:
        """Build an untrained network for these graphs. Returns the lesson of each."""
        if framework.name not in BANKS:
            raise PipelineError(
                f"The AM parser is for {', '.join(BANKS)}. Use spacy_perin.Perin.v1 for "
                f"{framework.name!r}, or correct the component's `framework`."
            )
        trees = [_tree(graph, framework) for graph in graphs]
        found = [tree for tree in trees if tree and any(word.is_node for word in tree.words)]
        if labels is not None:
            inventory = replace(TreeInventory.from_json(labels), calibration=Calibration())
        elif found:
            inventory = TreeInventory.learn(found, framework, self.rules, resources)
        else:
            raise PipelineError(
                f"None of the {len(graphs)} {framework.name} graphs has nodes and an AM "
                "dependency tree. `spacy-perin am decompose` gives the reasons."
            )
        shape = {"encoder_width": encoder.width, "encoder_layers": encoder.n_layers}
        self.hold(AmNetwork(self.network, inventory, **shape))
        return [self._lesson(tree) for tree in trees]

    def lesson(self, graph: Graph, framework: Framework) -> TreeLesson | None:
        return self._lesson(_tree(graph, framework))

    def overflows(self, lesson: TreeLesson) -> bool:
        return False

    def learn(self, lessons: Sequence[TreeLesson], features: Features) -> float:
        """Add to the gradients. Returns the loss for each word."""
        n_words = sum(len(lesson.sentence) for lesson in lessons)
        lessons, weight = peers.share(lessons, lambda lesson: len(lesson.sentence))
        encodings = features([lesson.tokens for lesson in lessons])
        lengths = [len(lesson.sentence) for lesson in lessons]
        losses = []
        with self.running(is_train=True) as module:
            for group in by_length(lengths, self.budget(is_train=True)):
                sentences, nodes, trees = zip(*(lessons[i] for i in group), strict=True)
                own = [encodings[i] for i in group]
                losses.append(tree_loss(module, sentences, own, nodes, trees))
        loss = weight * torch.stack(losses).sum() / n_words
        loss.backward()
        return peers.total(loss).item()

    def parse(
        self, passages: Sequence[Tokens], features: Features, framework: Framework
    ) -> list[Graph]:
        """Each graph carries its derivation."""
        words = [split_words(passage) for passage in passages]
        graphs: dict[int, Graph] = {}
        for group in by_length([len(own) for own in words], self.budget(is_train=False)):
            batch = [Spaced.of(words[i].forms) for i in group]
            encodings = features([sentence.tokens for sentence in batch])
            with self.running(is_train=False) as module:
                predictions = predict_trees(module, batch, encodings, self.decoder)
            for i, prediction in zip(group, predictions, strict=True):
                tree, graphs[i] = derive(prediction, words[i], module.inventory, self.decoder)
                derivations.attach(graphs[i], tree)
        return [graphs[i] for i in range(len(passages))]

    def finish_update(self, optimizer: Optimizer) -> None:
        if self.is_loaded:
            self.step(optimizer, "decoder", list(self.module.parameters()))

    def _lesson(self, tree: am.Tree | None) -> TreeLesson | None:
        if tree is None:
            return None
        sentence = Spaced.of([word.form for word in tree.words])
        return TreeLesson(sentence, *self.module.inventory.encode(tree))


def _tree(graph: Graph, framework: Framework) -> am.Tree | None:
    """The tree that came with the graph, or else its decomposition."""
    for tree in derivations.attached(graph):
        return tree
    try:
        return decompose_text(graph, framework.name)
    except am.DecompositionError:
        return None
