"""The parser's own view of a sentence: tokens, lemmas and cuts."""

from spacy_perin.text.cutting import MAX_TOKENS, cut
from spacy_perin.text.lemmas import Lemmatizer, lemmatize
from spacy_perin.text.tokens import Tokens, tokenize

__all__ = ["MAX_TOKENS", "Lemmatizer", "Tokens", "cut", "lemmatize", "tokenize"]
