"""Changes to a training sentence under which its graph stays right."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from spacy_perin.coding.targets import Target
from spacy_perin.text import Tokens

_SHORTEST_SWAPPED = 4


class Lesson(NamedTuple):
    tokens: Tokens
    target: Target


@dataclass(frozen=True)
class Noise:
    """The chance of each change; docs/configuration.md describes them."""

    lower_case: float = 0.0
    no_final_stop: float = 0.0
    swapped_word: float = 0.0

    def apply(self, batch: Sequence[Lesson], rng: Random) -> list[Lesson]:
        lessons = _swap_words(batch, self.swapped_word, rng) if self.swapped_word else batch
        lessons = [_lower(it) if rng.random() < self.lower_case else it for it in lessons]
        return [_unstopped(it) if rng.random() < self.no_final_stop else it for it in lessons]


def _lower(lesson: Lesson) -> Lesson:
    forms = tuple(form.lower() for form in lesson.tokens.forms)
    return Lesson(replace(lesson.tokens, forms=forms), lesson.target)


def _unstopped(lesson: Lesson) -> Lesson:
    """Not where the mark is all that anchors a node."""
    tokens, target = lesson
    anchors, last = target.anchors[:, :-1], len(tokens) - 1
    is_needed = (target.anchors[:, last] & ~anchors.any(1)).any()
    if not last or tokens.forms[last] not in ".?!" or is_needed:
        return lesson
    placed = target.placed[target.placed[:, 1] < last]
    return Lesson(tokens[:last], replace(target, anchors=anchors, placed=placed))


def _swap_words(lessons: Sequence[Lesson], chance: float, rng: Random) -> list[Lesson]:
    """A word gives way to one from the batch whose nodes are made by the same rules."""
    roles = [_roles(lesson) for lesson in lessons]
    words = defaultdict(list)
    for lesson, own in zip(lessons, roles, strict=True):
        for i, role in own.items():
            words[role].append(lesson.tokens.forms[i])
    swapped = []
    for (tokens, target), own in zip(lessons, roles, strict=True):
        forms = tuple(
            rng.choice(words[own[i]]) if i in own and rng.random() < chance else form
            for i, form in enumerate(tokens.forms)
        )
        swapped.append(Lesson(replace(tokens, forms=forms), target))
    return swapped


def _roles(lesson: Lesson) -> dict[int, Hashable]:
    """For each word that is all of a node's anchor: its case and the classes of such nodes."""
    target, nodes = lesson.target, defaultdict(list)
    placed, features = target.placed.tolist(), target.features.tolist()
    words = target.anchors.argmax(1).tolist()
    for n in (target.anchors.sum(1) == 1).nonzero()[0].tolist():
        labels = target.labels[n] + [rule for node, _, rule in placed if node == n]
        texts = [tuple(classes[n]) for classes in target.texts]
        nodes[words[n]].append((tuple(labels), *texts, *features[n]))
    forms = lesson.tokens.forms
    return {
        i: (forms[i][0].isupper(), forms[i].endswith("s"), forms[i].endswith("ing"), *own)
        for i, own in nodes.items()
        if len(forms[i]) >= _SHORTEST_SWAPPED or forms[i].isdigit()
    }
