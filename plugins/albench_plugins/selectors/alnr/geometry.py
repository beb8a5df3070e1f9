"""ALNR's inputs: the rows as it sees them, and the distances D between them."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

from albench import Array, Matrix, Rows, note
from albench import numerics as nx

MAX_PAIRS = 20_000_000
"""Beyond this many pairs in reach, each row keeps only its nearest."""

Measure = Callable[[Rows], Matrix]
"""Gives the distances from some rows to all: as a table, or as CSR of those in reach alone."""


def weighted_graph(neighbors: Rows, lengths: Array) -> Matrix:
    """The symmetric neighbour graph with each edge's length."""
    n, k = neighbors.shape
    lengths = np.maximum(lengths.ravel(), 1e-300)  # a stored zero would be dropped
    graph = sparse.csr_array((lengths, neighbors.ravel(), k * np.arange(n + 1)), shape=(n, n))
    return graph.maximum(graph.T)


def spectral_clusters(graph: Matrix, count: int, rng: np.random.Generator) -> Rows:
    from sklearn.cluster import KMeans
    from sklearn.manifold import spectral_embedding

    n = graph.shape[0]
    if count >= n - 1:
        return np.arange(n)
    affinity = sparse.csr_array((graph > 0).astype(float))
    affinity.indices, affinity.indptr = sparse.safely_cast_index_arrays(affinity)
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Graph is not fully connected|Number of distinct clusters"
        )
        points = spectral_embedding(
            affinity, n_components=count, drop_first=False, random_state=rng.integers(2**32)
        )
        order = rng.permutation(n)
        model = KMeans(count, n_init=1, random_state=rng.integers(2**32))
        return np.asarray(model.fit_predict(nx.unit_rows(points)[order])[np.argsort(order)])


def geodesic(graph: Matrix, reach: float) -> Measure:
    """Along the graph's shortest paths."""
    from albench_plugins.selectors.alnr.paths import short_paths  # numba is slow to load

    n = graph.shape[0]
    order = np.lexsort((graph.data, np.repeat(np.arange(n), np.diff(graph.indptr))))
    edges = graph.indptr.astype(np.intp), graph.indices[order].astype(np.int32), graph.data[order]
    reach = min(float(reach), np.finfo(float).max)
    return lambda rows: sparse.csr_array(short_paths(*edges, rows, reach), shape=(len(rows), n))


def euclidean(X: Array) -> Measure:
    return lambda rows: np.sqrt(nx.squared_distances(X[rows], X))


def _within(D: Array, reach: float) -> Matrix:
    places = np.flatnonzero(reach > D)
    starts = np.searchsorted(places, D.shape[1] * np.arange(len(D) + 1))
    return sparse.csr_array((D.ravel()[places], places % D.shape[1], starts), shape=D.shape)


def pairs_in_reach(
    measure: Measure, n: int, reach: float, cluster: Rows | None, exact: bool
) -> Matrix:
    """D as a CSR array with its zeros stored. A pair that is left out cannot be used."""
    most = n if exact else MAX_PAIRS // n

    def usable(block: slice) -> tuple[Array, Array, Array]:
        D = measure(np.arange(block.start, block.stop))
        D = D if sparse.issparse(D) else _within(D, reach)
        kept = np.ones(D.nnz, bool)
        if cluster is not None:
            kept = np.repeat(cluster[block], np.diff(D.indptr)) == cluster[D.indices]
            D.data[~kept] = np.inf
        for row in np.flatnonzero(np.diff(D.indptr) > most):
            span = slice(*D.indptr[row : row + 2])
            kept[span][np.argpartition(D.data[span], most)[most:]] = False
        places = np.flatnonzero(kept)
        counts = np.diff(np.searchsorted(places, D.indptr))
        return D.data[places], D.indices[places].astype(np.int32), counts

    parts = nx.in_parallel(usable, nx.blocks(n, n), "Measuring distances")
    values, columns, counts = (np.concatenate(each) for each in zip(*parts, strict=True))
    if counts.max() == most < n:
        note(f"lets a row reconstruct at most its {most:,} nearest (exact=true lifts this)")
    return sparse.csr_array((values, columns, np.append(0, np.cumsum(counts))), shape=(n, n))
