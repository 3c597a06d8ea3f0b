"""Several corpora as one, to train several parsers on a shared transformer."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_perin.errors import PipelineError

Corpus = Callable[[Language], Iterable[Example]]


# Each of `corpora` is a `Corpus`, but a config is validated while they are still its sections.
@registry.readers("spacy_perin.Mix.v1")
def make_mix(corpora: dict[str, Any], weights: dict[str, float] | None = None) -> Corpus:
    """The examples of all `corpora` in turns. Without `weights`, each example comes once.

    With them, each corpus gives that share of the examples. An epoch lasts until every example
    has come, and a corpus that runs out before then starts again.
    """
    if weights is None:
        return partial(_each_once, corpora)
    if weights.keys() != corpora.keys():
        raise PipelineError(
            f"A mix has the corpora {sorted(corpora)} but weights for {sorted(weights)}. "
            "Give one weight for each corpus."
        )
    for name, weight in weights.items():
        if not 0 < weight < math.inf:
            raise PipelineError(
                f"The weight of the corpus {name!r} is {weight}. Make it a positive number, or "
                "remove the corpus."
            )
    return partial(_in_proportion, corpora, weights)


def _each_once(corpora: dict[str, Corpus], nlp: Language) -> Iterator[Example]:
    streams = [iter(corpus(nlp)) for corpus in corpora.values()]
    while streams:
        stream = streams.pop(0)
        if (example := next(stream, None)) is not None:
            yield example
            streams.append(stream)


def _in_proportion(
    corpora: dict[str, Corpus], weights: dict[str, float], nlp: Language
) -> Iterator[Example]:
    streams = {name: _endlessly(name, corpus, nlp) for name, corpus in corpora.items()}
    counts, unfinished = dict.fromkeys(corpora, 0), set(corpora)
    while unfinished:
        name = min(counts, key=lambda name: (counts[name] + 1) / weights[name])
        example, is_last = next(streams[name])
        counts[name] += 1
        if is_last:
            unfinished.discard(name)
        yield example


def _endlessly(name: str, corpus: Corpus, nlp: Language) -> Iterator[tuple[Example, bool]]:
    """The examples over and over, each with whether it ends a pass."""
    while True:
        examples = iter(corpus(nlp))
        if (previous := next(examples, None)) is None:
            raise PipelineError(f"The corpus {name!r} of a mix is empty. Check its path.")
        for example in examples:
            yield previous, False
            previous = example
        yield previous, True
