"""Nearest neighbours within one matrix: exact, or within k-means clusters."""

import numpy as np
from scipy import sparse

from albench.contracts.types import Array, Matrix, Rows
from albench.feedback import note
from albench.numerics.clusters import kmeans
from albench.numerics.distances import duplicate_groups
from albench.numerics.factors import principal_axes
from albench.numerics.products import product
from albench.numerics.search import nearest_rows
from albench.numerics.threads import in_parallel

EXACT_ROWS = 10_000
"""Above this many rows, a row is compared only with the rows around its cluster."""
_CLUSTER_ROWS = 400
_CLUSTERS_PER_ROW = 8
_ROUTING_FEATURES = 64


def nearest_neighbors(X: Matrix, k: int, priority: Rows, exact: bool = False) -> tuple[Rows, Array]:
    """Each row's ``k`` nearest other rows, and their Euclidean distances, nearest first.

    Both have shape (rows, k), with k lowered if there are too few rows. Among equally distant
    rows the lowest priority wins.
    """
    n = X.shape[0]
    k = min(k, n - 1)
    found, squares = np.zeros((n, k), np.intp), np.zeros((n, k))
    if k == 0:
        return found, squares
    eligible = _first_copies(X, k + 1, priority)
    searches = [(np.arange(n), eligible)]
    if len(eligible) > EXACT_ROWS and not exact:
        note(f"uses approximate neighbours above {EXACT_ROWS:,} rows (exact=true compares all)")
        searches = _searches_by_cluster(X, eligible, k)
    mean = None if sparse.issparse(X) else X.mean(axis=0)  # far from 0, distances would cancel

    def search(queries: Rows, others: Rows) -> None:
        Q, R = (X[rows].astype(float, copy=False) for rows in (queries, others))
        if mean is not None:
            Q -= mean
            R -= mean
        nearest, squares[queries] = nearest_rows(Q, R, k, _places(queries, others))
        found[queries] = others[nearest]

    in_parallel(lambda pair: search(*pair), searches, "Finding neighbours")
    return found, np.sqrt(squares)


def _places(rows: Rows, among: Rows) -> Rows:
    """Where each of the ascending rows stands among others; -1 if it is not there."""
    nearest, places = np.searchsorted(rows, among), np.full(len(rows), -1)
    present = np.flatnonzero(rows.take(nearest, mode="clip") == among)
    places[nearest[present]] = present
    return places


def _first_copies(X: Matrix, limit: int, priority: Rows) -> Rows:
    """Rows in order of priority. Of equal rows, only the first ``limit`` can be neighbours."""
    order = np.argsort(priority)
    groups = duplicate_groups(X)[order]
    by_group = np.argsort(groups, kind="stable")
    copies_before = np.arange(len(order)) - np.searchsorted(groups[by_group], groups[by_group])
    return order[np.sort(by_group[copies_before < limit])]


def _searches_by_cluster(X: Matrix, eligible: Rows, k: int) -> list[tuple[Rows, Rows]]:
    """For each cluster: the rows nearest to it, and the rows that have it among their nearest."""
    rng = np.random.default_rng(eligible[:4])  # the priorities are seeded already
    if sparse.issparse(X) or X.shape[1] > 2 * _ROUTING_FEATURES:
        X = product(X, principal_axes(X, _ROUTING_FEATURES, rng))
    count = len(eligible) // _CLUSTER_ROWS
    centres = kmeans(X[eligible[: 32 * count]], count, rng, rough=True)[1]
    clusters = nearest_rows(X, centres, min(count, _CLUSTERS_PER_ROW))[0]
    nearest = _members(np.arange(len(clusters)), clusters[:, :1], count)
    nearby = _members(eligible, clusters[eligible], count)
    return [
        (queries, others if len(others) > k else eligible)
        for queries, others in zip(nearest, nearby, strict=True)
        if len(queries)
    ]


def _members(rows: Rows, clusters: Rows, count: int) -> list[Rows]:
    order = np.argsort(clusters.ravel(), kind="stable")
    ends = np.cumsum(np.bincount(clusters.ravel(), minlength=count))
    return np.split(rows[order // clusters.shape[1]], ends[:-1])
