"""The compiled inner loops of ``near_pairs``. Pairs are held as the three arrays of CSR."""

import numpy as np

from albench import Array, Rows
from albench_plugins.selectors.compiling import compiled


@compiled
def within_reach(
    products: Array, own_norms: Array, norms: Array, reach: Array
) -> tuple[Array, Array, Array]:
    """From some rows' inner products with all: the squares in reach, their columns, and counts."""
    squares, columns = products.ravel(), np.empty(products.size, np.int32)
    counts, found = np.empty(len(products), np.intp), 0
    for c in range(len(products)):
        before = found
        for i in range(len(norms)):
            square = own_norms[c] + norms[i] - 2 * products[c, i]
            if square < reach[i]:  # it overwrites only products that have been read
                squares[found] = square if square >= 1e-13 * norms[i] else 0.0
                columns[found] = i
                found += 1
        counts[c] = found - before
    return squares[:found].copy(), columns[:found].copy(), counts


@compiled
def greedy(
    starts: Array,
    columns: Array,
    kernel: Array,
    covered: Array,
    weights: Array,
    free: Rows,
    n: int,
    tolerance: float,
) -> Rows:
    """Places in ``free``, as ``lazy_greedy`` takes them. The earliest wins a tie."""
    bound, picks = np.empty(len(free)), np.empty(n, np.intp)
    for place in range(len(free)):
        bound[place] = _gain(starts, columns, kernel, covered, weights, free[place])
    negligible = 1e-13 * bound.max()
    for step in range(n):
        # An old gain is an upper bound, so only rows that could still win are evaluated again.
        leader = bound.argmax()
        top = bound[leader] = _gain(starts, columns, kernel, covered, weights, free[leader])
        for place in range(len(free)):
            if bound[place] >= top * (1 - tolerance) and bound[place] > negligible:
                bound[place] = _gain(starts, columns, kernel, covered, weights, free[place])
                top = max(top, bound[place])
        best, level = 0, top * (1 - tolerance) if top > negligible else 0.0
        while bound[best] < level:
            best += 1
        picks[step], bound[best] = best, -1
        for e in range(starts[free[best]], starts[free[best] + 1]):
            covered[columns[e]] = max(covered[columns[e]], kernel[e])
    return picks


@compiled
def _gain(
    starts: Array, columns: Array, kernel: Array, covered: Array, weights: Array, row: int
) -> float:
    gain = 0.0
    for e in range(starts[row], starts[row + 1]):
        gain += weights[columns[e]] * max(kernel[e] - covered[columns[e]], 0.0)
    return gain
