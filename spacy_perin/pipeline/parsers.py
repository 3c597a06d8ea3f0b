"""What the component asks of a parser's shim, whichever its architecture."""

from collections.abc import Sequence
from typing import Any, Protocol

from spacy_perin.coding import Inventory, Resources, Target
from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.network.encoder import Encoder
from spacy_perin.pipeline.features import Features
from spacy_perin.text import Tokens


class Lesson(Protocol):
    """A gold graph, ready to be learned: what the encoder reads, and at least the nodes."""

    @property
    def tokens(self) -> Tokens: ...
    @property
    def target(self) -> Target: ...


class Network(Protocol):
    @property
    def inventory(self) -> Inventory: ...


class ParserShim(Protocol):
    """A shim takes only lessons of its own kind. None stands for a graph that it cannot build."""

    @property
    def is_loaded(self) -> bool: ...
    @property
    def module(self) -> Network: ...

    def from_bytes(self, data: bytes) -> object: ...

    def initialize(
        self,
        graphs: Sequence[Graph],
        framework: Framework,
        resources: Resources,
        encoder: Encoder,
        labels: dict[str, Any] | None,
    ) -> Sequence[Lesson | None]: ...

    def lesson(self, graph: Graph, framework: Framework) -> Lesson | None: ...
    def overflows(self, lesson: Any) -> bool: ...
    def learn(self, lessons: Sequence[Any], features: Features) -> float: ...

    def parse(
        self, passages: Sequence[Tokens], features: Features, framework: Framework
    ) -> list[Graph]: ...
