"""k-means, seeded and quiet."""

import warnings

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.numerics.distances import inner, squared_norms, total_variance


def kmeans(
    X: Matrix, k: int, rng: np.random.Generator, rough: bool = False, steps: int = 300
) -> tuple[Rows, Array]:
    """Each row's cluster, and the centres. Rows that are copies may leave clusters empty.

    It takes at most so many ``steps``; if ``rough``, five from random rows.
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    k = min(k, X.shape[0])
    # Single precision is twice as fast, and enough once the rows are centred and scaled.
    mean, unit = 0 if sparse.issparse(X) else X.mean(axis=0), np.sqrt(total_variance(X))
    X = ((X - mean) / unit).astype(np.float32)
    start = X[rng.choice(X.shape[0], k, replace=False) if rough else _spread_out(X, k, rng)]
    start = start.toarray() if sparse.issparse(start) else start
    model = KMeans(k, init=start, n_init=1, max_iter=5 if rough else steps)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(X)
    return model.labels_.astype(np.intp), model.cluster_centers_.astype(float) * unit + mean


def _spread_out(X: Matrix, k: int, rng: np.random.Generator) -> list[int]:
    """Greedy k-means++, as in scikit-learn, where checks on each step take most of the time."""
    norms, trials = squared_norms(X), 2 + int(np.log(k))
    across = X.T if sparse.issparse(X) else np.ascontiguousarray(X.T)
    nearest, rows, tried = np.inf, [], rng.integers(len(norms), size=1)
    for _ in range(k):
        table = inner(-2 * X[tried], across.T)
        table += norms
        table += norms[tried, None]
        np.minimum(table, nearest, out=table)
        rows.append(int(tried[best := table.sum(axis=1).argmin()]))
        mass = np.cumsum(nearest := np.maximum(table[best], 0), dtype=float)
        tried = np.searchsorted(mass, rng.random(trials) * mass[-1])
    return rows
