"""Bickford Smith et al., "Prediction-Oriented Bayesian Active Learning", 2023."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from albench import Array, Count, Pool, Rows, track
from albench import numerics as nx
from albench_plugins.selectors import covering, sampling

_PICKS_PER_DRAW = 50
"""So many picks nearly cover one draw of targets, so further ones get a new draw."""
_WORTH_THREADS = 20_000
"""With fewer values in the labelled rows, fitting a tree is mostly Python, which threads slow."""


@dataclass(kw_only=True)
class EPIG(sampling.Sampling):
    """The rows whose labels would tell most about the predictions for other rows.

    As in the paper's study of tables, a random forest's ``trees`` are the plausible models, and
    the information is averaged over ``targets`` random rows. The paper takes one row a round. In
    a batch, each target counts only the pick that tells most about it, so picks do not repeat
    one another.
    """

    trees: Count = 100
    targets: Count = 100

    needs_labels = True
    regression = False

    def limit(self) -> int:
        return sampling.SPARSE_PAIRS_ROWS

    def choose(self, pool: Pool, n: int) -> Rows:
        votes, picks = self.votes(pool), np.empty(0, np.intp)
        for _ in track(range(0, n, _PICKS_PER_DRAW), "Drawing targets"):
            table = self._information(pool, votes)
            covered = table[picks].max(axis=0, initial=0)
            free = np.setdiff1d(pool.candidates, picks)
            best = covering.greedy(table, covered, np.ones_like(covered), free, pool.priority)
            picks = np.append(picks, covering.first(best, min(_PICKS_PER_DRAW, n - len(picks))))
        return picks

    def scores(self, pool: Pool) -> Array:
        return np.asarray(self._information(pool, self.votes(pool))[pool.candidates].mean(axis=1))

    def votes(self, pool: Pool) -> Array:
        """Each tree's class for each row; shape (rows, trees)."""
        from sklearn.ensemble import RandomForestClassifier

        X = pool.embedding().astype(np.float32)
        if sparse.issparse(X):  # trees take no other index type
            X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
        known, seed = X[pool.labeled], int(pool.rng.integers(2**32))
        jobs = nx.thread_count() if known.size >= _WORTH_THREADS else 1
        forest = RandomForestClassifier(self.trees, random_state=seed, n_jobs=jobs)

        def vote(tree: Any) -> Array:
            leaf_classes = tree.tree_.value[:, 0].argmax(axis=1)
            return np.asarray(leaf_classes[tree.apply(X, check_input=False)])

        return np.column_stack(nx.in_parallel(vote, forest.fit(known, pool.labels).estimators_))

    def _information(self, pool: Pool, votes: Array) -> Array:
        """What each row tells about each of a new draw of targets; shape (rows, targets)."""
        from albench_plugins.selectors.epig.information import information  # numba is slow to load

        return information(votes, votes[pool.rng.permutation(pool.by_priority())[: self.targets]])
