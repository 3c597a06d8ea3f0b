"""A rule, and the phrase that it rewrites."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from spacy_perin.rules.numbers import read_number
from spacy_perin.text import Tokens

Kind = Literal["token", "lemma", "number", "absolute"]
Casing = Literal["lower", "keep", "name"]


class Phrase(NamedTuple):
    """Tokens with their lemmas, and whether a space precedes each."""

    forms: tuple[str, ...]
    spaced: tuple[bool, ...]
    lemmas: tuple[str, ...]

    @classmethod
    def of(cls, tokens: Tokens, lemmas: Sequence[str]) -> Phrase:
        spaced = tuple(map(tokens.follows_space, range(len(tokens))))
        return cls(tokens.forms, spaced, tuple(lemmas))

    def at(self, indices: Sequence[int]) -> Phrase:
        if len(indices) == 1:
            return Phrase((self.forms[indices[0]],), (False,), (self.lemmas[indices[0]],))
        return Phrase(
            tuple([self.forms[i] for i in indices]),
            tuple([i != indices[0] and self.spaced[i] for i in indices]),
            tuple([self.lemmas[i] for i in indices]),
        )

    def join(self, kind: Kind, drop_left: int, drop_right: int, separator: str) -> str:
        """The forms or lemmas that remain after dropping, with `separator` for each space."""
        parts = []
        for i in range(drop_left, len(self.forms) - drop_right):
            if i > drop_left and self.spaced[i]:
                parts.append(separator)
            parts.append(self.lemmas[i] if kind == "lemma" else self.forms[i])
        return "".join(parts)


def recase(text: str, case: Casing) -> str:
    """`name` capitalises lower-case text, and leaves `iPhone` and `NASA` alone."""
    if case == "lower":
        return text.lower()
    return text.capitalize() if case == "name" and text.islower() else text


class Rule(NamedTuple):
    """A recipe for a label. An absolute rule keeps its whole label in `prefix`.

    A rule with a `span` serves unanchored nodes, and reads just that many tokens.

    >>> Rule("token", "_", "_v_1", cut_right=3).apply(Phrase(("Walking",), (False,), ("walk",)))
    '_walk_v_1'
    """

    kind: Kind
    prefix: str = ""
    suffix: str = ""
    drop_left: int = 0
    drop_right: int = 0
    separator: str = ""
    cut_left: int = 0
    cut_right: int = 0
    case: Casing = "lower"
    span: int = 0

    def apply(self, phrase: Phrase) -> str | None:
        """The label for `phrase`, or None if the rule does not fit it."""
        if self.kind == "absolute":
            return self.prefix
        if self.span > len(phrase.forms):
            return None
        if self.span:
            phrase = phrase.at(range(self.span))
        if self.kind == "number":
            return read_number(phrase.join("token", 0, 0, " "))
        text = phrase.join(self.kind, self.drop_left, self.drop_right, self.separator)
        text = recase(text, self.case)
        if self.cut_left + self.cut_right >= len(text):
            return None
        return self.prefix + text[self.cut_left : len(text) - self.cut_right] + self.suffix
