"""Shortest paths that end within a few edges, as a compiled loop.

SciPy's Dijkstra fills a whole row of the table for each source, and needs a heap that so short
paths do not repay.
"""

import numpy as np

from albench import Array, Rows
from albench_plugins.selectors.compiling import compiled


@compiled
def short_paths(
    starts: Array, ends: Array, lengths: Array, sources: Rows, reach: float
) -> tuple[Array, Array, Array]:
    """The distances below ``reach`` from each source, as the three arrays of CSR.

    The graph comes as CSR too, with each row's edges from short to long. A row is queued again
    whenever a shorter path to it is found (Bellman, Ford and Moore).
    """
    n = len(starts) - 1
    distance, queue, queued = np.full(n, reach), np.empty(n, np.int32), np.zeros(n, np.bool_)
    values, found = np.empty(len(sources) * n), np.empty(len(sources) * n, np.int32)
    limits = np.zeros(len(sources) + 1, np.intp)
    for place, source in enumerate(sources):
        count = limits[place] + 1
        distance[source], queue[0], found[count - 1] = 0, source, source
        head, waiting = 0, 1
        while waiting:
            row = queue[head]
            head, waiting, queued[row] = (head + 1) % n, waiting - 1, False
            for edge in range(starts[row], starts[row + 1]):
                end, length = ends[edge], distance[row] + lengths[edge]
                if length >= reach:
                    break
                if length < distance[end]:
                    if distance[end] == reach:
                        found[count] = end
                        count += 1
                    distance[end] = length
                    if not queued[end] and length + lengths[starts[end]] < reach:
                        queue[(head + waiting) % n], queued[end] = end, True
                        waiting += 1
        for e in range(limits[place], count):
            values[e], distance[found[e]] = distance[found[e]], reach
        limits[place + 1] = count
    return values[: limits[-1]].copy(), found[: limits[-1]].copy(), limits
