"""k-means and its seeding, made for hundreds of clusters.

The algorithms and settings are scikit-learn's. Its seeding passes over the data once for each
centre, and its steps compare every row with every centre, which takes several times as long.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.numerics.distances import inner, squared_norms, total_variance
from albench.numerics.memory import BLOCK_CELLS, blocks, strips
from albench.numerics.threads import in_parallel

_SETTLED = 1e-4
"""k-means ends when the centres' squared moves sum to this share of a feature's mean variance."""
_DRAWN_AHEAD = 128


def kmeans(
    X: Matrix,
    k: int,
    rng: np.random.Generator,
    rough: bool = False,
    steps: int = 300,
    seed_rows: int | None = None,
) -> tuple[Rows, Array]:
    """Each row's cluster, and the centres. Rows that are copies may leave clusters empty.

    It starts from greedy k-means++ among all rows, or a sample of ``seed_rows``, and takes at
    most so many ``steps``. If ``rough``, it takes five from random rows.
    """
    k = min(k, n := X.shape[0])
    mean, unit = 0 if sparse.issparse(X) else X.mean(axis=0), np.sqrt(total_variance(X))
    points = _as_points(X, mean, unit)
    start = points[rng.permutation(n)[: k if rough else max(seed_rows or n, k)]]
    if not rough:
        trials = 2 + int(np.log(k))
        seeds = spread_rows(lambda rows: inner(_as_centres(start[rows]), start), 0, k, rng, trials)
        start = start[seeds]
    cluster, centres = _lloyd(points, _dense(start), 5 if rough else steps)
    return cluster, centres[:, :-2].astype(float) * unit + mean


def spread_rows(
    measure: Callable[[Rows], Array], first: int, n: int, rng: np.random.Generator, trials: int = 1
) -> Rows:
    """k-means++: draw each row in proportion to its squared distance from those drawn before.

    ``measure(rows)`` gives the squared distances from some rows to all; shape (len(rows), all).
    Of several ``trials``, the row that leaves the least total distance is taken. Once only copies
    are left, they follow in order.

    Rows are drawn many at a time, so that one matrix product measures them all. A draw then counts
    with probability (its distance now) / (its distance when drawn), which leaves exactly the
    distribution of drawing one at a time.
    """
    picks, nearest = [first], measure(np.array([first]))[0]
    nearest[first] = 0
    ones, ahead = np.ones_like(nearest), min(_DRAWN_AHEAD, BLOCK_CELLS // len(nearest))
    while len(picks) < n:
        mass = np.cumsum(np.maximum(nearest, 0), dtype=float)
        if mass[-1] == 0:
            return np.append(picks, np.delete(np.arange(len(mass)), picks))[:n]
        count = trials * max(1, min(n - len(picks), len(picks) // 2, ahead // trials))
        drawn = np.searchsorted(mass, mass[-1] * rng.random(count), side="right")
        table, needed = measure(drawn), nearest[drawn] * rng.random(count)
        while len(picks) < n:
            tried = (nearest[drawn] > needed).nonzero()[0][:trials]
            if len(tried) < trials:
                break
            needed[: tried[-1] + 1] = np.inf  # these draws are spent
            outcomes = table[tried]
            best = (np.minimum(outcomes, nearest, out=outcomes) @ ones).argmin()
            picks.append(drawn[tried[best]])
            nearest = outcomes[best]
            nearest[picks[-1]] = 0
    return np.array(picks)


def _lloyd(points: Matrix, centres: Array, steps: int) -> tuple[Rows, Array]:
    """A row whose centre stood still is compared only with the centres that moved."""
    k, features = centres.shape[0], centres.shape[1] - 2
    cluster, distance = _nearest(points, centres)
    sums = _sums(points, cluster, k)
    for _ in range(steps):
        filled, before = np.flatnonzero(sums[:, -1]), centres.copy()
        centres[filled] = sums[filled] / sums[filled, -1:]  # the last column counts the rows
        centres[:, -2] = squared_norms(centres[:, :-2])
        shift = squared_norms((centres - before)[:, :-2])
        moved, uprooted = np.flatnonzero(shift), np.flatnonzero(shift[cluster])
        if not len(moved):
            break
        if len(moved) / k + 2 * len(uprooted) / len(cluster) > 1:
            new, distance = _nearest(points, centres)
        else:
            rival, its_distance = _nearest(points, centres[moved])
            new = np.where(its_distance < distance, moved[rival], cluster)
            distance = np.minimum(distance, its_distance)
            new[uprooted], distance[uprooted] = _nearest(points[uprooted], centres)
        changed, old, cluster = np.flatnonzero(new != cluster), cluster, new
        if not len(changed) or shift.sum() <= _SETTLED / features:
            break
        movers = points[changed]
        sums += _sums(movers, new[changed], k) - _sums(movers, old[changed], k)
    return cluster, centres


def _nearest(points: Matrix, centres: Array) -> tuple[Rows, Array]:
    """Each point's nearest centre, and the squared distance to it."""
    found, distance = np.empty(points.shape[0], np.intp), np.empty(points.shape[0], np.float32)
    columns = np.ascontiguousarray(_as_centres(centres).T)

    def search(block: slice) -> None:
        table = points[block] @ columns
        found[block] = table.argmin(axis=1)
        distance[block] = table[np.arange(len(table)), found[block]]

    in_parallel(search, blocks(len(found), 4 * len(centres) + min(points.shape[1], 1000)))
    return found, distance


def _sums(points: Matrix, cluster: Rows, k: int) -> Array:
    n = len(cluster)
    members = sparse.csc_array((np.ones(n), cluster, np.arange(n + 1)), shape=(k, n))
    if sparse.issparse(points):
        return _dense(members @ points)
    parts = blocks(*points.shape)  # each is copied to double precision
    return np.asarray(
        members @ points if len(parts) == 1 else sum(members[:, b] @ points[b] for b in parts)
    )


def _as_points(X: Matrix, mean: Array | float, unit: float) -> Matrix:
    """Rows ``(x, ‖x‖², 1)``, centred and scaled, for which single precision is enough."""
    if sparse.issparse(X):
        last = np.column_stack([squared_norms(X := X / unit), np.ones(X.shape[0])])
        return sparse.hstack([X, sparse.csr_array(last)], format="csr", dtype=np.float32)
    points = np.ones((len(X), X.shape[1] + 2), np.float32)

    def fill(strip: slice) -> None:
        points[strip, :-2] = (X[strip] - mean) / unit
        points[strip, -2] = squared_norms(points[strip, :-2])

    in_parallel(fill, strips(*X.shape))
    return points


def _as_centres(points: Matrix) -> Array:
    """Rows ``(-2c, 1, ‖c‖²)``, whose inner product with a point is their squared distance."""
    points = _dense(points)
    centres: Array = -2 * points
    centres[:, -2], centres[:, -1] = 1, points[:, -2]
    return centres


def _dense(X: Matrix) -> Array:
    return np.asarray(X.toarray() if sparse.issparse(X) else X)
