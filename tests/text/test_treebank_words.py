import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_perin.text import tokenize
from spacy_perin.text.words import split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Owls hunt.", "Owls hunt ."),
        ('He said, "Owls hunt."', 'He said , " Owls hunt . "'),
        ("They won’t, and we'd never", "They wo n’t , and we 'd never"),
        ("O’Neil's part-time U.S.-made owls' barn", "O’Neil 's part-time U.S.-made owls ' barn"),
        ("$1,250.50 (3%),then 10:30", "$ 1,250.50 ( 3 % ) , then 10:30"),
        ("Mr. Lee waited... --no. 5", "Mr. Lee waited ... -- no. 5"),
        ("Owls hunt. Mice hide.", "Owls hunt . Mice hide ."),
        ("Made by Owl Inc. .", "Made by Owl Inc. ."),
    ],
)
def test_words_are_split_as_in_the_treebank(text, words):
    assert split_words(tokenize(text)).forms == tuple(words.split())
    assert split_words(tokenize(words)).forms == tuple(words.split())


@given(st.text() | st.text("an't. -\t\x00\u00ad\u0301\u0600"))
@example("\u0600  a")
@example("\u0600  \u0301")
def test_words_are_in_order_and_hold_every_token(text):
    tokens = tokenize(text)
    words = split_words(tokens)
    assert "".join(words.forms) == "".join("".join(tokens.forms).split())
    assert all(start < end for start, end in zip(words.starts, words.ends, strict=True))
    bounds = [at for pair in zip(words.starts, words.ends, strict=True) for at in pair]
    assert bounds == sorted(bounds)
    assert all(0 <= at <= len(text) for at in bounds)
