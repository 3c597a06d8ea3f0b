"""The best derivation of a graph whose edges have owners: top-down, memoised and bounded.

An arrow leads from the owner of an edge to its other end, the target. A region is the set of
tokens in a subtree, as a bit mask. Arrows enter a region only at its head, and those that leave
it are its open sources. An open source never requests anything here, so a subtree's type is
just a name for each of those nodes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from itertools import combinations, product
from typing import NamedTuple

from .banks import Bank, namings

# Small enough to act only where weights tie, and larger than the cost of changed names.
_COST_OF_PASSING_UP = 1e-4
_MAX_FILLED_AFTER_PASSING = 2
# Each level takes three of Python's 1,000 frames.
_MAX_DEPTH = 150

Names = dict[int, str]


class OutOfStepsError(Exception):
    """The search reached its limit."""


class Subtree(NamedTuple):
    """`names` has a source for each target of the head and for each node passed up to it."""

    weight: float
    head: int
    names: Names
    left_open: Names
    arguments: list[Subtree]
    modifiers: list[Subtree]


class Search:
    """The search in one sentence.

    Args:
        targets: For each token, the label of the edge to each target, in the order of naming.
        root: The artificial root, which has the highest position.

    Raises:
        graphlib.CycleError: If the arrows form a cycle.
    """

    def __init__(
        self, bank: Bank, targets: dict[int, dict[int, str]], root: int, max_steps: int
    ) -> None:
        self._bank = bank
        self._targets = targets
        self._root = root
        self._steps_left = max_steps
        self._solved: dict[tuple[int, int], list[Subtree]] = {}
        self._out = [0] * (root + 1)
        self._in = [0] * (root + 1)
        self._reach = [0] * (root + 1)
        # Up front: the machine words in the masks, and the naming of each token's sources.
        self._spend(root * root // 64 + sum(len(found) ** 2 for found in targets.values()))
        for owner in TopologicalSorter(targets).static_order():
            for target in targets[owner]:
                self._out[owner] |= 1 << target
                self._in[target] |= 1 << owner
                self._reach[owner] |= 1 << target | self._reach[target]

    def best(self) -> Subtree | None:
        return next(iter(self._solve(self._root, _mask(self._targets), 0)), None)

    def _solve(self, head: int, region: int, depth: int) -> list[Subtree]:
        """The best subtree for each naming of the open sources, best first."""
        if (head, region) not in self._solved:
            if depth > _MAX_DEPTH:
                raise OutOfStepsError
            best: dict[frozenset[tuple[int, str]], Subtree] = {}
            for arguments, modifiers in self._splits(head, region):
                for subtree in self._combine(head, region, arguments, modifiers, depth + 1):
                    interface = frozenset(subtree.left_open.items())
                    if interface not in best or _rank(subtree) < _rank(best[interface]):
                        best[interface] = subtree
            self._solved[head, region] = sorted(best.values(), key=_rank)
        return self._solved[head, region]

    def _splits(self, head: int, region: int) -> Iterator[tuple[dict[int, int], list[int]]]:
        """Ways to share out a region: that of each APP child, and those of the modifiers."""
        rest = region & ~(1 << head)
        for filled in self._fillings(head, rest):
            self._spend(1 + rest.bit_count())
            arguments, modifiers, loose = {}, [], []
            for piece in self._pieces(rest, filled):
                held, points_at_head = piece & filled, piece & self._in[head]
                if held.bit_count() > 1 or (held and points_at_head):
                    break
                if held:
                    arguments[held.bit_length() - 1] = piece
                elif points_at_head:
                    modifiers.append(piece)
                else:
                    loose.append(piece)
            else:
                for hosts in product(*(_members(self._open(p) & filled) for p in loose)):
                    self._spend(1 + len(loose))
                    regions = dict(arguments)
                    for host, piece in zip(hosts, loose, strict=True):
                        regions[host] |= piece
                    yield regions, modifiers

    def _fillings(self, head: int, rest: int) -> Iterator[int]:
        """The sets of APP children: the targets here, and maybe nodes that those share."""
        own = self._out[head] & rest
        once = twice = 0
        for target in _members(own):
            twice |= once & self._reach[target]
            once |= self._reach[target]
        shared = [n for n in _members(twice & rest & ~own) if self._in[n].bit_count() > 1]
        for size in range(_MAX_FILLED_AFTER_PASSING + 1):
            for extra in combinations(shared, size):
                yield own | _mask(extra)

    def _pieces(self, rest: int, filled: int) -> Iterator[int]:
        """The connected parts of `rest` without the arrows into `filled`."""
        while rest:
            piece, frontier = 0, rest & -rest
            while frontier:
                piece |= frontier
                neighbours = 0
                for node in _members(frontier):
                    neighbours |= self._out[node] & ~filled
                    if not filled >> node & 1:
                        neighbours |= self._in[node]
                frontier = neighbours & rest & ~piece
            rest &= ~piece
            yield piece

    def _combine(
        self, head: int, region: int, arguments: dict[int, int], modifiers: list[int], depth: int
    ) -> Iterator[Subtree]:
        opens = {child: self._open(part) for child, part in arguments.items()}
        requested = _mask(node for nodes in opens.values() for node in _members(nodes))
        sources = self._out[head] | requested
        if (
            _mask(arguments) & ~sources
            or any(opens[child] and requested >> child & 1 for child in arguments)
            or any(self._open(part) & ~sources != 1 << head for part in modifiers)
        ):
            return
        argument_options, modifier_options = [], []
        for child, part in arguments.items():
            argument_options.append(self._solve(child, part, depth))
            if not argument_options[-1]:
                return
        for part in modifiers:
            options = []
            for child in _members(part):
                if self._reach[child] >> head & 1:
                    options += self._solve(child, part, depth)
            modifier_options.append(sorted(options, key=_rank))
        targets = self._targets[head]
        for passed in self._passed_namings(head, argument_options):
            self._spend(1 + len(arguments))
            if (chosen := _best_agreeing(argument_options, passed)) is None:
                continue
            base = sum(child.weight for child in chosen) - _COST_OF_PASSING_UP * len(passed)
            for naming, weight in namings(self._bank, tuple(targets.values())):
                self._spend(1 + len(modifiers))
                names = dict(zip(targets, naming, strict=True)) | passed
                if len(set(names.values())) < len(names):
                    continue
                if (adjoined := _best_agreeing(modifier_options, names)) is not None:
                    weight += base + sum(child.weight for child in adjoined)
                    left_open = {n: name for n, name in names.items() if not region >> n & 1}
                    yield Subtree(weight, head, names, left_open, chosen, adjoined)

    def _passed_namings(self, head: int, arguments: list[list[Subtree]]) -> Iterator[Names]:
        """Names for the nodes that APP children leave open and that are no targets of `head`."""
        targets = self._targets[head]
        holders = Counter(n for options in arguments for n in options[0].left_open)
        allowed: dict[int, set[str]] = {}
        for options in arguments:
            for node in sorted(options[0].left_open.keys() - targets.keys()):
                offered = {option.left_open[node] for option in options}
                if holders[node] == 1:
                    label = targets[options[0].head]
                    offered = {
                        name
                        for name in offered
                        if head != self._root and self._bank.may_raise(label, name)
                    }
                allowed[node] = allowed.get(node, offered) & offered
        for names in product(*map(sorted, allowed.values())):
            yield dict(zip(allowed, names, strict=True))

    def _open(self, region: int) -> int:
        self._spend(region.bit_count())
        reached = 0
        for node in _members(region):
            reached |= self._out[node]
        return reached & ~region

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OutOfStepsError


def _best_agreeing(children: list[list[Subtree]], names: Names) -> list[Subtree] | None:
    """For each child its best subtree that does not contradict `names`, if all have one."""
    chosen = []
    for options in children:
        for option in options:
            if all(names.get(node, name) == name for node, name in option.left_open.items()):
                chosen.append(option)
                break
        else:
            return None
    return chosen


def _rank(subtree: Subtree) -> float:
    # Rounding keeps ties as ties, whatever the order in which weights were added.
    return -round(subtree.weight, 9)


def _mask(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in set(nodes))


def _members(mask: int) -> list[int]:
    members = []
    while mask:
        lowest = mask & -mask
        members.append(lowest.bit_length() - 1)
        mask ^= lowest
    return members
