"""Pattern search, as subgraph monomorphism by networkx's VF2 (Cordella et al. 2004)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._model import Graph
from ._patterns import Pattern, PatternError, Relation, from_steps
from ._phrases import Phrase
from ._view import GraphView, NodeView, closure


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    """One way in which a pattern fits. `match[name]` is a `Phrase`.

    Attributes:
        key: What the pattern was added as.
        phrases: By name. A node that the pattern points to has its whole phrase; any other has
            its own words.
    """

    key: str
    phrases: dict[str, Phrase]

    @property
    def nodes(self) -> dict[str, NodeView]:
        return {name: phrase.node for name, phrase in self.phrases.items()}

    @property
    def spans(self) -> dict[str, Any]:
        return {name: phrase.span for name, phrase in self.phrases.items()}

    def __getitem__(self, name: str) -> Phrase:
        return self.phrases[name]

    def __repr__(self) -> str:
        found = ", ".join(f"{name}={phrase.text!r}" for name, phrase in self.phrases.items())
        return f"<Match {self.key!r}: {found}>"


class GraphMatcher:
    """Finds patterns in meaning graphs, as spaCy's `DependencyMatcher` does in trees."""

    def __init__(self) -> None:
        self._patterns: dict[str, list[Pattern]] = {}

    def add(self, key: str, patterns: Iterable[str | Sequence[Mapping[str, Any]]]) -> None:
        """Add alternatives under a key, each a string in PENMAN notation or a list of dicts.

        Raises:
            PatternError: If one is malformed. None is added then.
        """
        from ._penman_patterns import from_penman

        if isinstance(patterns, str):
            raise PatternError("`add` takes a list of patterns; put this one in a list")
        compiled = [from_penman(it) if isinstance(it, str) else from_steps(it) for it in patterns]
        self._patterns.setdefault(key, []).extend(compiled)

    def remove(self, key: str) -> None:
        del self._patterns[key]

    def __contains__(self, key: str) -> bool:
        return key in self._patterns

    def __len__(self) -> int:
        return len(self._patterns)

    def __call__(self, where: Any) -> list[Match]:
        """The matches in a graph, a view, a Doc or a sentence, by key and then by node ids."""
        graph = where if isinstance(where, (Graph, GraphView)) else where._.graph
        if graph is None:
            raise PatternError("this text has no graph; give a parsed Doc or whole sentences")
        view = graph.view() if isinstance(graph, Graph) else graph
        matches = []
        for key, patterns in self._patterns.items():
            found: dict[frozenset[tuple[str, NodeView]], Match] = {}
            for pattern in patterns:
                for nodes in _embeddings(pattern, view):
                    found.setdefault(frozenset(nodes.items()), Match(key, _phrases(pattern, nodes)))
            matches += sorted(found.values(), key=lambda it: [n.id for n in it.nodes.values()])
        return matches


def _embeddings(pattern: Pattern, view: GraphView) -> Iterator[dict[str, NodeView]]:
    """VF2 is quadratic, so it sees only the connected parts of what could take part in a match."""
    import networkx
    from networkx.algorithms.isomorphism import DiGraphMatcher

    query: Any = networkx.DiGraph()
    host: Any = networkx.DiGraph()
    fitting = {}
    for name, tests in pattern.nodes.items():
        query.add_node(name, names={name})
        fitting[name] = {node for node in view if all(test(node) for test in tests)}
    for number, relation in enumerate(pattern.relations):
        _mark(query, relation.source, relation.target, number)
        for source in fitting[relation.source]:
            for target in fitting[relation.target].intersection(_targets(relation, source)):
                _mark(host, source, target, number)
    if not pattern.relations:
        host.add_nodes_from(*fitting.values())
    for node, data in host.nodes(data=True):
        data["names"] = {name for name, nodes in fitting.items() if node in nodes}
    for nodes in networkx.weakly_connected_components(host):
        if len(nodes) >= len(query):
            search = DiGraphMatcher(host.subgraph(nodes).copy(), query, _covers, _covers)
            for mapping in search.subgraph_monomorphisms_iter():
                by_name = {name: node for node, name in mapping.items()}
                yield {name: by_name[name] for name in pattern.nodes}


def _targets(relation: Relation, source: NodeView) -> list[NodeView]:
    def step(node: NodeView) -> list[NodeView]:
        return [link.target for link in node.outgoing if relation.role(link.role)]

    return closure(step(source), step) if relation.is_path else step(source)


def _mark(graph: Any, source: Any, target: Any, relation: int) -> None:
    graph.add_edge(source, target)
    graph[source][target].setdefault("names", set()).add(relation)


def _covers(found: dict[str, set[Any]], wanted: dict[str, set[Any]]) -> bool:
    return found["names"] >= wanted["names"]


def _phrases(pattern: Pattern, nodes: dict[str, NodeView]) -> dict[str, Phrase]:
    governors = {it.target: nodes[it.source] for it in reversed(pattern.relations)}
    return {
        name: node.view.forest.phrase(node, governors[name])
        if name in governors
        else node.view.forest.words(node)
        for name, node in nodes.items()
    }
