"""Lemmas from the words alone, so that training and parsing always agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache


@dataclass(frozen=True)
class Lemmatizer:
    """Of several `languages`, a sentence is in the one whose dictionary knows most of its words.

    translations: for each language, what takes the place of a lower-cased lemma.
    """

    languages: Sequence[str]
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def __call__(self, forms: Sequence[str]) -> list[str]:
        language = self.language_of(forms)
        lemmas = [lemmatize(form, language) for form in forms]
        if table := self.translations.get(language):
            return [table.get(lemma.lower(), lemma) for lemma in lemmas]
        return lemmas

    def language_of(self, forms: Sequence[str]) -> str:
        if len(self.languages) == 1:
            return self.languages[0]
        return max(self.languages, key=lambda language: sum(is_known(f, language) for f in forms))


@lru_cache(maxsize=65536)
def lemmatize(form: str, language: str) -> str:
    """The lemma of a word. In a language without a dictionary, a word is its own lemma."""
    import simplemma

    if not (form.isalpha() and _has_dictionary(language)):
        return form
    return simplemma.lemmatize(form.lower(), lang=language)


@lru_cache(maxsize=65536)
def is_known(form: str, language: str) -> bool:
    import simplemma

    return form.isalpha() and _has_dictionary(language) and simplemma.is_known(form, lang=language)


def _has_dictionary(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES
