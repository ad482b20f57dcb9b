"""How far the states of a chain are from its end, so that many can be solved at once.

A strongly connected component is at level 0 if it leads to no other, and else one above the highest that it leads to.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

WIDE = 4000  # edges from a level that is worth solving by itself


def components_of(graph: Any) -> NDArray[np.int32]:
    """The number of each state's component. No edge leads to a higher one, and each state must have an edge."""
    graph = graph.copy()
    graph.sum_duplicates()
    labels: NDArray[np.int32] = connected_components(graph, connection="strong")[1]
    if (labels < np.maximum.reduceat(labels[graph.indices], graph.indptr[:-1])).any():
        labels[:] = 0  # SciPy numbers them in that order, but does not promise to
    return labels


def levels_of(graph: Any, labels: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each state's level, given its component. There are only as many as could be wide, and the last has the rest."""
    if not (last := graph.nnz // WIDE):
        return np.zeros(graph.shape[0], np.int32)
    sources, targets, count = np.repeat(labels, np.diff(graph.indptr)), labels[graph.indices], labels.max() + 1
    leaves = sources != targets
    back = csr_array((np.ones(leaves.sum(), np.bool_), (targets[leaves], sources[leaves])), (count, count))
    waiting, levels = np.bincount(back.indices, minlength=count), np.full(count, last, np.int32)
    ready, level = np.flatnonzero(waiting == 0), 0
    while len(ready) and level < last:
        levels[ready], before, level = level, back[ready].indices, level + 1
        np.subtract.at(waiting, before, 1)
        ready = np.sort(before[waiting[before] == 0])
        ready = ready[np.diff(ready, prepend=-1) > 0]  # faster than `unique`
    return levels[labels]
