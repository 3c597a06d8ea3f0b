"""Everything that data fixes about a model besides its weights."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from spacy_perin.coding.alignment import PROPERTY
from spacy_perin.coding.calibration import Calibration
from spacy_perin.frameworks.framework import Anchoring, Framework
from spacy_perin.rules import Phrase, Rule, RuleSet, RuleSettings
from spacy_perin.text import Lemmatizer, Tokens

ALL = ""
"""Names the group of features that holds all properties."""


@dataclass
class Inventory:
    """The classes of each head.

    framework, flavor: the MRP fields of the graphs.
    labels: the rules for node labels.
    texts: the rules for each property that rewrites the anchored words, such as `CARG`.
    features: for each other property, or for `ALL` together, its values as JSON objects.
        The first is empty.
    edge_attributes: likewise for edges.
    parallel_edges: whether two nodes ever have more than one edge.
    frames: for each label, its frames by their sense.
    silent_words: lower-case words that may go without a node; None if any may.
    known_labels: the labels that occur in the training graphs.
    """

    framework: str | None
    flavor: int | None
    anchoring: Anchoring
    many_tops: bool
    may_be_empty: bool
    lemmatizer: Lemmatizer
    rule_settings: RuleSettings
    labels: RuleSet
    texts: dict[str, RuleSet]
    features: dict[str, list[str]]
    edge_labels: list[str]
    edge_attributes: list[str]
    parallel_edges: bool
    frames: dict[str, dict[str, str]]
    characters: str
    silent_words: frozenset[str] | None
    known_labels: list[str] = field(default_factory=list)
    calibration: Calibration = field(default_factory=Calibration)

    def read(self, tokens: Tokens) -> Phrase:
        return Phrase.of(tokens, self.lemmatizer(tokens.forms))

    def phrase(self, sentence: Phrase, anchor: Sequence[int]) -> Phrase:
        """What the rules see of an anchor: nothing, if it is longer than they read."""
        return sentence.at(anchor if self.rule_settings.reads(len(anchor)) else ())

    def window(self, sentence: Phrase, token: int) -> Phrase:
        """What the rules of an unanchored node see from the token of its query."""
        return sentence.at(range(token, min(token + self.labels.max_span, len(sentence.forms))))

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(self.known_labels)

    @cached_property
    def feature_values(self) -> list[list[dict[str, Any]]]:
        return [list(map(json.loads, values)) for values in self.features.values()]

    @cached_property
    def attribute_values(self) -> list[dict[str, Any]]:
        return list(map(json.loads, self.edge_attributes))

    @cached_property
    def property_edges(self) -> NDArray[np.bool_] | None:
        """Which edge labels lead to the value of a property, if any does."""
        names = np.array([label.startswith(PROPERTY) for label in self.edge_labels])
        return names if names.any() else None

    def fits(self, framework: Framework) -> bool:
        """Whether this is a model for the framework."""
        declared = (framework.name or self.framework, framework.anchoring or self.anchoring)
        return declared == (self.framework, self.anchoring)

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "lemmatizer": asdict(self.lemmatizer),
            "rule_settings": asdict(self.rule_settings),
            "labels": [list(rule) for rule in self.labels.rules],
            "texts": {name: [list(r) for r in rules.rules] for name, rules in self.texts.items()},
            "silent_words": None if self.silent_words is None else sorted(self.silent_words),
            "calibration": {k: list(v) for k, v in asdict(self.calibration).items()},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        def rules(rows: list[list[Any]]) -> RuleSet:
            return RuleSet(Rule(*row) for row in rows)

        silent = data["silent_words"]
        decoded: dict[str, Any] = {
            "lemmatizer": Lemmatizer(**data["lemmatizer"]),
            "rule_settings": RuleSettings(**data["rule_settings"]),
            "labels": rules(data["labels"]),
            "texts": {name: rules(rows) for name, rows in data["texts"].items()},
            "silent_words": None if silent is None else frozenset(silent),
            "calibration": Calibration(**data["calibration"]),
        }
        return cls(**(data | decoded))


def feature_of(features: str, group: str) -> str:
    """The part of a node's features that belongs to a group; both are JSON."""
    if group == ALL or features == "{}":
        return features
    return json.dumps({name: v for name, v in json.loads(features).items() if name == group})
