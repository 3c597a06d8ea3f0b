"""The same sentences in DM, PAS and PSD: matched by id, and decomposed over the same tokens."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from ..errors import GraphError
from ..graph import Graph
from .banks import BANKS
from .decomposition import Report
from .errors import DecompositionError
from .evaluation import to_graph
from .patterns import Triple
from .sentences import token_spans
from .trees import Tree


@dataclass
class ParallelReport:
    """What became of three corpora.

    Attributes:
        sentences: How many ids all three have.
        trees: How many of those have a tree in each.
        unmatched: How many ids are missing from one or two.
        banks: The report on decomposing each.
    """

    sentences: int = 0
    trees: int = 0
    unmatched: int = 0
    banks: dict[str, Report] = field(default_factory=lambda: {bank: Report() for bank in BANKS})

    def __str__(self) -> str:
        lines = [f"{bank}: {report}" for bank, report in self.banks.items() if report.graphs]
        lines.append(f"{self.trees} of {self.sentences} shared sentences have all three trees")
        if self.unmatched:
            lines.append(f"{self.unmatched} more are not in all three files")
        return "\n".join(lines)


class ParallelSentence(NamedTuple):
    """`trees` is None unless all three graphs decompose."""

    graphs: list[Graph]
    trees: Triple | None


def parallel_sentences(
    dm: Iterable[Graph | Tree],
    pas: Iterable[Graph | Tree],
    psd: Iterable[Graph | Tree],
    *,
    report: ParallelReport | None = None,
) -> Iterator[ParallelSentence]:
    """Each sentence that all three corpora have. Graphs are decomposed, and trees are kept.

    A sentence is held in memory until its id has turned up in all three.

    Raises:
        GraphError: If no id is shared, an id has different tokens, or the banks are mixed up.
    """
    report = ParallelReport() if report is None else report
    for items in _same_ids(report, dm, pas, psd):
        report.sentences += 1
        items = [_in_bank(item, bank) for item, bank in zip(items, BANKS, strict=True)]
        graphs = [item if isinstance(item, Graph) else to_graph(item) for item in items]
        _expect_same(graphs[0].id, [graph.input for graph in graphs])
        try:
            spans = token_spans(*graphs)
        except DecompositionError as error:
            raise GraphError(f"{error}; all three banks need the same tokens") from None
        found = [
            item if isinstance(item, Tree) else report.banks[bank].attempt(item, tokens=spans)
            for item, bank in zip(items, BANKS, strict=True)
        ]
        trees = None if None in found else Triple._make(found)
        if trees:
            check_parallel(trees)
            report.trees += 1
        yield ParallelSentence(graphs, trees)
    if not report.sentences:
        raise GraphError("no sentence id occurs in all three banks; give three parallel files")


def check_parallel(trees: Triple) -> None:
    _expect_same(trees.dm.id, [tuple(word.form for word in tree.words) for tree in trees])


def _expect_same(sentence_id: str, values: list[str | None] | list[tuple[str, ...]]) -> None:
    for bank, value in zip(BANKS, values, strict=True):
        if value != values[0]:
            raise GraphError(
                f"sentence {sentence_id!r} has other tokens in {bank} than in dm; "
                "give three parallel graph files"
            )


def _in_bank(item: Graph | Tree, bank: str) -> Graph | Tree:
    # Readers tell the banks apart by their edge labels, so a graph without edges proves nothing.
    if item.framework not in (None, bank) and (isinstance(item, Tree) or item.edges):
        raise GraphError(
            f"sentence {item.id!r} is {item.framework} where {bank} is due; "
            "give the files in the order DM, PAS, PSD"
        )
    return replace(item, framework=bank)


def _same_ids(
    report: ParallelReport, *corpora: Iterable[Graph | Tree]
) -> Iterator[list[Graph | Tree]]:
    """Repeated ids, and so sentences without an id, are matched in their order."""
    waiting: dict[str, list[deque[Graph | Tree]]] = {}
    for row in zip_longest(*corpora):
        for index, item in enumerate(row):
            if item is not None:
                queues = waiting.setdefault(item.id, [deque() for _ in corpora])
                queues[index].append(item)
                if all(queues):
                    yield [queue.popleft() for queue in queues]
                if not any(queues):
                    del waiting[item.id]
    report.unmatched += sum(max(map(len, queues)) for queues in waiting.values())
