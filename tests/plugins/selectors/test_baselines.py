from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression

import albench
import textbook
from albench import numerics as nx
from albench.testing import make_pool
from albench_plugins.selectors.badge import Badge
from albench_plugins.selectors.clustering import TypiClust
from albench_plugins.selectors.covering import greedy
from albench_plugins.selectors.probcover import ProbCover
from support import clusters, masked

X, Y = clusters(150, 5)
MODEL = LogisticRegression()


def ours(spec, known, n=10, **options):
    return albench.select(
        X, n, spec, y=masked(Y, known), scale="none", evaluator=MODEL, **options
    ).tolist()


@pytest.mark.parametrize(
    ("spec", "strategy", "known"),
    [
        ("maxherding", "MaxHerding[metric_dict={'gamma':1}]", 0),
        (
            "maxherding[gamma=0.1,normalize=false]",
            "MaxHerding[normalize_samples=false,metric_dict={'gamma':0.1}]",
            9,
        ),
        ("coreset", "CoreSet", 9),
        ("margin", "UncertaintySampling[method=margin_sampling]", 9),
        ("entropy", "UncertaintySampling[method=entropy]", 9),
        ("least-confidence", "UncertaintySampling[method=least_confident]", 9),
    ],
)
def test_the_same_picks_as_scikit_activeml(spec, strategy, known):
    pytest.importorskip("skactiveml")
    name, _, options = strategy.partition("[")
    assert ours(spec, known) == ours(f"skactiveml[strategy={name},{options or ']'}", known)


def test_probcover_covers_as_much_as_scikit_activeml_at_each_step():
    peer = pytest.importorskip("skactiveml.pool").ProbCover(deltas=[2.0])
    y = np.where(np.arange(150) < 3, Y, np.nan)
    for row in ours("probcover[delta=2,normalize=false]", 3):
        degrees = peer.query(X, y, return_utilities=True)[1][0]
        assert degrees[row] == np.nanmax(degrees)  # equal degrees are broken at random
        y[row] = Y[row]


def test_probcover_finds_the_largest_pure_radius():
    rows = np.concatenate([np.arange(20.0), 40 + np.arange(20.0)])[:, None]
    # 2 of 40 balls may be impure. Those at 19 and 40 are from 21 on, the next from 22 on.
    by_rule, by_hand = (
        albench.select(rows, 4, spec, scale="none")
        for spec in (
            "probcover[clusters=2,normalize=false]",
            "probcover[delta=21.9,normalize=false]",
        )
    )
    assert by_rule.tolist() == by_hand.tolist()


def test_probcover_takes_as_many_clusters_as_there_are_classes():
    def picks(n_classes, **settings):
        return ProbCover(**settings).select(replace(make_pool(X), n_classes=n_classes), 8).tolist()

    assert picks(3) == picks(None, clusters=3) != picks(None) == picks(3, clusters=10)


@pytest.mark.parametrize("name", ["probcover", "typiclust", "maxherding"])
def test_the_papers_on_unit_rows_ignore_a_rows_length(name):
    lengths = np.random.default_rng(0).uniform(0.1, 10, (150, 1))
    assert albench.select(X * lengths, 10, name, scale="none").tolist() == ours(name, 0)


@pytest.mark.parametrize(("known", "n"), [(0, 3), (9, 10), (10, 25)])
def test_typiclust_is_its_papers_algorithm(known, n):
    pool, twin = (make_pool(X, masked(Y, known), task="classification") for _ in range(2))
    Z, order = nx.unit_rows(X), pool.by_priority()
    cluster = nx.kmeans(Z[order], known + n, twin.rng)[0][np.argsort(order)]
    expected = textbook.typiclust(Z, cluster, list(range(known)), n, order)
    assert TypiClust().select(pool, n).tolist() == expected


def test_typiclust_passes_over_a_few_outliers():
    rows = np.vstack([np.random.default_rng(0).normal(size=(300, 2)), 1000 + np.eye(2)])
    assert albench.select(rows, 2, "kmeans").max() >= 300
    assert albench.select(rows, 2, "typiclust[normalize=false]").max() < 300


def test_herding_is_plain_greedy_with_weights():
    K, weights, covered = np.exp(-cdist(X, X)), np.random.default_rng(0).random(150), np.zeros(150)
    picks = greedy(K, covered, weights, np.arange(150), np.arange(150))
    for _ in range(20):
        row = next(picks)
        assert row == np.argmax(np.maximum(K - covered, 0) @ weights)
        covered = np.maximum(covered, K[row])


def test_uherding_starts_as_maxherding_and_then_turns_to_doubtful_rows():
    assert ours("uherding", 0) == ours("maxherding", 0)
    confidence = MODEL.fit(X[:30], Y[:30]).predict_proba(X).max(axis=1)
    assert confidence[ours("uherding", 30)].mean() < confidence[ours("maxherding", 30)].mean()


def test_badge_is_kmeans_plus_plus_on_the_gradients():
    pool, twin = (make_pool(X, masked(Y, 9)) for _ in range(2))
    p = pool.proba()
    gradients = np.einsum("ik,id->ikd", np.eye(3)[p.argmax(axis=1)] - p, X).reshape(150, -1)
    left = pool.candidates[np.argsort(pool.priority[pool.candidates])]
    table = cdist(gradients[left], gradients[left], "sqeuclidean")
    longest = np.argmax((gradients[left] ** 2).sum(axis=1))
    expected = left[nx.spread_rows(lambda rows: table[rows], longest, 30, twin.rng)]
    assert np.array_equal(Badge().select(pool, 30), expected)


@pytest.mark.parametrize("name", ["kmeans", "typiclust[normalize=false]"])
def test_one_central_row_from_each_unlabelled_cluster_largest_first(name):
    sizes = {0: 9, 100: 13, 200: 11}
    rows = np.concatenate(
        [centre + np.linspace(-1, 1, size) ** 3 for centre, size in sizes.items()]
    )[:, None]
    assert rows[albench.select(rows, 3, name), 0].round(1).tolist() == [100, 200, 0]
    y = ["a" if value == 101 else None for value in rows[:, 0]]
    assert rows[albench.select(rows, 2, name, y=y), 0].round(1).tolist() == [200, 0]


@pytest.mark.parametrize("name", ["committee", "margin", "margin[model=svm]", "margin[model=knn]"])
def test_label_aware_selectors_go_to_the_boundary(name):
    line = np.array([-9, -7, -1.5, 1.5, 7, 9, -8, -6, 0.1, 6, 8.0])[:, None]
    y = [*"aaabbb", *[None] * 5]
    assert albench.select(line, 1, name, y=y, evaluator="logistic").tolist() == [8]


def test_without_probabilities_margin_runs_and_entropy_is_skipped():
    results = albench.compare("iris", ["margin", "entropy"], "svm", budgets=[6, 12], repeats=1)
    assert set(results.to_frame().selector) == {"random", "margin"}
    assert "entropy skipped on iris with svm (1 repeat): needs class probabilities" in repr(results)
    assert not results.failures


def test_warmup_takes_randoms_rows():
    picks = albench.compare("iris", "margin[warmup=8]", budgets=[4, 8, 12], repeats=1).picks()
    random, margin = (group.row.tolist() for _, group in picks.groupby("selector", sort=False))
    assert random[:8] == margin[:8]
    assert random[8:] != margin[8:]
