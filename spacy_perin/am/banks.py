"""The heuristics of Lindemann et al. 2019 for DM, PAS and PSD: who owns an edge, and its name."""

import math
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from ..errors import GraphError
from .trees import COMPONENT

_MAX_NAMINGS = 256
# Small enough to act only where the weights tie.
_COST_OF_CHANGED_NAME = 1e-7
_OBJECT = re.compile(r"o([2-9]|[1-9]\d+)?")

Naming = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Bank:
    """Regular expressions here match whole edge labels.

    Attributes:
        owned_by_origin: The edges that belong to their origin; the destination owns the others.
        sources: Default source names. The first match wins, and the last resort is `mod`.
        subject_weights: The factor for a constant that calls an edge with this label `s`.
        raising: The edges below which a lone argument may pass up its `s`.
        free_raising: The edges below which it may pass up any source.
    """

    owned_by_origin: str
    sources: dict[str, str]
    subject_weights: dict[str, float]
    raising: str = ".*"
    free_raising: str = "(?!)"

    def default_source(self, label: str) -> str:
        if label.startswith(COMPONENT):
            return label
        matches = ((re.fullmatch(pattern, label), name) for pattern, name in self.sources.items())
        return next((match.expand(name) for match, name in matches if match), "mod")

    def may_raise(self, label: str, source: str) -> bool:
        return bool(
            re.fullmatch(self.free_raising, label)
            or (source == "s" and re.fullmatch(self.raising, label))
        )


BANKS = {
    "dm": Bank(
        r"ARG\d+|BV|appos|comp|comp_.*|compound|discourse|loc|manner|measure|neg|of|part|poss"
        r"|subord|temp|than|times",
        {
            "ARG1": "s",
            "ARG2": "o",
            "ARG3": "o2",
            "ARG4": "o3",
            "BV": "det",
            "poss": "poss",
            "compound|mwe": "comp",
            "conj|.*_c": "coord",
        },
        {"ARG1": 2, "ARG2": 1.5},
    ),
    "pas": Bank(
        r".*",
        {
            "det_.*": "det",
            "punct_.*": "pnct",
            "adj_.*": "mod",
            r"coord_ARG(\d+)": r"op\1",
            "verb_ARG1": "s",
            ".*_ARG[12]": "o",
        },
        {"verb_ARG1": 2, "noun_ARG1": 0.5},
    ),
    "psd": Bank(
        r".*-arg|.*\.member|CPR",
        {"ACT-arg": "s", "PAT-arg": "o", ".*-arg": "oo", r".*\.member": "op", "APP": "poss"},
        {"ACT-arg": 2, "PAT-arg": 1.5},
        raising="PAT-arg",
        free_raising="CPR",
    ),
}


def bank_named(framework: str | None) -> Bank:
    if framework not in BANKS:
        found = f"the framework is {framework!r}" if framework else "the framework is unknown"
        raise GraphError(f"{found}; AM trees need it to be one of {', '.join(BANKS)}")
    return BANKS[framework]


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or the first of `name2`, `name3` and so on that is not taken."""
    candidates = (f"{name}{suffix if suffix > 1 else ''}" for suffix in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


@lru_cache(maxsize=4096)
def namings(bank: Bank, labels: tuple[str, ...]) -> list[tuple[Naming, float]]:
    """The ways to name the sources of edges with these labels, each with its log weight.

    They are the default, and what follows from it by promoting objects and by one passive.
    """
    taken: dict[str, None] = {}
    for label in labels:
        taken[free_name(bank.default_source(label), taken)] = None
    default = tuple(taken)
    after_passive = {default: False}
    queue = [default]
    for names in queue:
        if len(queue) >= _MAX_NAMINGS:
            break
        for variant, is_passive in _variants(names):
            if variant not in after_passive and not (is_passive and after_passive[names]):
                after_passive[variant] = is_passive or after_passive[names]
                queue.append(variant)

    def weight(names: Naming) -> float:
        subject = bank.subject_weights.get(labels[names.index("s")], 1) if "s" in names else 1
        changed = sum(map(str.__ne__, names, default, strict=False))
        objects = math.prod(_object_rank(name) or 1 for name in names)
        return math.log(subject) - math.log(objects) - _COST_OF_CHANGED_NAME * changed

    return sorted(((names, weight(names)) for names in queue), key=lambda pair: -pair[1])


def _variants(names: Naming) -> Iterator[tuple[Naming, bool]]:
    """The namings one promotion or one passive away, and whether it is the passive."""
    for name in names:
        if rank := _object_rank(name):
            higher = "o" if rank <= 2 else f"o{rank - 1}"
            if higher not in names:
                yield tuple(higher if other == name else other for other in names), False
            yield tuple({name: "s", "s": name}.get(other, other) for other in names), True


def _object_rank(name: str) -> int:
    """1 for `o`, 2 for `o2` and so on; 0 for any other source."""
    match = _OBJECT.fullmatch(name)
    return int(match[1] or 1) if match else 0
