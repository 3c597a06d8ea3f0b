"""The number rule: English and Chinese numerals, ordinals and month names as digits."""

import re
from decimal import Decimal

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "january february march april may june july august september october november december"
_IRREGULAR = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9}


def _numerals() -> dict[str, int]:
    cardinals = {word: value for value, word in enumerate(_UNITS.split())}
    cardinals |= {word: 20 + 10 * i for i, word in enumerate(_TENS.split())}
    cardinals |= {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
    cardinals |= {"trillion": 10**12, "dozen": 12}
    words = cardinals | _IRREGULAR | {"twelfth": 12}
    for word, value in cardinals.items():
        stem = re.sub("y$", "ie", word)
        words |= {stem + "th": value, stem + "s": value}
    words |= {digit: value for value, digit in enumerate("零一二三四五六七八九十")}
    return words | {"两": 2, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}


_NUMERALS = _numerals()
_MULTIPLIERS = {"十", "dozen"}
_MONTH_NUMBERS = {
    name: str(i + 1) for i, month in enumerate(_MONTHS.split()) for name in (month, month[:3])
}
_DIGITS = r"[0-9]{1,18}(?:,[0-9]{3}){0,5}(?:\.[0-9]{1,9})?"
_WORD = re.compile(rf"({_DIGITS})(?:st|nd|rd|th|s)?|([a-z]+|[^\s-])")


def read_number(text: str) -> str | None:
    """The number that `text` spells, or None.

    >>> read_number("twenty-ninth"), read_number("2.5 million"), read_number("三百二十")
    ('29', '2500000', '320')
    """
    text = text.lower()
    if text in _MONTH_NUMBERS:
        return _MONTH_NUMBERS[text]
    whole, _, fraction = text.replace("点", " point ").partition(" point ")
    value = _read_whole(whole)
    if value is None:
        return None
    for place, (_, word) in enumerate(_WORD.findall(fraction), 1):
        if _NUMERALS.get(word, 10) > 9:
            return None
        value += Decimal(_NUMERALS[word]).scaleb(-place)
    return format(value.normalize(), "f")


def _read_whole(text: str) -> Decimal | None:
    """Add up the terms, where a multiplier takes in all smaller terms just before it."""
    terms: list[Decimal] = []
    for digits, word in _WORD.findall(text):
        if word in ("a", "and", "第") or (word == "零" and terms):
            continue
        if word and word not in _NUMERALS:
            return None
        value = Decimal(digits.replace(",", "") or _NUMERALS[word])
        if word and (value >= 100 or word in _MULTIPLIERS):
            smaller = []
            while terms and terms[-1] < value:
                smaller.append(terms.pop())
            value *= sum(smaller) if smaller else 1
        elif terms and (terms[-1] < 20 or terms[-1] % 10 ** len(str(int(value)))):
            return None  # "nine thirty" is two numbers
        terms.append(value)
    return sum(terms, Decimal(0)) if terms else None
