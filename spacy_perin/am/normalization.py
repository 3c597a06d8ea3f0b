"""Making the trees of DM, PAS and PSD alike without changing their graphs."""

from collections import Counter
from collections.abc import Iterator

from ..graph import Graph
from ._transformations import STEPS, Transformation
from .errors import AlgebraError
from .evaluation import evaluate
from .parallel import check_parallel
from .patterns import Triple
from .trees import Tree


def normalize(dm: Tree, pas: Tree, psd: Tree, *, undone: Counter[str] | None = None) -> Triple:
    """The three trees of a sentence after the seven transformations of Donatelli et al. 2020.

    Args:
        undone: Counts, by step, the changes that were taken back because the tree was no longer
            well-typed or no longer gave its graph.

    Raises:
        GraphError: If the trees differ in their number of tokens, or one is ill-typed.
    """
    *_, (_, trees) = normalization_steps(dm, pas, psd, undone=undone)
    return trees


def normalization_steps(
    dm: Tree, pas: Tree, psd: Tree, *, undone: Counter[str] | None = None
) -> Iterator[tuple[str, Triple]]:
    """Like `normalize`, but gives the name of each step with the trees after it."""
    trees = Triple(dm, pas, psd)
    check_parallel(trees)
    graphs = {bank: evaluate(tree) for bank, tree in trees._asdict().items()}
    for step, passes in STEPS.items():
        for transformation in passes:
            for position in dm.positions[:-1]:
                trees, failures = _transform(trees, transformation, position, graphs)
                if failures and undone is not None:
                    undone[step] += failures
        yield step, trees


def _transform(
    trees: Triple, transformation: Transformation, position: int, graphs: dict[str, Graph]
) -> tuple[Triple, int]:
    """Keep the proposals that leave their graph as it is, and count the others."""
    try:
        proposals = [proposal for proposal in transformation(trees, position) if proposal[1]]
    except AlgebraError:
        return trees, 1
    failures = 0
    for bank, changes in proposals:
        tree = getattr(trees, bank).with_tokens(changes)
        if _evaluates_to(tree, graphs[bank]):
            trees = trees._replace(**{bank: tree})
        else:
            failures += 1
    return trees, failures


def _evaluates_to(tree: Tree, graph: Graph) -> bool:
    try:
        return evaluate(tree) == graph
    except AlgebraError:
        return False
