"""Selectors that cluster the pool and take a row from each cluster."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy import sparse

from albench import Array, Count, Matrix, Pool, Rows, note
from albench import numerics as nx
from albench_plugins.selectors import sampling
from albench_plugins.selectors.view import View, unit_rows

MAX_CLUSTERS = 500
_STEPS = 10
"""In a large pool, k-means stops after so many steps."""
_SEED_ROWS = 2000
"""In a large pool, k-means takes its first centres from a sample of so many rows."""
_SHORTLIST = 256
"""In a large pool, only so many rows near a centre compete for being the densest."""


@dataclass(kw_only=True)
class ByCluster(sampling.Sampling):
    """One cluster for each label, held or wanted. The least labelled, then largest, goes first."""

    normalize: bool = False

    tiny: ClassVar[int] = 0
    """Clusters of at most so many rows wait until the others are used up. The limit is at most a
    twentieth of the mean size: in a small pool, ordinary clusters have only a few rows."""

    @abstractmethod
    def best(self, view: View, members: Rows, centrality: Array) -> int:
        """The one of a cluster's free members that best stands for them.

        ``centrality`` is minus each member's squared distance to the centre.
        """

    def choose(self, pool: Pool, n: int) -> Rows:
        return self.pick(View.of(pool, unit_rows(pool) if self.normalize else pool.X), n)

    def pick(self, view: View, n: int) -> Rows:
        cluster, centres = self._clusters(view, min(len(view.labeled) + n, MAX_CLUSTERS))
        centrality = _centrality(view.X, cluster, centres)
        sizes = np.bincount(cluster)
        held = np.bincount(cluster[view.labeled], minlength=len(sizes))
        waits = sizes <= min(self.tiny, sizes.mean() / 20)

        # Each free row gives its cluster one turn, by which time the cluster holds so many labels.
        free = view.candidates[np.argsort(cluster[view.candidates], kind="stable")]
        turns = cluster[free]
        starts = np.searchsorted(turns, np.arange(len(sizes) + 1))
        labels = held[turns] + np.arange(len(turns)) - starts[turns]
        members, picks = [free[start:end] for start, end in pairwise(starts)], []
        for c in turns[np.lexsort((-sizes[turns], labels, waits[turns]))[:n]]:
            rows = members[c]
            picks.append(self.best(view, rows, centrality[rows]) if len(rows) > 1 else rows[0])
            members[c] = rows[rows != picks[-1]]
        return np.array(picks)

    def _clusters(self, view: View, k: int) -> tuple[Rows, Array]:
        order = np.argsort(view.priority)  # so that the rows' own order has no effect
        if sampling.all_pairs(view, self.exact):
            cluster, centres = nx.kmeans(view.X[order], k, view.rng)
        else:
            note(f"stops k-means after {_STEPS} steps on this large pool (exact=true converges)")
            cluster, centres = nx.kmeans(
                view.X[order], k, view.rng, steps=_STEPS, seed_rows=_SEED_ROWS
            )
        return cluster[np.argsort(order)], centres


@dataclass(kw_only=True)
class KMeans(ByCluster):
    """The row nearest to each k-means centre."""

    afresh = True

    def best(self, view: View, members: Rows, centrality: Array) -> int:
        return nx.best_row(members, centrality, view.priority)


@dataclass(kw_only=True)
class TypiClust(ByCluster):
    """The densest row of each large cluster that has no label yet.

    Hacohen, Dekel and Weinshall, "Active Learning on a Budget: Opposite Strategies Suit High and
    Low Budgets", 2022. As in the authors' code, rows have unit length, and density is judged by
    the squared distances to the ``neighbors``, or to half of the cluster if that is less.
    """

    normalize: bool = True
    neighbors: Count = 20

    tiny = 5

    def best(self, view: View, members: Rows, centrality: Array) -> int:
        rows, X = members, view.X[members]
        if len(rows) > _SHORTLIST and not sampling.all_pairs(view, self.exact):
            rows = nx.best_rows(rows, centrality, view.priority, _SHORTLIST)
        k = min(self.neighbors, len(members) // 2)  # the row itself comes on top, at distance 0
        spread = np.empty(len(rows))
        for part in nx.blocks(len(rows), len(members)):
            table = nx.squared_distances(view.X[rows[part]], X)
            table.partition(k)
            spread[part] = table[:, : k + 1].sum(axis=1)
        return nx.best_row(rows, -spread, view.priority)


def _centrality(X: Matrix, cluster: Rows, centres: Array) -> Array:
    """Minus each row's squared distance to its cluster's centre."""
    if sparse.issparse(X):
        entries = X.tocoo()
        products = entries.data * centres[cluster[entries.row], entries.col]
        products = np.bincount(entries.row, products, len(cluster))
        return np.asarray(2 * products - nx.squared_norms(X) - nx.squared_norms(centres)[cluster])
    parts = nx.strips(*X.shape)
    return -np.concatenate([nx.squared_norms(X[part] - centres[cluster[part]]) for part in parts])
