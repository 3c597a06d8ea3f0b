from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_perin.text import MAX_TOKENS, cut, tokenize

seeded = settings(derandomize=True, deadline=None)


def test_letters_digits_and_marks_come_apart():
    forms = tokenize("F-16's co\u00adop: 3.5 </s> 小王子 👩‍👩‍👧").forms
    assert " ".join(forms) == "F - 16 ' s coop : 3 . 5 < / s > 小 王 子 👩‍👩‍👧"


@seeded
@given(st.text())
def test_tokens_are_in_order_and_hold_every_letter_and_digit(text):
    tokens = tokenize(text)
    covered = [
        i for start, end in zip(tokens.starts, tokens.ends, strict=True) for i in range(start, end)
    ]
    assert covered == sorted(set(covered))
    assert {i for i, character in enumerate(text) if character.isalnum()} <= set(covered)
    assert bool(tokens) == bool(text.strip())


@seeded
@given(
    st.lists(st.sampled_from(["a ", "b, ", "c; ", "1-", "d. "]), max_size=30), st.integers(1, 40)
)
def test_cuts_keep_every_token(words, repeats):
    tokens = tokenize("".join(words) * repeats)
    pieces = cut(tokens)
    assert [start for piece in pieces for start in piece.starts] == list(tokens.starts)
    assert all(0 < len(piece) <= MAX_TOKENS for piece in pieces)


def test_a_cut_prefers_the_strongest_boundary():
    first, _ = cut(tokenize("a " * 40 + "; " + "b " * 20 + ", " + "c " * 80))
    assert first.forms[-1] == ";"
