"""ALNR's inputs: the rows as it sees them, and the distances D between them."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

from albench import Array, Matrix, Rows, note, track
from albench import numerics as nx

MAX_PAIRS = 20_000_000
"""Beyond this many pairs in reach, each row keeps only its nearest."""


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


def geodesic(graph: Matrix, reach: float) -> Callable[[Rows], Array]:
    """Shortest paths from some rows to all; infinite beyond the reach and between components."""
    from scipy.sparse.csgraph import dijkstra

    return lambda rows: dijkstra(graph, indices=rows, limit=reach)


def euclidean(X: Array) -> Callable[[Rows], Array]:
    return lambda rows: np.sqrt(nx.squared_distances(X[rows], X))


def pairs_in_reach(
    distances: Callable[[Rows], Array], n: int, reach: float, cluster: Rows | None, exact: bool
) -> Matrix:
    """D as a CSR array with its zeros stored. A pair that is left out cannot be used."""
    keep = n if exact else MAX_PAIRS // n
    counts, columns, values = [np.zeros(1, int)], [], []
    for block in track(nx.blocks(n, n), "Measuring distances"):
        D = distances(np.arange(n)[block])
        if cluster is not None:
            D[cluster[block, None] != cluster] = np.inf
        near = reach > D
        for row in np.flatnonzero(np.count_nonzero(near, axis=1) > keep):
            note(f"lets a row reconstruct at most its {keep:,} nearest (exact=true lifts this)")
            near[row, np.argpartition(D[row], keep)[keep:]] = False
        places = np.flatnonzero(near)
        counts.append(np.bincount(places // n, minlength=len(D)))
        columns.append((places % n).astype(np.int32))
        values.append(D.ravel()[places])
    parts = np.concatenate(values), np.concatenate(columns), np.cumsum(np.concatenate(counts))
    return sparse.csr_array(parts, shape=(n, n))
