"""Parse any amount of text in constant memory, one graph for each sentence."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile, tee
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_perin import formats
from spacy_perin.coding import Calibration
from spacy_perin.errors import GraphError, PipelineError
from spacy_perin.frameworks import frameworks
from spacy_perin.graph import Graph
from spacy_perin.pipeline.component import SemanticGraph
from spacy_perin.pipeline.corpus import one_sentence
from spacy_perin.pipeline.device import use_device
from spacy_perin.pipeline.factory import load_bundled
from spacy_perin.pipeline.sentences import limited_batches, sentences

_LONGEST_PARAGRAPH = 100_000
_KEPT_FIELDS = ("language", "source")


class Parser:
    """One `semantic_graph` of a pipeline: that with this key or framework, or else the first."""

    def __init__(self, nlp: Language, framework: str | None = None, *, eager: bool = False) -> None:
        """An `eager` parser answers each text at once, instead of waiting for a batch."""
        self.nlp = nlp
        self._batch_size = 1 if eager else nlp.batch_size
        parsers = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, SemanticGraph)}
        pipes = [
            pipe for pipe in parsers.values() if framework in (None, pipe.key, pipe.framework_name)
        ]
        if not pipes:
            wanted = f" for {framework!r}" if framework else ""
            raise PipelineError(f"The pipeline has no `semantic_graph`{wanted}; choose another.")
        self.component = pipes[0]
        self.key = self.component.key
        self._unused = [name for name, pipe in parsers.items() if pipe is not self.component]

    def files(self, sources: Iterable[str], *, lines: bool = False) -> Iterator[Graph]:
        """Graph files, known by their suffix, and text, whose sentences are numbered throughout."""
        numbers = count(1)
        for source in sources:
            if lines or formats.format_of(source) is None:
                text = (line for _, line in formats.read_lines(source))
                yield from _numbered(self.lines(text) if lines else self.text(text), numbers)
            else:
                yield from (graph for _, graph in self.graphs(formats.read(source)))

    def text(self, lines: Iterable[str]) -> Iterator[Graph]:
        """Running text. A blank line ends a sentence; other line breaks are spaces."""
        docs = self._pipe(map(self.nlp.make_doc, self._paragraphs(lines)))
        return _numbered(graph for doc in docs for graph in self._graphs_of(doc))

    def lines(self, lines: Iterable[str]) -> Iterator[Graph]:
        """One sentence on each line that is not blank."""
        return _numbered(self._sentences(line for line in lines if line.strip()))

    def graphs(self, graphs: Iterable[Graph]) -> Iterator[tuple[Graph, Graph]]:
        """Each graph with a parse of its input that has the same id."""
        originals, copies = tee(graphs)
        for original, graph in zip(originals, self._sentences(map(_input, copies)), strict=True):
            graph.id = original.id
            graph.extra |= {k: original.extra[k] for k in _KEPT_FIELDS if k in original.extra}
            yield original, graph

    def calibrate(self, gold: Iterable[Graph]) -> None:
        """Fit the scores of nodes and edges to how often they are right on held-out graphs."""
        self.component.calibration = Calibration()
        self.component.calibration = Calibration.fit(self.graphs(gold))

    def _graphs_of(self, doc: Doc) -> Iterator[Graph]:
        return (sentence._.graphs[self.key] for sentence in doc.sents)

    def _sentences(self, texts: Iterable[str]) -> Iterator[Graph]:
        docs = (one_sentence(self.nlp, self._within_limit(text)) for text in texts)
        return (doc._.graphs[self.key] for doc in self._pipe(docs))

    def _within_limit(self, text: str) -> str:
        if len(text) > self.nlp.max_length:
            raise PipelineError(
                f"The sentence {text[:30]!r}... has over {self.nlp.max_length:,} characters; "
                "split it, or parse it as running text."
            )
        return text

    def _pipe(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        for batch in limited_batches(docs, self._batch_size):
            yield from self.nlp.pipe(batch, disable=self._unused)

    def _paragraphs(self, lines: Iterable[str]) -> Iterator[str]:
        """A paragraph that is very long comes in parts, each ending with a sentence."""
        text = ""
        for line in lines:
            if line := line.strip():
                text = f"{text} {line}" if text else line
            elif text:
                yield text
                text = ""
            start = 0
            while len(text) - start > _LONGEST_PARAGRAPH:
                head = text[start : start + _LONGEST_PARAGRAPH]
                last = sentences(self.nlp.make_doc(head))[-1]
                end = last.start_char or head.rfind(" ") + 1 or len(head)
                yield head[:end]
                start += end
            text = text[start:]
        if text:
            yield text


class Splitter(Parser):
    """Gives the graphs of a `Parser` with their ids and inputs, but unparsed.

    Of the pipeline, it leaves enabled only the components that may set sentence boundaries.
    """

    def __init__(self, nlp: Language, framework: str | None = None) -> None:
        super().__init__(nlp, framework)
        names = list(
            takewhile(lambda it: not isinstance(nlp.get_pipe(it), SemanticGraph), nlp.pipe_names)
        )
        if names and nlp.get_pipe_meta(names[-1]).factory == "transformer":
            names.pop()
        nlp.select_pipes(disable=nlp.pipe_names[len(names) :])

    def _graphs_of(self, doc: Doc) -> Iterator[Graph]:
        return self._sentences(sentence.text for sentence in sentences(doc))

    def _sentences(self, texts: Iterable[str]) -> Iterator[Graph]:
        return (Graph(id="", input=self._within_limit(text)) for text in texts)


def with_scores(graph: Graph) -> Graph:
    """A copy whose scores are fields, so that they are written."""
    return Graph.from_mrp(graph.to_mrp(scores=True))


def load_pipeline(model: str, gpu_id: int = -1) -> Language:
    """`model` is a folder, an installed pipeline, or the framework of a bundled model."""
    use_device(gpu_id)
    is_pipeline = Path(model, "config.cfg").exists() or spacy.util.is_package(model)
    if is_pipeline:
        return spacy.load(model)
    if model not in frameworks:
        raise PipelineError(
            f"{model} is not a pipeline's folder, an installed pipeline or a framework. "
            "`spacy train` leaves its pipeline in the folder model-best."
        )
    return load_bundled([model])


def _input(graph: Graph) -> str:
    if graph.input is None:
        raise GraphError(f"graph {graph.id!r} has no `input` to parse; add its text")
    return graph.input


def _numbered(graphs: Iterable[Graph], numbers: Iterator[int] | None = None) -> Iterator[Graph]:
    for graph, number in zip(graphs, numbers or count(1), strict=False):
        graph.id = str(number)
        yield graph
