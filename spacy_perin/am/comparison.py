"""How alike DM, PAS and PSD are, as graphs and as trees: Tables 1 to 3 of Donatelli et al. 2020."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations, pairwise
from typing import Any

from ..graph import Graph
from ._transformations import STEPS
from .banks import BANKS
from .normalization import normalization_steps
from .parallel import ParallelReport, parallel_sentences
from .patterns import Triple, signature
from .trees import IGNORE, ROOT, Tree

PAIRS = tuple(f"{a}-{b}" for a, b in combinations(BANKS, 2))

_EXAMPLES_KEPT = 3

_Items = dict[str, set[Hashable]]


def compare(
    dm: Iterable[Graph | Tree],
    pas: Iterable[Graph | Tree],
    psd: Iterable[Graph | Tree],
    *,
    report: ParallelReport | None = None,
) -> dict[str, Any]:
    """Figures for three parallel corpora, ready for JSON or for `format_comparison`.

    Graphs are decomposed, and trees are taken as they are. Similarities are F-scores over the
    whole corpus in per cent, under `dm-pas`, `dm-psd` and `pas-psd`.

    Returns:
        `sentences`, `trees`, `tokens`: How many sentences all banks have, how many of those
            have three trees, and their words.
        `graphs`: `directed` and `undirected` similarity of unlabelled edges.
        `l19`, `normalized`: `uf`, `amf` and `lf` of the trees before and after normalisation.
        `gains`: The points of `uf` that each step adds.
        `signatures`: Those whose patterns differ before normalisation, commonest first.
        `changed_constants`: For each bank, the share of words whose constant changes.
        `undone`: The changes that each step had to take back.

    Raises:
        GraphError: If the corpora are not parallel.
    """
    report = ParallelReport() if report is None else report
    similarities: dict[str, _Similarity] = defaultdict(_Similarity)
    signatures = _Signatures()
    changed: Counter[str] = Counter()
    undone: Counter[str] = Counter()
    for graphs, trees in parallel_sentences(dm, pas, psd, report=report):
        similarities["graphs"].add(map(_graph_items, graphs))
        if trees is None:
            continue
        signatures.add(trees)
        similarities["l19"].add(map(_tree_items, trees))
        for step, normalized in normalization_steps(*trees, undone=undone):
            similarities[step].add(map(_tree_items, normalized))
        for bank, old, new in zip(BANKS, trees, normalized, strict=True):
            words = zip(old.words, new.words, strict=True)
            changed[bank] += sum(a.constant != b.constant for a, b in words)
    stages = {name: similarities[name].scores("uf", "amf", "lf") for name in ("l19", *STEPS)}
    return {
        "sentences": report.sentences,
        "trees": report.trees,
        "tokens": signatures.tokens,
        "graphs": similarities["graphs"].scores("directed", "undirected"),
        "l19": stages["l19"],
        "normalized": [*stages.values()][-1],
        "gains": {
            step: {pair: stages[step][pair]["uf"] - stages[last][pair]["uf"] for pair in PAIRS}
            for last, step in pairwise(stages)
        },
        "signatures": signatures.rows(),
        "changed_constants": {bank: _per_cent(changed[bank], signatures.tokens) for bank in BANKS},
        "undone": {step: undone[step] for step in STEPS},
    }


class _Similarity:
    """Sums for the F-score between each two banks, under each measure."""

    def __init__(self) -> None:
        self._shared: Counter[tuple[str, str]] = Counter()
        self._sizes: Counter[tuple[str, str]] = Counter()

    def add(self, banks: Iterable[_Items]) -> None:
        for pair, (a, b) in zip(PAIRS, combinations(banks, 2), strict=True):
            for measure in a:
                self._shared[pair, measure] += len(a[measure] & b[measure])
                self._sizes[pair, measure] += len(a[measure]) + len(b[measure])

    def scores(self, *measures: str) -> dict[str, dict[str, float]]:
        return {
            pair: {m: _per_cent(2 * self._shared[pair, m], self._sizes[pair, m]) for m in measures}
            for pair in PAIRS
        }


class _Signatures:
    """Counts and examples of the signatures whose patterns differ."""

    def __init__(self) -> None:
        self.tokens = 0
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, trees: Triple) -> None:
        forms = [word.form for word in trees.psd.words]
        self.tokens += len(forms)
        for position in range(1, len(forms) + 1):
            patterns = signature(trees, position)
            if len(set(patterns.split("/"))) > 1:
                self._counts[patterns] += 1
                if len(self._examples[patterns]) < _EXAMPLES_KEPT:
                    example = {"id": trees.psd.id, "position": position, "tokens": forms}
                    self._examples[patterns].append(example)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "signature": patterns,
                "count": count,
                "share": _per_cent(count, self._counts.total()),
                "examples": self._examples[patterns],
            }
            for patterns, count in self._counts.most_common()
        ]


def _graph_items(graph: Graph) -> _Items:
    anchors = {node.id: tuple(node.anchors) for node in graph.nodes}
    edges = [(anchors[edge.source], anchors[edge.target]) for edge in graph.edges]
    return {"directed": set(edges), "undirected": set(map(frozenset, edges))}


def _tree_items(tree: Tree) -> _Items:
    used = [(i, token) for i, token in enumerate(tree.tokens, 1) if token.operation != IGNORE]
    return {
        "uf": {(i, token.head) for i, token in used},
        # The root counts here too, but is neither APP nor MOD, so it matches nothing.
        "amf": {object() if t.operation == ROOT else (i, t.head, t.kind) for i, t in used},
        "lf": {(i, token.head, token.operation) for i, token in used},
    }


def _per_cent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
