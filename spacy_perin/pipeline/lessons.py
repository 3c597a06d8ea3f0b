"""Gold graphs as training targets: each prepared once, with a count of those that fall short."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from spacy.training import Example, validate_examples
from spacy.util import logger, minibatch

from spacy_perin.frameworks import Framework
from spacy_perin.graph import Graph
from spacy_perin.network.encoder import Encoder
from spacy_perin.pipeline import extensions
from spacy_perin.pipeline.parsers import Lesson, ParserShim
from spacy_perin.text import MAX_TOKENS

_CACHE_SIZE = 200_000
_NOTES = {
    "empty": "have no words or no nodes, and are skipped",
    "no_tree": "have no AM dependency tree, and are skipped (see `spacy-perin am decompose`)",
    "too_long": "are too long to train on, and are skipped (see `max_training_pieces`)",
    "too_many_nodes": "have more nodes than queries; the surplus is not learned (see `fertility`)",
}


class Lessons:
    """`counts` has the number of distinct sentences under each key of `_NOTES`, and in all."""

    def __init__(self, keys: tuple[str, ...], max_pieces: int) -> None:
        self.keys = keys
        self.max_pieces = max_pieces
        self.counts: Counter[str] = Counter()
        self._cache: dict[str, Lesson | None] = {}

    def gold(self, examples: Iterable[Example]) -> dict[str, Graph]:
        """Each distinct gold graph, by the stored form of its sentence, in one pass."""
        found: dict[str, Graph | None] = {}
        for batch in minibatch(examples, 256):
            validate_examples(batch, "SemanticGraph.initialize")
            for _, data in (pair for eg in batch for pair in extensions.stored(eg.reference)):
                if data not in found:
                    found[data] = extensions.decode_graph(data, self.keys)
        return {data: graph for data, graph in found.items() if graph is not None}

    def of(
        self,
        examples: Iterable[Example],
        parser: ParserShim,
        framework: Framework,
        encoder: Encoder,
    ) -> list[Lesson]:
        """A sentence without a gold graph teaches nothing: it is not an empty graph."""
        if len(self._cache) > _CACHE_SIZE:
            self._cache.clear()
        lessons = []
        for example in examples:
            for _, data in extensions.stored(example.reference):
                if data not in self._cache:
                    graph = extensions.decode_graph(data, self.keys)
                    self._cache[data] = (
                        None
                        if graph is None
                        else self._vet(parser.lesson(graph, framework), parser, encoder)
                    )
                lessons.append(self._cache[data])
        return [lesson for lesson in lessons if lesson is not None]

    def restart(
        self, lessons: Mapping[str, Lesson | None], parser: ParserShim, encoder: Encoder
    ) -> None:
        self.clear()
        self._cache = {data: self._vet(lesson, parser, encoder) for data, lesson in lessons.items()}

    def clear(self) -> None:
        self._cache.clear()
        self.counts.clear()

    def report(self, name: str) -> None:
        for problem, note in _NOTES.items():
            if count := self.counts[problem]:
                logger.warning("%s: %d of %d sentences %s.", name, count, self.counts["all"], note)

    def missing_gold_message(self, name: str) -> str:
        return (
            f"No training example has a gold {self.keys[1]!r} graph for {name!r}. Read graph files "
            "with spacy_perin.Corpus.v1, or set `example.reference._.graph`, and check that the "
            "graphs' `framework` is the component's."
        )

    def _vet(self, lesson: Lesson | None, parser: ParserShim, encoder: Encoder) -> Lesson | None:
        self.counts["all"] += 1
        if lesson is None:
            self.counts["no_tree"] += 1
            return None
        if not (lesson.tokens and (lesson.target or parser.module.inventory.may_be_empty)):
            self.counts["empty"] += 1
            return None
        n_pieces = sum(len(encoder.pieces(form)) for form in lesson.tokens.forms)
        if n_pieces > self.max_pieces or len(lesson.tokens) > MAX_TOKENS:
            self.counts["too_long"] += 1
            return None
        self.counts["too_many_nodes"] += parser.overflows(lesson)
        return lesson

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": {}}
