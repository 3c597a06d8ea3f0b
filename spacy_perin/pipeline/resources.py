"""What `initialize` takes besides graphs: languages, translations and a valency lexicon."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from spacy.util import minibatch, registry

from spacy_perin.coding import Resources
from spacy_perin.errors import FormatError, PipelineError
from spacy_perin.formats import read_lines
from spacy_perin.graph import Graph
from spacy_perin.network.encoder import Encoder
from spacy_perin.text import Lemmatizer, lemmatize, tokenize
from spacy_perin.text.lemmas import is_known

_BATCH_SIZE = 128
_LONGEST_TRANSLATION = 8


class Translator:  # not a dataclass, which spaCy would hand to `initialize` as a dict
    """`translate` gives pairs for some lemmas of `language`; None is the model's last language."""

    def __init__(
        self, translate: Callable[[list[str]], list[tuple[str, str]]], language: str | None = None
    ) -> None:
        self.translate = translate
        self.language = language


@registry.misc("spacy_perin.TranslationTable.v1")
def make_translation_table(path: Path, language: str | None = None) -> Translator:
    """A file with a lemma, a tab and its translation on each line."""
    return Translator(lambda _: read_pairs(path), language)


@registry.misc("spacy_perin.TranslationModel.v1")
def make_translation_model(name: str, language: str | None = None) -> Translator:
    """A sequence-to-sequence model, from the Hugging Face hub or a folder."""
    return Translator(partial(_translate, name), language)


def gather_resources(
    graphs: Sequence[Graph],
    languages: list[str],
    translator: Translator | None,
    lexicon: str | None,
    encoder: Encoder,
) -> Resources:
    """The translations are a lookup, so that parsing needs no translation model.

    It is asked for the training words, and for those of the encoder that the dictionary knows.
    """
    translations: dict[str, dict[str, str]] = {}
    if translator is not None:
        language = translator.language or languages[-1]
        if language not in languages:
            raise PipelineError(
                f"The translations are from {language!r}, but the languages are {languages}. "
                "Correct `nlp.lang`, or `languages` in [initialize.components]."
            )
        sentences = (tokenize(graph.input or "").forms for graph in graphs)
        seen = (s for s in sentences if Lemmatizer(languages).language_of(s) == language)
        words = {word for word in encoder.words() if is_known(word, language)}
        words.update(filter(str.isalpha, chain.from_iterable(seen)))
        table = translations[language] = {}
        for lemma, text in translator.translate(sorted({lemmatize(w, language) for w in words})):
            if text := "_".join(text.strip(" .!?").split()):
                table.setdefault(lemma.lower(), text)
    return Resources(Lemmatizer(languages, translations), read_pairs(lexicon) if lexicon else ())


def read_pairs(path: str | Path) -> list[tuple[str, str]]:
    """The lines of a file of two columns with a tab between them."""
    pairs = []
    for number, line in read_lines(path):
        if line.strip():
            columns = [column.strip() for column in line.strip().split("\t")]
            if len(columns) != 2:
                raise FormatError("write two columns with one tab between them", path, number)
            pairs.append((columns[0], columns[1]))
    return pairs


@torch.inference_mode()
def _translate(name: str, lemmas: list[str]) -> list[tuple[str, str]]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True)
    pairs: list[tuple[str, str]] = []
    for batch in minibatch(lemmas, _BATCH_SIZE):
        inputs = tokenizer(batch, return_tensors="pt", padding=True, return_token_type_ids=False)
        outputs = model.generate(**inputs, num_beams=1, max_length=_LONGEST_TRANSLATION)
        pairs += zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True)
    return pairs
