"""k-means against scikit-learn, and its seeding against the exact probabilities."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from albench import numerics as nx


def chances(table, n, trials):
    """The probability of each sequence of picks, when they are drawn one at a time."""
    sequences = {(0,): 1.0}
    for _ in range(n - 1):
        longer = defaultdict(float)
        for picks, chance in sequences.items():
            nearest = table[list(picks)].min(axis=0)
            left = np.minimum(table, nearest).sum(axis=1)
            for tried in product(np.flatnonzero(nearest), repeat=trials):
                share = np.prod(nearest[list(tried)] / nearest.sum())
                longer[*picks, min(tried, key=left.__getitem__)] += chance * share
        sequences = longer
    return sequences


@pytest.mark.parametrize("trials", [1, 2])
def test_drawing_ahead_leaves_the_distribution_of_kmeans_plus_plus(trials):
    rng, draws = np.random.default_rng(0), 1000
    X = np.array([0, 100, 1000, 10_000, 20, 20.5, 24, 26.2])[:, None]  # far rows go first
    table = cdist(X, X, "sqeuclidean")
    expected, seen = np.zeros(8), np.zeros(8)
    for picks, chance in chances(table, 6, trials).items():
        expected[picks[-1]] += draws * chance
    for _ in range(draws):
        seen[nx.spread_rows(lambda rows: table[rows], 0, 6, rng, trials)[-1]] += 1
    likely = expected > 5
    assert seen[~likely].sum() < 15
    assert stats.chi2.sf(((seen - expected)[likely] ** 2 / expected[likely]).sum(), 3) > 0.001


def test_copies_come_last_and_in_order():
    table = cdist(*[np.array([[0], [0], [1], [0]])] * 2)
    picks = nx.spread_rows(lambda rows: table[rows], 1, 4, np.random.default_rng(0))
    assert picks.tolist() == [1, 2, 0, 3]


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("k", "steps"), [(3, 300), (60, 300), (60, 2)])
def test_the_steps_are_scikit_learns(convert, k, steps):
    X = convert(np.random.default_rng(0).normal(size=(900, 4)) + 1)
    start = nx.kmeans(X, k, np.random.default_rng(1), steps=0)[1]
    cluster, centres = nx.kmeans(X, k, np.random.default_rng(1), steps=steps)
    expected = KMeans(k, init=start, max_iter=steps).fit(X)
    assert np.array_equal(cluster, expected.labels_)
    assert np.allclose(centres, expected.cluster_centers_, atol=1e-5)
