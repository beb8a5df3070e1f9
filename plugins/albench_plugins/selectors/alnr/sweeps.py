"""The compiled inner loops of ALNR's solver.

A is held as CSR entries (``starts``, ``columns``, ``a``): entry (i, j) is the weight of row i in
the reconstruction of row j, at a price ``cost`` = μ D_ij. R holds the residuals, X - AᵀX. An
entry's *slope* 2 x_i·r_j is how fast its weight lowers the error, and its *profit* is what the
slope's size exceeds its cost by. A row's *pressure* is the sum of its entries' profits: the row
comes into use once its price λ falls below that.
"""

import numpy as np

from albench import Array, Rows
from albench_plugins.selectors.compiling import compiled


@compiled
def bound_profits(
    x_parts: Array, r_parts: Array, starts: Array, columns: Array, cost: Array, rows: Rows
) -> Array:
    """For each of ``rows``, no less than the sum of its profits. See ``_largest_slope``."""
    sums = np.empty(len(rows))
    for place, i in enumerate(rows):
        total, along, across = 0.0, x_parts[i, 0], x_parts[i, 1]
        for e in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            slope = _largest_slope(along, across, r_parts[columns[e], 0], r_parts[columns[e], 1])
            total += max(slope - cost[e], 0.0)
        sums[place] = total
    return sums


@compiled
def sum_profits(
    X: Array,
    R: Array,
    x_parts: Array,
    r_parts: Array,
    starts: Array,
    columns: Array,
    cost: Array,
    pays: Array,
    rows: Rows,
) -> Array:
    """For each of ``rows``, the sum of its profits. Notes in ``pays`` which entries have one."""
    sums = np.zeros(len(rows))
    for place, i in enumerate(rows):
        for e in range(starts[i], starts[i + 1]):
            j, profit = columns[e], 0.0
            if _largest_slope(x_parts[i, 0], x_parts[i, 1], r_parts[j, 0], r_parts[j, 1]) > cost[e]:
                profit = max(2 * abs(_dot(X, i, R, j)) - cost[e], 0.0)
            pays[e] = profit > 0
            sums[place] += profit
    return sums


@compiled
def correlate(X: Array, R: Array, starts: Array, columns: Array) -> Array:
    """Each entry's slope."""
    slopes = np.empty(len(columns))
    for i in range(len(starts) - 1):
        for e in range(starts[i], starts[i + 1]):
            slopes[e] = 2 * _dot(X, i, R, columns[e])
    return slopes


@compiled
def subtract(X: Array, R: Array, starts: Array, columns: Array, change: Array) -> None:
    """Bring R up to date with a change of the weights."""
    for i in range(len(starts) - 1):
        for e in range(starts[i], starts[i + 1]):
            if change[e]:
                _subtract_row(R, columns[e], change[e], X, i)


@compiled
def sweep_residuals(
    X: Array,
    R: Array,
    squares: Array,
    lam: Array,
    starts: Array,
    columns: Array,
    cost: Array,
    a: Array,
) -> None:
    """Solve each row's sub-problem (5) exactly, the other rows held fixed."""
    new = np.empty(len(a))
    for i in range(len(starts) - 1):
        for e in range(starts[i], starts[i + 1]):
            new[e] = a[e] + _dot(X, i, R, columns[e]) / squares[i]
        if starts[i] < starts[i + 1]:
            _shrink(new, cost, starts[i], starts[i + 1], 0.5 / squares[i], lam[i])
        for e in range(starts[i], starts[i + 1]):
            if new[e] != a[e]:
                _subtract_row(R, columns[e], new[e] - a[e], X, i)
                a[e] = new[e]


@compiled
def sweep_couplings(
    links: Array,
    others: Array,
    products: Array,
    slopes: Array,
    squares: Array,
    lam: Array,
    starts: Array,
    cost: Array,
    a: Array,
) -> None:
    """The same sweep, with the slopes kept up through the CSR arrays of the couplings."""
    new = np.empty(len(a))
    for i in range(len(starts) - 1):
        for e in range(starts[i], starts[i + 1]):
            new[e] = a[e] + 0.5 * slopes[e] / squares[i]
        if starts[i] < starts[i + 1]:
            _shrink(new, cost, starts[i], starts[i + 1], 0.5 / squares[i], lam[i])
        for e in range(starts[i], starts[i + 1]):
            if new[e] != a[e]:
                change, a[e] = 2 * (new[e] - a[e]), new[e]
                for link in range(links[e], links[e + 1]):
                    slopes[others[link]] -= change * products[link]


@compiled
def couple(X: Array, rows: Rows, links: Array, others: Array) -> Array:
    """The inner product of the two rows of each link. ``rows`` has each entry's, ascending."""
    products = np.empty(len(others))
    known, known_for = np.empty(len(X)), np.full(len(X), -1)
    for e, i in enumerate(rows):
        for link in range(links[e], links[e + 1]):
            k = rows[others[link]]
            if known_for[k] != i:
                known[k], known_for[k] = _dot(X, i, X, k), i
            products[link] = known[k]
    return products


@compiled
def _shrink(u: Array, cost: Array, first: int, end: int, t: float, lam: float) -> None:
    """Turn one row's unpenalised minimiser ``u[first:end]`` into the penalised one."""
    for e in range(first, end):
        u[e] = np.sign(u[e]) * max(abs(u[e]) - t * cost[e], 0.0)

    # Subtracting the projection on the l1 ball of radius tλ clips u at some level.
    level, above = 0.0, -1
    while True:
        total, count = 0.0, 0
        for e in range(first, end):
            if abs(u[e]) > level:
                total += abs(u[e])
                count += 1
        if count == above or count == 0 or total <= t * lam:
            break
        level, above = max(level, (total - t * lam) / count), count
    for e in range(first, end):
        u[e] = min(max(u[e], -level), level)


@compiled
def _largest_slope(x_along: float, x_across: float, r_along: float, r_across: float) -> float:
    """Cauchy and Schwarz, on the lengths of x and r along one axis and across it."""
    return 2 * (x_along * r_along + x_across * r_across)


@compiled
def _dot(A: Array, i: int, B: Array, j: int) -> float:
    total = 0.0
    for f in range(A.shape[1]):
        total += A[i, f] * B[j, f]
    return total


@compiled
def _subtract_row(R: Array, j: int, weight: float, X: Array, i: int) -> None:
    for f in range(X.shape[1]):
        R[j, f] -= weight * X[i, f]
