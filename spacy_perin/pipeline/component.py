"""The `semantic_graph` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, Optimizer

from spacy_perin.coding import Calibration, finish
from spacy_perin.errors import PipelineError
from spacy_perin.frameworks import get_framework
from spacy_perin.graph import Graph, union
from spacy_perin.network.precision import Precision
from spacy_perin.pipeline import bundled, extensions
from spacy_perin.pipeline.collector import collector_paused
from spacy_perin.pipeline.features import Features, find_encoder
from spacy_perin.pipeline.lessons import Lessons
from spacy_perin.pipeline.parsers import ParserShim
from spacy_perin.pipeline.perin_shim import PerinShim
from spacy_perin.pipeline.resources import Translator, gather_resources
from spacy_perin.pipeline.sentences import limited_batches, passages, sentences, set_sentence_starts
from spacy_perin.pipeline.shim import ModuleShim
from spacy_perin.pipeline.transformer import own_encoder
from spacy_perin.text import Tokens

Parsed = list[tuple[Span, Graph]]
"""The sentences of one Doc with their graphs."""

_MRP_VERSION = 1.1


class SemanticGraph(TrainablePipe):
    """Writes a meaning graph for each sentence to `Doc._.graph` and `Span._.graph`."""

    model: Model[Any, Any]

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Any, Any],
        name: str = "semantic_graph",
        *,
        framework: str,
        key: str | None,
        precision: Precision,
        max_training_pieces: int,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.framework = get_framework(framework)
        self.framework_name = framework
        self.key = key or framework
        self.scorer = scorer
        self.lessons = Lessons(self.gold_keys, max_training_pieces)
        self.listener_map: dict[str, list[Any]] = {}
        for node in model.walk():
            for shim in node.shims:
                if isinstance(shim, ModuleShim) and precision != "auto":
                    shim.precision = precision

    @property
    def parser(self) -> ParserShim:
        return self.model.shims[0]

    @property
    def gold_keys(self) -> tuple[str, ...]:
        """Where a reference Doc may have this component's graphs."""
        return (self.key, self.framework.name or extensions.ANY_KEY, "")

    @property
    def labels(self) -> tuple[str, ...]:
        """The edge labels. Node labels are an open class."""
        return tuple(self.parser.module.inventory.edge_labels) if self.parser.is_loaded else ()

    @property
    def label_data(self) -> dict[str, Any] | None:
        return self.parser.module.inventory.to_json() if self.parser.is_loaded else None

    @property
    def calibration(self) -> Calibration:
        """How the network's probabilities become scores. It is saved with the weights."""
        self._load_bundled()
        return self.parser.module.inventory.calibration

    @calibration.setter
    def calibration(self, calibration: Calibration) -> None:
        self._load_bundled()
        self.parser.module.inventory.calibration = calibration

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A batch of long Docs ends early, so that memory does not grow with `batch_size`."""
        for docs in limited_batches(stream, batch_size):
            yield from super().pipe(docs, batch_size=batch_size)

    @collector_paused()
    def predict(self, docs: Iterable[Doc]) -> list[Parsed]:
        docs = list(docs)
        self._prepare(docs)
        spans = [sentences(doc) for doc in docs]
        texts = [span.text for own in spans for span in own]
        pieces = [passages(text) for text in texts]
        flat = [passage for own in pieces for passage in own]
        features = self._features(docs, is_train=False)
        parts = iter(self.model.predict((flat, features, self.framework)) if flat else ())
        graphs = (
            self._sentence_graph(text, own, list(islice(parts, len(own))))
            for text, own in zip(texts, pieces, strict=True)
        )
        return [[(span, next(graphs)) for span in own] for own in spans]

    @collector_paused()
    def set_annotations(self, docs: Iterable[Doc], scores: list[Parsed]) -> None:
        docs = list(docs)
        for doc, parsed in zip(docs, scores, strict=True):
            if not doc.has_annotation("SENT_START"):
                set_sentence_starts(doc, [span.start for span, _ in parsed])
            extensions.discard(doc, self.key, {(s.start_char, s.end_char) for s, _ in parsed})
            anchored = self.parser.module.inventory.anchoring != "artificial"
            for span, graph in parsed:
                extensions.store(doc[span.start : span.end], self.key, graph, anchored=anchored)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the gold graphs on the reference Docs. Dropout is the model's own setting."""
        examples = list(examples)
        validate_examples(examples, "SemanticGraph.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        self._prepare(docs)
        features = self._features(docs, is_train=True)
        if lessons := self.lessons.of(
            examples, self.parser, self.framework, features.encoder.module
        ):
            losses[self.name] += self.parser.learn(lessons, features)
        features.finish()
        if sgd:
            self.finish_update(sgd)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        languages: list[str] | None = None,
        translations: Translator | None = None,
        lexicon: str | None = None,
    ) -> None:
        """Find the label rules and build an untrained network.

        Without any graphs, a component that uses the bundled model keeps it.

        Args:
            labels: The `label_data` of an earlier run, to spare the search for rules.
            languages: Those of the sentences; by default the pipeline's.
            translations: A source of the lemmas in the language of the labels.
            lexicon: A file of labels and their valency frames, beyond those in the graphs.
        """
        gold = self.lessons.gold(get_examples())
        if not gold and self._is_bundled():
            return
        if not gold:
            raise PipelineError(self.lessons.missing_gold_message(self.name))
        encoder = find_encoder(self.model.layers[0], nlp).module
        graphs = list(gold.values())
        languages = languages or [self.vocab.lang]
        resources = gather_resources(graphs, languages, translations, lexicon, encoder)
        lessons = self.parser.initialize(graphs, self.framework, resources, encoder, labels)
        self.lessons.restart(dict(zip(gold, lessons, strict=True)), self.parser, encoder)
        self.lessons.report(self.name)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, keys=self.gold_keys) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._load_bundled()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._load_bundled()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.lessons.clear()
        super().from_bytes(bytes_data, exclude=exclude)
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.lessons.clear()
        super().from_disk(path, exclude=exclude)
        return self

    # With these members, spaCy shows this component the ones that follow it whenever the
    # pipeline changes. A parser thus knows whether others will need its encodings.
    listeners = listening_components = ()
    add_listener = remove_listener = NotImplemented

    def find_listeners(self, component: Any) -> None:
        if isinstance(component, SemanticGraph):
            self.listener_map[component.name] = [component.model.layers[0]]
        elif isinstance(model := getattr(component, "model", None), Model):
            listeners = [node for node in model.walk() if isinstance(node, TransformerListener)]
            self.listener_map[component.name] = listeners

    def _features(self, docs: list[Doc], *, is_train: bool) -> Features:
        later = [model for models in self.listener_map.values() for model in models]
        return Features(self.model.layers[0], docs, is_train=is_train, later=later)

    def _is_bundled(self) -> bool:
        encoder = own_encoder(self.model.layers[0])
        return isinstance(self.parser, PerinShim) and encoder is not None and encoder.source is None

    def _load_bundled(self) -> None:
        if not self.parser.is_loaded and self._is_bundled():
            self._check_language(self.vocab.lang, [bundled.LANGUAGE])
            self.parser.from_bytes(bundled.parser_weights(self.framework_name))

    def _prepare(self, docs: list[Doc]) -> None:
        self._load_bundled()
        inventory = self.parser.module.inventory
        if not inventory.fits(self.framework):
            raise PipelineError(
                f"The weights of {self.name!r} are for {inventory.framework!r} graphs, but its "
                f"framework is {self.framework_name!r}. Set it back, or train a model for it."
            )
        for language in {doc.lang_ for doc in docs}:
            self._check_language(language, inventory.lemmatizer.languages)

    def _check_language(self, language: str, known: Sequence[str]) -> None:
        multilingual = "xx" in known or (language == "xx" and len(known) > 1)
        if language not in (*known, "") and not multilingual:
            raise PipelineError(
                f"The model of {self.name!r} parses the language {'+'.join(known)!r}, but the "
                f"pipeline's is {language!r}. Train a model for it, as docs/training.md describes."
            )

    def _sentence_graph(self, text: str, pieces: list[Tokens], parts: list[Graph]) -> Graph:
        graph = parts[0] if len(parts) == 1 else union([(p, 0) for p in parts], input=text, id="")
        graph.id, graph.input = extensions.text_id(text), text
        extra: dict[str, Any] = {"version": _MRP_VERSION, "time": date.today().isoformat()}
        if trees := [tree for part in parts for tree in part.extra.get(extensions.DERIVATIONS, ())]:
            extra[extensions.DERIVATIONS] = trees
        if len(pieces) > 1:
            extra["cut"] = [piece.starts[0] for piece in pieces[1:]]
        graph.extra = extra
        return finish(graph, self.parser.module.inventory, self.framework)
