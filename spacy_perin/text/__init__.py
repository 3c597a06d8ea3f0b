"""The parser's own view of a sentence: tokens, lemmas and cuts."""

from spacy_perin.text.cutting import MAX_TOKENS, cut
from spacy_perin.text.lemmas import lemmatize
from spacy_perin.text.tokens import Tokens, tokenize

__all__ = ["MAX_TOKENS", "Tokens", "cut", "lemmatize", "tokenize"]
