"""Find a model's inventory in its training graphs."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy_perin.coding.alignment import Aligned, sense_of
from spacy_perin.coding.inventory import ALL, Inventory, feature_of
from spacy_perin.coding.selection import unspoken_words
from spacy_perin.frameworks.framework import Anchoring, Framework
from spacy_perin.rules import Case, Phrase, RuleSet, RuleSettings, places
from spacy_perin.text import Lemmatizer

_SILENT_SHARE = 0.05
"""A word is silent if it has no node of its own in at least this share of its occurrences."""


@dataclass(frozen=True)
class Resources:
    """What is known besides the graphs. `lexicon` has pairs of a label and one of its frames."""

    lemmatizer: Lemmatizer
    lexicon: Sequence[tuple[str, str]] = ()


def learn_inventory(
    graphs: Sequence[Aligned], framework: Framework, rules: RuleSettings, resources: Resources
) -> Inventory:
    anchoring = framework.anchoring or _anchoring(graphs)
    placed = anchoring == "artificial"
    labels: set[Case] = set()
    texts: dict[str, set[Case]] = defaultdict(set)
    spellings: set[str] = set()
    for graph in graphs:
        sentence = Phrase.of(graph.tokens, resources.lemmatizer(graph.tokens.forms))
        spellings.update(sentence.forms, sentence.lemmas)
        for node in graph.nodes:
            phrase = sentence.at(node.anchor if rules.reads(len(node.anchor)) else ())
            found = {p for _, p in places(sentence, node.label, rules)} if placed else {phrase}
            labels.add((tuple(sorted(found)), node.label))
            for name, value in node.texts:
                texts[name].add(((phrase,), value))
    edges = [edge for graph in graphs for edge in graph.edges]
    frames: dict[str, dict[str, str]] = defaultdict(dict)
    for label, frame in [*(pair for g in graphs for pair in g.frames), *resources.lexicon]:
        frames[label].setdefault(sense_of(frame), frame)
    usual_name, flavor = Counter(graph.kind for graph in graphs).most_common(1)[0][0]
    return Inventory(
        framework=framework.name or usual_name,
        flavor=flavor if framework.flavor is None else framework.flavor,
        anchoring=anchoring,
        many_tops=framework.many_tops,
        may_be_empty=framework.may_be_empty,
        lemmatizer=resources.lemmatizer,
        rule_settings=rules,
        labels=RuleSet.learn(labels, framework.separators, rules, placed=placed),
        texts={n: RuleSet.learn(texts[n], framework.separators, rules) for n in sorted(texts)},
        features=_features({n.features for g in graphs for n in g.nodes}, framework),
        edge_labels=sorted({edge.label for edge in edges}) or [""],
        edge_attributes=_classes(edge.attributes for edge in edges),
        parallel_edges=any(len({e[:2] for e in g.edges}) < len(set(g.edges)) for g in graphs),
        frames=dict(frames),
        characters="".join(sorted(set("".join(spellings)))),
        silent_words=_silent_words(graphs) if framework.every_word else None,
        known_labels=sorted({label for _, label in labels}),
    )


def _anchoring(graphs: Sequence[Aligned]) -> Anchoring:
    anchored = {bool(node.anchor) for graph in graphs for node in graph.nodes}
    if True not in anchored:
        return "artificial"
    return "optional" if False in anchored else "tokens"


def _features(seen: set[str], framework: Framework) -> dict[str, list[str]]:
    names = sorted({name for features in seen for name in json.loads(features)})
    groups = names if framework.properties == "apart" or not names else [ALL]
    return {group: _classes(feature_of(f, group) for f in seen) for group in groups}


def _classes(values: Iterable[str]) -> list[str]:
    return ["{}", *sorted(set(values) - {"{}"})]


def _silent_words(graphs: Sequence[Aligned]) -> frozenset[str]:
    words: Counter[str] = Counter()
    unspoken: Counter[str] = Counter()
    for graph in graphs:
        forms = [form.lower() for form in graph.tokens.forms]
        words.update(forms)
        unspoken.update(forms[i] for i in unspoken_words(graph.tokens, graph.anchor_matrix()))
    return frozenset(word for word, n in unspoken.items() if n >= _SILENT_SHARE * words[word])
