"""spaCy's `DocBin`, which `spacy.Corpus.v1` reads: one Doc for each graph, in `Doc._.graph`.

This is the one format that needs spaCy. Like the others, it is imported only when it is used.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TextIO

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import FormatError, GraphError, PerinError
from ..graph import Graph
from ..pipeline import extensions
from ..pipeline.sentences import set_sentence_starts
from ._entries import Entry, attempt, files_in
from ._input import Source, opened, source_name
from ._losses import lose
from ._output import checked
from ._paths import name_of

__all__ = ["dump", "scan"]


def scan(source: Source) -> Iterator[Entry]:
    """The graph of each Doc in a file, or in the `.spacy` files of a folder.

    An entry's line is the number of its Doc, counted from 1.
    """
    for file in files_in(source, ".spacy"):
        for number, doc in enumerate(_docs(file), 1):
            yield attempt(source_name(file), number, _decode, doc)


def dump(graphs: Iterable[Graph], file: TextIO) -> None:
    """A `DocBin` is one compressed block, so nothing is written until the last graph has come."""
    if not hasattr(file, "buffer"):
        raise FormatError("docbin is not text; open the file in binary mode", name_of(file))
    docs = DocBin(["NORM", "SENT_START"], store_user_data=True, docs=map(_encode, graphs))
    file.flush()
    file.buffer.write(docs.to_bytes())


def _docs(source: Source) -> Iterator[Doc]:
    with opened(source) as file:
        try:
            yield from DocBin().from_bytes(file.read()).get_docs(Vocab())
        except Exception as error:  # spaCy checks nothing, so damage can raise any error.
            message = "this is no DocBin, or a damaged one; write the file again"
            raise FormatError(message, source_name(source)) from error


def _decode(doc: Doc) -> Graph:
    try:
        graphs = list(extensions.all_graphs(doc).values())
    except PerinError as error:
        raise FormatError(f"the Doc's graph is unreadable: {error}") from None
    except ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError:
        raise FormatError("the Doc's graph is damaged; write the file again") from None
    if not graphs:
        raise FormatError("the Doc has no graph; save it in a DocBin(store_user_data=True)")
    lose("further graphs of a Doc", len(graphs) - 1)
    return graphs[0]


def _encode(graph: Graph) -> Doc:
    if checked(graph).input is None:
        raise GraphError(f"graph {graph.id!r} has no `input` to make a Doc of; add its text")
    try:
        doc = _blank(str(graph.extra.get("language", "eng"))).tokenizer(graph.input)
    except UnicodeEncodeError:
        raise GraphError(f"the input of graph {graph.id!r} has a lone surrogate") from None
    set_sentence_starts(doc, [0])
    extensions.set_gold(doc, graph)
    return doc


@lru_cache(maxsize=16)
def _blank(language: str) -> Language:
    """The pipeline of a language code, or else the multilingual one."""
    try:
        return spacy.blank(language if language.isalpha() and len(language) <= 3 else "xx")
    except ImportError:
        return spacy.blank("xx")
