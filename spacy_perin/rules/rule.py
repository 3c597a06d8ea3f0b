"""A rule, and the phrase that it rewrites."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from spacy_perin.rules.numbers import read_number
from spacy_perin.text import Tokens, lemmatize

Kind = Literal["token", "lemma", "number", "absolute"]
Case = Literal["lower", "keep", "name"]


class Phrase(NamedTuple):
    """The tokens that a node is anchored to, and whether a space precedes each."""

    forms: tuple[str, ...]
    spaced: tuple[bool, ...]
    language: str

    @classmethod
    def of(cls, tokens: Tokens, indices: Sequence[int], language: str) -> "Phrase":
        forms = tuple([tokens.forms[i] for i in indices])
        spaced = tuple([i != indices[0] and tokens.follows_space(i) for i in indices])
        return cls(forms, spaced, language)

    def join(self, kind: Kind, drop_left: int, drop_right: int, separator: str) -> str:
        """The forms or lemmas that remain after dropping, with `separator` for each space."""
        parts = []
        for i in range(drop_left, len(self.forms) - drop_right):
            if i > drop_left and self.spaced[i]:
                parts.append(separator)
            form = self.forms[i]
            parts.append(lemmatize(form, self.language) if kind == "lemma" else form)
        return "".join(parts)


def recase(text: str, case: Case) -> str:
    """`name` capitalises lower-case text, and leaves `iPhone` and `NASA` alone."""
    if case == "lower":
        return text.lower()
    return text.capitalize() if case == "name" and text.islower() else text


class Rule(NamedTuple):
    """A recipe for a label. An absolute rule keeps its whole label in `prefix`.

    >>> Rule("token", "_", "_v_1", cut_right=3).apply(Phrase(("Walking",), (False,), "en"))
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
    case: Case = "lower"

    def apply(self, phrase: Phrase) -> str | None:
        """The label for `phrase`, or None if the rule does not fit it."""
        if self.kind == "absolute":
            return self.prefix
        if self.kind == "number":
            return read_number(phrase.join("token", 0, 0, " "))
        text = phrase.join(self.kind, self.drop_left, self.drop_right, self.separator)
        text = recase(text, self.case)
        if self.cut_left + self.cut_right >= len(text):
            return None
        return self.prefix + text[self.cut_left : len(text) - self.cut_right] + self.suffix
