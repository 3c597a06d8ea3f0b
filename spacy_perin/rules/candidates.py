"""Every rule that rewrites a phrase into a given label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from spacy_perin.rules.rule import Casing, Kind, Phrase, Rule, recase

_CASES: tuple[Casing, ...] = ("lower", "keep", "name")
_TEXT_KINDS: tuple[Kind, ...] = ("token", "lemma")


@dataclass(frozen=True)
class RuleSettings:
    """Which rules are candidates. A limit of None is no limit, as published.

    Absolute rules are always candidates, so every label has one.
    """

    token: bool = True
    lemma: bool = True
    number: bool = True
    max_tokens: int | None = 8
    max_drop: int | None = 1
    max_cut_left: int | None = 1
    max_cut_right: int | None = 4
    max_prefix: int | None = 1
    min_shared: int = 3
    solver: Literal["exact", "greedy"] = "exact"

    def reads(self, n_tokens: int) -> bool:
        """Whether a phrase of this length can have any but an absolute rule."""
        return self.max_tokens is None or n_tokens <= self.max_tokens


def candidates(
    phrase: Phrase, label: str, separators: Sequence[str], settings: RuleSettings
) -> list[Rule]:
    """The rules, within the limits of `settings`, that give `label` for `phrase`."""
    rules = [Rule("absolute", label)]
    n_tokens = len(phrase.forms)
    if not n_tokens or not settings.reads(n_tokens):
        return rules
    if settings.number and Rule("number").apply(phrase) == label:
        rules.append(Rule("number"))
    for kind in _TEXT_KINDS:
        if not getattr(settings, kind):
            continue
        for left, right in _trims(n_tokens, settings.max_drop, settings.max_drop):
            for separator in separators if any(phrase.spaced) else [""]:
                text = phrase.join(kind, left, right, separator)
                for case in _CASES:
                    rules.extend(
                        Rule(kind, prefix, suffix, left, right, separator, start, end, case)
                        for prefix, suffix, start, end in _edits(
                            recase(text, case), label, settings
                        )
                    )
    return rules


def _trims(length: int, max_left: int | None, max_right: int | None) -> Iterator[tuple[int, int]]:
    """Ways to take items off both ends of a sequence and leave at least one."""
    for left in range(length if max_left is None else min(length, max_left + 1)):
        rest = length - left
        for right in range(rest if max_right is None else min(rest, max_right + 1)):
            yield left, right


def _edits(text: str, label: str, settings: RuleSettings) -> Iterator[tuple[str, str, int, int]]:
    """The (prefix, suffix, cut_left, cut_right) that turn `text` into `label`."""
    last = len(label) if settings.max_prefix is None else settings.max_prefix
    for left, right in _trims(len(text), settings.max_cut_left, settings.max_cut_right):
        core = text[left : len(text) - right]
        at = label.find(core)
        while 0 <= at <= last:
            yield label[:at], label[at + len(core) :], left, right
            at = label.find(core, at + 1)
