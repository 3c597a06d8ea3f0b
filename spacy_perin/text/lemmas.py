"""Lemmas from the word form alone, so that training and parsing always agree."""

from functools import lru_cache


@lru_cache(maxsize=65536)
def lemmatize(form: str, language: str) -> str:
    """The lemma of a word. In a language without a dictionary, a word is its own lemma."""
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES or not form.isalpha():
        return form
    return simplemma.lemmatize(form.lower(), lang=language)
