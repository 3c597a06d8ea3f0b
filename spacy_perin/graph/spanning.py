"""The best spanning tree of a dense directed graph (Chu and Liu 1965, Edmonds 1967)."""

import numpy as np
from numpy.typing import NDArray


def best_spanning_tree(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """The head of each node, given finite `scores[dependent, head]`. The root, 0, gets 0."""
    scores = scores.copy()
    np.fill_diagonal(scores, -np.inf)
    contractions = []
    while True:
        heads: NDArray[np.intp] = scores.argmax(axis=1)
        heads[0] = 0
        if not (found := _cycle(heads.tolist())):
            break
        # The cycle becomes one node, the last of a smaller graph.
        cycle, rest = np.array(found), np.delete(np.arange(len(heads)), found)
        entering = scores[cycle][:, rest] - scores[cycle, heads[cycle], None]
        leaving = scores[rest][:, cycle]
        smaller = np.full((len(rest) + 1,) * 2, -np.inf)
        smaller[:-1, :-1] = scores[rest][:, rest]
        smaller[-1, :-1], smaller[:-1, -1] = entering.max(axis=0), leaving.max(axis=1)
        scores = smaller
        contractions.append((heads, rest, cycle[entering.argmax(0)], cycle[leaving.argmax(1)]))
    for outer, rest, entries, exits in reversed(contractions):
        outer[rest] = np.where(heads[:-1] == len(rest), exits, rest.take(heads[:-1], mode="clip"))
        outer[entries[heads[-1]]] = rest[heads[-1]]
        heads = outer
    return heads


def _cycle(heads: list[int]) -> list[int]:
    """The nodes of some cycle, or none."""
    visited_from = {0: 0}
    for start in range(1, len(heads)):
        node, path = start, []
        while node not in visited_from:
            visited_from[node] = start
            path.append(node)
            node = heads[node]
        if visited_from[node] == start:
            return path[path.index(node) :]
    return []
