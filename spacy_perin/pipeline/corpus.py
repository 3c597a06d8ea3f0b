"""Graph files as training data."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

from spacy_perin.am import read_trees
from spacy_perin.errors import FormatError, PipelineError
from spacy_perin.formats import format_of, scan
from spacy_perin.graph import Graph
from spacy_perin.network.batching import by_length
from spacy_perin.pipeline import derivations, extensions
from spacy_perin.pipeline.sentences import set_sentence_starts


def one_sentence(nlp: Language, text: str) -> Doc:
    doc = nlp.make_doc(text)
    set_sentence_starts(doc, [0])
    return doc


@registry.readers("spacy_perin.Corpus.v1")
def make_corpus(
    path: Path | list[Path] | None, limit: int = 0, key: str | None = None
) -> Callable[[Language], Iterator[Example]]:
    """One example for each graph in the files, or for the first `limit` of each.

    An input is one sentence. The graphs are for the component with this `key`, by default for
    those of their framework. Those of an `.amconll` file keep their trees for the AM parser.
    """
    if path is None:
        raise PipelineError("A corpus has no path. Pass --paths.train and --paths.dev.")
    return partial(_examples, path if isinstance(path, list) else [path], limit, key)


@registry.batchers("spacy_perin.batch_by_length.v1")
def make_batcher(size: int, buffer: int = 2000) -> Callable[[Iterable[Example]], Iterator[object]]:
    """Batches of up to `size` padded tokens. Each `buffer` of examples is sorted, then cut.

    A batch is for one graphbank. Each parser averages its own loss, so in a mixed batch a rare
    bank would pull at the encoder as hard as a common one.
    """
    return partial(_batches, size=size, buffer=buffer)


def _examples(paths: list[Path], limit: int, key: str | None, nlp: Language) -> Iterator[Example]:
    for graph in (graph for path in paths for graph in islice(_graphs(path), limit or None)):
        reference = one_sentence(nlp, graph.input or "")
        extensions.set_gold(reference, graph, key)
        yield Example(one_sentence(nlp, graph.input or ""), reference)


def _graphs(path: Path) -> Iterator[Graph]:
    trees = read_trees(path) if format_of(path) == "amconll" else None
    for file, line, graph in scan(path):
        if isinstance(graph, FormatError):
            raise graph
        if graph.input is None:
            raise FormatError(f"graph {graph.id!r} has no `input`; add its text", file, line)
        if problems := graph.problems():
            raise FormatError(f"{problems[0]}; correct or remove this graph", file, line)
        if trees:
            derivations.attach(graph, next(trees))
        yield graph


def _batches(examples: Iterable[Example], *, size: int, buffer: int) -> Iterator[list[Example]]:
    for chunk in minibatch(examples, buffer):
        batches = [
            [pool[i] for i in group]
            for pool in _pools(chunk)
            for group in by_length([len(example) for example in pool], size)
        ]
        random.shuffle(batches)
        yield from batches


def _pools(examples: list[Example]) -> Iterable[list[Example]]:
    """Sorted by length, the copies that a mix makes of a sentence would fill a batch together."""
    pools: dict[tuple[int | str, ...], list[Example]] = {}
    copies: Counter[str] = Counter()
    for example in examples:
        name: tuple[int | str, ...] = ()
        for _, data in extensions.stored(example.reference)[:1]:
            copies[data] += 1
            name = (copies[data], *extensions.keys_in(data))
        pools.setdefault(name, []).append(example)
    return pools.values()
