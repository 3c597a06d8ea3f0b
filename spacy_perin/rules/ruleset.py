"""The rules that a classifier chooses from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from spacy_perin.rules.candidates import RuleSettings, candidates
from spacy_perin.rules.cover import greedy_cover, smallest_cover
from spacy_perin.rules.placement import placed_candidates
from spacy_perin.rules.rule import Phrase, Rule

Case = tuple[tuple[Phrase, ...], str]
"""The phrases that a label may come from, and the label."""


class RuleSet:
    """Numbered rules. Class 0 is the null class, so rule `i` is class `i + 1`."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self.max_span = max((rule.span for rule in self.rules), default=0)
        self._absolute: dict[str, int] = {}
        self._by_suffix: dict[str, list[int]] = defaultdict(list)
        for number, rule in enumerate(self.rules, 1):
            if rule.kind == "absolute":
                self._absolute[rule.prefix] = number
            else:
                self._by_suffix[rule.suffix].append(number)

    @classmethod
    def learn(
        cls,
        cases: Iterable[Case],
        separators: Sequence[str],
        settings: RuleSettings,
        *,
        placed: bool = False,
    ) -> RuleSet:
        """The fewest rules that rebuild the label of every case from one of its phrases.

        `placed` rules are for artificial anchors.
        """
        distinct = sorted(set(cases))
        numbers: dict[Rule, int] = {}
        find = placed_candidates if placed else candidates

        def numbered(rules: Iterable[Rule]) -> list[int]:
            return [numbers.setdefault(rule, len(numbers)) for rule in rules]

        @cache
        def options(phrase: Phrase, label: str) -> list[int]:
            return numbered(find(phrase, label, separators, settings))

        clauses = [
            frozenset(numbered([Rule("absolute", label)])).union(
                *(options(phrase, label) for phrase in phrases)
            )
            for phrases, label in distinct
        ]
        cover = (smallest_cover if settings.solver == "exact" else greedy_cover)(clauses)
        labels = defaultdict(set)
        for clause, (_, label) in zip(clauses, distinct, strict=True):
            for number in clause & cover:
                labels[number].add(label)
        # A rule that only ever gives one label has shown no power to generalise.
        rules = {
            rule if len(labels[number]) > 1 else Rule("absolute", min(labels[number]))
            for rule, number in numbers.items()
            if number in cover
        }
        return cls(sorted(rules))

    @property
    def n_classes(self) -> int:
        return len(self.rules) + 1

    def apply(self, number: int, phrase: Phrase) -> str | None:
        """The label that class `number` gives; None for the null class or a rule that misfits."""
        return self.rules[number - 1].apply(phrase) if number else None

    def classes(self, phrase: Phrase, label: str) -> list[int]:
        """Every class that gives `label` for `phrase`."""
        found = [self._absolute[label]] if label in self._absolute else []
        for start in range(1, len(label) + 1):
            numbers = self._by_suffix.get(label[start:], ())
            found.extend(n for n in numbers if self.apply(n, phrase) == label)
        return found
