"""From a DM, PAS or PSD graph to its AM dependency tree (Lindemann et al. 2019)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError
from typing import Any

from ..graph import Graph
from ._search import OutOfStepsError, Search, Subtree
from .banks import Bank, bank_named
from .constants import LEX, Constant
from .coordination import lift_coordination, lower_coordination
from .errors import AlgebraError, DecompositionError
from .evaluation import evaluate
from .sentences import Dependency, sentence_of, token_spans
from .trees import COMPONENT, TOP, Tree
from .types import Type

MAX_STEPS = 200_000

CYCLE = "the owners of its edges form a cycle"
NO_TREE = "no well-typed tree builds its reentrancies"
TOO_HARD = "the search reached its limit"
UNLABELLED = "an edge has no label, or one that is kept for the root"
FAILED_CHECK = "the tree does not evaluate to it"


@dataclass
class Report:
    """What became of a corpus.

    Attributes:
        failures: The ids of the graphs that have no tree, by reason.
        lifted: How many PSD graphs the coordination step changes.
        lossy: The ids of those that undoing the step does not restore.
    """

    graphs: int = 0
    failures: dict[str, list[str]] = field(default_factory=dict)
    lifted: int = 0
    lossy: list[str] = field(default_factory=list)

    @property
    def trees(self) -> int:
        return self.graphs - sum(map(len, self.failures.values()))

    def attempt(self, graph: Graph, framework: str | None = None, **options: Any) -> Tree | None:
        """`decompose`, with a failure counted instead of raised."""
        tree = None
        try:
            tree = decompose(graph, framework, **options)
        except DecompositionError as error:
            self.failures.setdefault(error.reason, []).append(graph.id)
        self.graphs += 1
        if (framework or graph.framework) == "psd":
            lifted = lift_coordination(graph)
            self.lifted += _relations(lifted) != _relations(graph)
            if _relations(lower_coordination(lifted)) != _relations(graph):
                self.lossy.append(graph.id)
        return tree

    def __str__(self) -> str:
        lines = [f"{self.trees} of {self.graphs} graphs decomposed"]
        lines += [
            f"{len(ids)} failed, as {why} ({_some(ids)})" for why, ids in self.failures.items()
        ]
        if self.lifted:
            loss = f"{len(self.lossy)} ({_some(self.lossy)})" if self.lossy else "none"
            lines.append(f"the coordination step changes {self.lifted} and cannot restore {loss}")
        return "\n  ".join(lines)


def decompose(
    graph: Graph,
    framework: str | None = None,
    *,
    tokens: Sequence[tuple[int, int]] | None = None,
    max_steps: int = MAX_STEPS,
) -> Tree:
    """The best tree for a graph, checked by evaluating it.

    Args:
        framework: `dm`, `pas` or `psd`; by default the graph's own.
        tokens: Ranges of the input in order, among them the anchor of each node. By default the
            text between nodes is split at white space.
        max_steps: The limit on the search.

    Raises:
        DecompositionError: If there is no tree, or none within the limit.
        GraphError: If the framework is another one, or the graph is malformed.
    """
    framework = framework or graph.framework
    bank = bank_named(framework)
    graph.validate()
    spans = token_spans(graph) if tokens is None else tokens
    tree, nodes, wanted = sentence_of(
        lift_coordination(graph) if framework == "psd" else graph, spans
    )
    root = len(tree.tokens)
    if any(not edge.label or edge.label.startswith(COMPONENT) for edge in graph.edges):
        raise DecompositionError(graph.id, UNLABELLED)
    owned = _assign_owners(bank, wanted | _entries_of_topless(nodes, wanted, root), root)
    targets = {owner: _targets(owner, edges) for owner, edges in owned.items()}
    try:
        best = Search(bank, targets, root, max_steps).best()
    except CycleError:
        raise DecompositionError(graph.id, CYCLE) from None
    except OutOfStepsError:
        raise DecompositionError(graph.id, TOO_HARD) from None
    if best is None:
        raise DecompositionError(graph.id, NO_TREE)
    try:
        tree = _derivation(replace(tree, framework=framework), best, owned)
        found = evaluate(tree)
    except AlgebraError as error:
        raise DecompositionError(graph.id, FAILED_CHECK) from error
    edges = {(edge.source + 1, edge.label, edge.target + 1) for edge in found.edges}
    edges |= {(root, TOP, top + 1) for top in found.tops}
    if edges != wanted or {node.id + 1 for node in found.nodes} != nodes:
        raise DecompositionError(graph.id, FAILED_CHECK)
    return tree


def decompose_all(
    graphs: Iterable[Graph],
    framework: str | None = None,
    *,
    report: Report | None = None,
    max_steps: int = MAX_STEPS,
) -> Iterator[Tree]:
    """The tree of each graph that has one. The others are left out, and counted in `report`."""
    report = Report() if report is None else report
    for graph in graphs:
        if tree := report.attempt(graph, framework, max_steps=max_steps):
            yield tree


def _entries_of_topless(nodes: set[int], edges: set[Dependency], root: int) -> set[Dependency]:
    """An edge from the root into each component without a top, at its best-connected token."""
    degree = Counter(node for a, _, b in edges for node in (a, b))
    import networkx

    undirected: networkx.Graph[int] = networkx.Graph()
    undirected.add_nodes_from(nodes)
    undirected.add_edges_from((a, b) for a, _, b in edges)
    topless = (part for part in networkx.connected_components(undirected) if root not in part)
    entries = sorted(max(sorted(part), key=degree.__getitem__) for part in topless)
    return {(root, f"{COMPONENT}{number}", entry) for number, entry in enumerate(entries, 2)}


def _assign_owners(bank: Bank, edges: set[Dependency], root: int) -> dict[int, list[Dependency]]:
    """The edges of each token in use, in the order in which they are named."""
    owned: dict[int, list[Dependency]] = {root: []}
    for a, label, b in sorted(edges, key=lambda edge: (edge[1], edge[2], edge[0])):
        owned.setdefault(a, [])
        owned.setdefault(b, [])
        owned[a if a == root or re.fullmatch(bank.owned_by_origin, label) else b].append(
            (a, label, b)
        )
    return owned


def _targets(owner: int, edges: list[Dependency]) -> dict[int, str]:
    targets: dict[int, str] = {}
    for a, label, b in edges:
        if a != b:
            targets.setdefault(b if a == owner else a, label)
    return targets


def _derivation(tree: Tree, best: Subtree, owned: dict[int, list[Dependency]]) -> Tree:
    tokens = {}
    agenda = [(best, 0, tree[best.head].operation)]
    for subtree, head, operation in agenda:
        position, names = subtree.head, subtree.names | {subtree.head: LEX}
        requests = [
            (names[child.head], name, names[node])
            for child in subtree.arguments
            for node, name in child.left_open.items()
        ]
        edges = ((names[a], label, names[b]) for a, label, b in owned[position])
        constant = Constant.of(Type.of(subtree.names.values(), requests), edges)
        tokens[position] = replace(
            tree[position], constant=constant, head=head, operation=operation
        )
        agenda += [(child, position, f"APP_{names[child.head]}") for child in subtree.arguments]
        agenda += [(c, position, f"MOD_{c.left_open[position]}") for c in subtree.modifiers]
    return tree.with_tokens(tokens)


def _relations(graph: Graph) -> tuple[set[int], set[tuple[int, str | None, int]]]:
    return set(graph.tops), {(edge.source, edge.label, edge.target) for edge in graph.edges}


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:3] + ["..."] * (len(ids) > 3))
