"""Parse any number of sentences into AM dependency trees, in constant memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_perin.am import Tree
from spacy_perin.errors import PipelineError
from spacy_perin.pipeline.corpus import one_sentence
from spacy_perin.pipeline.streams import Parser


class TreeParser(Parser):
    def trees(self, lines: Iterable[str]) -> Iterator[Tree]:
        """One sentence on each line that is not blank. The pieces of a long one share its id."""
        docs = (one_sentence(self.nlp, self._within_limit(x)) for x in lines if x.strip())
        for number, doc in enumerate(self._pipe(docs), 1):
            if not (trees := doc._.derivations.get(self.key)):
                raise PipelineError(
                    f"The {self.key!r} parser builds no trees. Choose a model that was trained "
                    "with spacy_perin.AM.v1, as in configs/am.cfg."
                )
            yield from (replace(tree, id=str(number)) for tree in trees)
