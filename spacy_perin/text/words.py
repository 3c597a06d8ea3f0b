"""Words as the Penn Treebank and the SDP graphbanks have them: `Mr.`, `part-time`, `does n't`."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from spacy_perin.text.tokens import Tokens, tokenize

_WORD = regex.compile(
    r"""
    (?(DEFINE)
        (?<letter> [\p{L}\p{M}\p{N}] )
        (?<clitic> (?i: n['’]t | ['’](?:s|d|m|ll|re|ve) ) (?!(?&letter)) )
        (?<link> (?: \.?- | ://|\.:|[./&'’:@+=_~\#*?%] | (?<=\d),(?=\d) ) (?=(?&letter)) )
        (?<stop> \. (?! \. | [\p{Pe}\p{Pf}"'\ ]*$ | (?<=\p{Ll}{4}\.)\ \p{Lu} ) )
    )
    (?&clitic)
    | (?&letter) (?: (?!(?&clitic)) (?: (?&letter) | (?&link) ) )*+ (?&stop)?
    | \.{2,} | -{2,} | `` | '' | (?!\s)\X
    """,
    regex.VERBOSE | regex.V1,
)
_RUN = regex.compile(r"[^ ]+")


def split_words(tokens: Tokens) -> Tokens:
    """The words of one sentence. Text that is split already keeps its words.

    >>> split_words(tokenize("Dr. Lee's owl can't (yet) fly 1,500 km.")).forms
    ('Dr.', 'Lee', "'s", 'owl', 'ca', "n't", '(', 'yet', ')', 'fly', '1,500', 'km', '.')
    """
    text = ""
    starts: list[int] = []
    ends: list[int] = []
    for i, form in enumerate(tokens.forms):
        # A form lacks its invisible characters, so it may be shorter than its range.
        written = " " * tokens.follows_space(i) + "".join(form.split())
        first = tokens.starts[i] - tokens.follows_space(i)
        text += written
        starts += range(first, first + len(written))
        ends += [*range(first + 1, first + len(written)), tokens.ends[i]]
    words = [
        (word.start() + run.start(), run[0])
        for word in _WORD.finditer(text)
        for run in _RUN.finditer(word[0])  # a grapheme can take in a space, after an Arabic sign
    ]
    return Tokens(
        tuple(form for _, form in words),
        tuple(starts[at] for at, _ in words),
        tuple(ends[at + len(form) - 1] for at, form in words),
    )


def in_a_row(forms: Sequence[str]) -> Tokens:
    """The forms at the offsets that they have when joined by spaces."""
    offsets = list(accumulate((len(form) + 1 for form in forms), initial=0))
    return Tokens(tuple(forms), tuple(offsets[:-1]), tuple(end - 1 for end in offsets[1:]))


@dataclass(frozen=True, slots=True)
class Spaced:
    """A sentence with a space after every word, so that its own spacing makes no difference.

    `tokens` are what the encoder reads. Those of word `i` are `bounds[i]:bounds[i + 1]`.
    """

    words: Tokens
    tokens: Tokens
    bounds: tuple[int, ...]

    @classmethod
    def of(cls, forms: Sequence[str]) -> Spaced:
        words, tokens = in_a_row(forms), tokenize(" ".join(forms))
        firsts = (bisect_left(tokens.starts, start) for start in words.starts)
        return cls(words, tokens, (*firsts, len(tokens)))

    def __len__(self) -> int:
        return len(self.words)
