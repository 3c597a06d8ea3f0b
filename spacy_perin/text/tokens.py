"""PERIN's tokens: a run of letters, a run of digits, or one other character.

The parser tokenises for itself, so a graph never depends on the pipeline's tokenizer or on
merged tokens, and markup such as `</s>` can never reach the encoder as a special token.
"""

from dataclasses import dataclass

import regex

_LETTER = r"[\p{L}--\p{Han}][[\p{L}\p{M}]--\p{Han}]*"
_TOKEN = regex.compile(
    rf"{_LETTER}(?:\p{{Cf}}+{_LETTER})*|\p{{Nd}}+(?!\p{{M}})|(?![\s\p{{Cf}}\p{{Cc}}])\X", regex.V1
)
_INVISIBLE = regex.compile(r"\p{Cf}")


@dataclass(frozen=True, slots=True)
class Tokens:
    """Tokens with their character offsets in the text that they came from."""

    forms: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, part: slice) -> Tokens:
        return Tokens(self.forms[part], self.starts[part], self.ends[part])

    def follows_space(self, i: int) -> bool:
        return i > 0 and self.starts[i] > self.ends[i - 1]


def tokenize(text: str) -> Tokens:
    """Split `text`. Only blank text has no tokens.

    Invisible characters inside a word, such as a soft hyphen, count towards its offsets but
    not its form.
    """
    spans = [match.span() for match in _TOKEN.finditer(text)]
    if not spans:
        if not text.strip():
            return Tokens((), (), ())
        spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    forms = [text[start:end] for start, end in spans]
    if not text.isascii():
        forms = [_INVISIBLE.sub("", form) if form[0].isalpha() else form for form in forms]
    starts, ends = zip(*spans, strict=True)
    return Tokens(tuple(forms), starts, ends)
