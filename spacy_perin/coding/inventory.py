"""Everything that training data fixes about a model besides its weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from spacy_perin.coding.alignment import Aligned
from spacy_perin.coding.selection import unspoken_words
from spacy_perin.frameworks import Framework
from spacy_perin.rules import Phrase, Rule, RuleSet, RuleSettings
from spacy_perin.text import Tokens, lemmatize

_SILENT_SHARE = 0.05
"""A word is silent if it has no node of its own in at least this share of its occurrences."""


@dataclass
class Inventory:
    """The classes of each head.

    labels: the rules for node labels.
    texts: the rules for each property that rewrites the anchored words, such as `CARG`.
    features: the combinations of the other properties, as JSON; the first is empty.
    edge_attributes: likewise for edges.
    known_labels: the labels seen in training.
    silent_words: lower-case words that may go without a node.
    """

    framework: str
    language: str
    max_rule_tokens: int | None
    labels: RuleSet
    texts: dict[str, RuleSet]
    features: list[str]
    edge_labels: list[str]
    edge_attributes: list[str]
    property_names: list[str]
    characters: str
    known_labels: frozenset[str]
    silent_words: frozenset[str]

    @classmethod
    def learn(
        cls, graphs: Sequence[Aligned], framework: Framework, language: str, rules: RuleSettings
    ) -> "Inventory":
        labels, texts = set(), defaultdict(set)
        words: Counter[str] = Counter()
        unspoken: Counter[str] = Counter()
        for graph in graphs:
            for node in graph.nodes:
                phrase = _phrase(graph.tokens, node.anchor, language, rules.max_tokens)
                labels.add((phrase, node.label))
                for name, value in node.texts:
                    texts[name].add((phrase, value))
            forms = [form.lower() for form in graph.tokens.forms]
            words.update(forms)
            unspoken.update(forms[i] for i in unspoken_words(graph.tokens, graph.anchor_matrix()))
        edges = [(edge, graph.nodes[edge.target]) for graph in graphs for edge in graph.edges]
        spellings = {form for graph in graphs for form in graph.tokens.forms}
        return cls(
            framework=framework.name,
            language=language,
            max_rule_tokens=rules.max_tokens,
            labels=RuleSet.learn(labels, framework.separators, rules),
            texts={n: RuleSet.learn(texts[n], framework.separators, rules) for n in sorted(texts)},
            features=["{}", *sorted({n.features for g in graphs for n in g.nodes} - {"{}"})],
            edge_labels=sorted({edge.label for edge, _ in edges}) or [""],
            edge_attributes=["{}", *sorted({edge.attributes for edge, _ in edges} - {"{}"})],
            property_names=sorted({edge.label for edge, node in edges if node.is_property}),
            characters="".join(sorted({c for f in spellings for c in f + lemmatize(f, language)})),
            known_labels=frozenset(label for _, label in labels),
            silent_words=frozenset(w for w, n in unspoken.items() if n >= _SILENT_SHARE * words[w]),
        )

    def phrase(self, tokens: Tokens, anchor: Sequence[int]) -> Phrase:
        """What the rules see of an anchor: nothing, if it is longer than they read."""
        return _phrase(tokens, anchor, self.language, self.max_rule_tokens)

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "labels": [list(rule) for rule in self.labels.rules],
            "texts": {name: [list(r) for r in rules.rules] for name, rules in self.texts.items()},
            "known_labels": sorted(self.known_labels),
            "silent_words": sorted(self.silent_words),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Inventory":
        def rules(rows: list[list[Any]]) -> RuleSet:
            return RuleSet(Rule(*row) for row in rows)

        decoded: dict[str, Any] = {
            "labels": rules(data["labels"]),
            "texts": {name: rules(rows) for name, rows in data["texts"].items()},
            "known_labels": frozenset(data["known_labels"]),
            "silent_words": frozenset(data["silent_words"]),
        }
        return cls(**(data | decoded))


def _phrase(tokens: Tokens, anchor: Sequence[int], language: str, limit: int | None) -> Phrase:
    return Phrase.of(tokens, anchor if limit is None or len(anchor) <= limit else (), language)
