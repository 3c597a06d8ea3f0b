"""Graph files as training data."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

from spacy_perin.errors import FormatError, PipelineError
from spacy_perin.formats import scan
from spacy_perin.network.batching import by_length
from spacy_perin.pipeline.sentences import set_sentence_starts


def one_sentence(nlp: Language, text: str) -> Doc:
    doc = nlp.make_doc(text)
    set_sentence_starts(doc, [0])
    return doc


@registry.readers("spacy_perin.Corpus.v1")
def make_corpus(
    path: Path | list[Path] | None, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """One example for each graph in the files, or for the first `limit` of each.

    An input is one sentence.
    """
    if path is None:
        raise PipelineError("A corpus has no path. Pass --paths.train and --paths.dev.")
    return partial(_examples, path if isinstance(path, list) else [path], limit)


@registry.batchers("spacy_perin.batch_by_length.v1")
def make_batcher(size: int, buffer: int = 2000) -> Callable[[Iterable[Example]], Iterator[object]]:
    """Batches of up to `size` padded tokens. Each `buffer` of examples is sorted, then cut."""
    return partial(_batches, size=size, buffer=buffer)


def _examples(paths: list[Path], limit: int, nlp: Language) -> Iterator[Example]:
    entries = (entry for path in paths for entry in islice(scan(path), limit or None))
    for file, line, graph in entries:
        if isinstance(graph, FormatError):
            raise graph
        if graph.input is None:
            raise FormatError(f"graph {graph.id!r} has no `input`; add its text", file, line)
        if problems := graph.problems():
            raise FormatError(f"{problems[0]}; correct or remove this graph", file, line)
        reference = one_sentence(nlp, graph.input)
        reference._.graph = graph
        yield Example(one_sentence(nlp, graph.input), reference)


def _batches(examples: Iterable[Example], *, size: int, buffer: int) -> Iterator[list[Example]]:
    for chunk in minibatch(examples, buffer):
        groups = list(by_length([len(example) for example in chunk], size))
        random.shuffle(groups)
        yield from ([chunk[i] for i in group] for group in groups)
