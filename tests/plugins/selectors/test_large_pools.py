"""What selectors do above their limits, which are lowered here."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import albench
from albench import numerics as nx
from albench.preparation import matrices
from albench.testing import make_pool
from albench_plugins.selectors import clustering, covering, herding, near_pairs, probcover, sampling
from albench_plugins.selectors.auto import selector as auto
from albench_plugins.selectors.coreset import CoreSet
from albench_plugins.selectors.foreign import nearest_foreign
from albench_plugins.selectors.herding import MaxHerding, UHerding
from albench_plugins.selectors.probcover import ProbCover
from support import QUICK_SELECTORS, clusters, masked

NEVER_SAMPLE = {"random", "margin", "entropy", "least-confidence", "committee", "activelab"}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    limits = {"PAIRWISE": 50, "NEAR_PAIRS": 60, "SPARSE_PAIRS": 300, "STREAMING": 1400}
    for name, rows in limits.items():
        monkeypatch.setattr(sampling, f"{name}_ROWS", rows)
    monkeypatch.setattr(sampling, "PICKS_PER_SAMPLE", 20)
    monkeypatch.setattr(auto, "SAMPLE_ROWS", 100)
    monkeypatch.setattr(covering, "_SAMPLE_ROWS", (140, 400, 1400))
    monkeypatch.setattr(matrices, "SMALL_CELLS", 0)  # or sparse rows would be made dense
    monkeypatch.setattr(clustering, "_SHORTLIST", 20)


@pytest.mark.parametrize(
    "name", sorted(set(QUICK_SELECTORS) - NEVER_SAMPLE - {"per-cost", "top-score"})
)
def test_a_large_pool_is_sampled_and_says_so(name, caplog):
    X, y = clusters(1500)
    picks = albench.select(X, 70, name, y=masked(y, 3))
    assert len(set(picks) - {0, 1, 2}) == 70
    assert caplog.text.count("random sample") == 1
    caplog.clear()
    albench.select(X[:400], 5, f"{name[:-1]},exact=true]" if "[" in name else f"{name}[exact=true]")
    assert "(exact=true" not in caplog.text


@pytest.mark.parametrize("name", ["maxherding", "uherding", "typiclust", "kmeans"])
@pytest.mark.parametrize("features", [1, 2, 9])
def test_a_shortlist_says_so_and_can_use_up_the_pool(name, features, caplog):
    X, y = clusters(130, features)
    X[100:] = X[:30]
    picks = albench.compare((X, y), name, budgets=[4, 45, 91], repeats=1).picks()
    assert picks[picks.selector == name].row.nunique() == 91
    words = "shortlists of the pool" if "herding" in name else "steps on this large pool"
    assert caplog.text.count(f"{words} (exact=true") == caplog.text.count("(exact=true") == 1


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("seed", range(3))
def test_shortlists_cover_as_well_as_the_exact_method_and_better_than_a_sample(convert, seed):
    X = clusters(1400, 32, 10, seed)[0]
    K = np.exp(-cdist(*[nx.unit_rows(X)] * 2, "sqeuclidean"))
    short, exact, sample = (
        K[MaxHerding(exact=exact).select(make_pool(convert(X[:rows])), 20)].max(axis=0).mean()
        for rows, exact in ((1400, False), (1400, True), (140, True))
    )
    assert exact - short < 0.2 * (exact - sample)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("method", [MaxHerding, UHerding])
def test_near_pairs_give_the_picks_of_the_whole_table(convert, method, monkeypatch, caplog):
    monkeypatch.setattr(herding, "NEAR_PAIRS_ROWS", 200)
    X, y = clusters(200, 5)
    X[150:] = X[:50]
    X, quick, exact = convert(X), method(normalize=False), method(normalize=False, exact=True)
    for known, n in [(6, 10), (20, 30), (9, 5), (60, 140)]:  # labels come, go, and run out
        pool, twin = (replace(make_pool(X, masked(y, known)), X=X) for _ in range(2))
        assert np.array_equal(quick.select(pool, n), exact.select(twin, n))
    assert "shortlists" not in caplog.text


def test_too_many_near_pairs_give_way_to_shortlists(monkeypatch, caplog):
    monkeypatch.setattr(herding, "NEAR_PAIRS_ROWS", 200)
    monkeypatch.setattr(near_pairs, "MAX_PAIRS", 100)
    X, y = clusters(200, 5)
    assert len(albench.select(X, 5, "refine[depth=1,batches=9]", y=masked(y, 6))) == 5
    assert "shortlists" in caplog.text


def test_a_narrow_kernel_keeps_double_precision():
    X = np.random.default_rng(0).random((200, 1)) + 1e4
    X[:30] = 1e4 + 0.5 + 1e-4 * np.arange(30)[:, None]
    assert UHerding(gamma=1e5, normalize=False).select(make_pool(X), 1)[0] < 30


@pytest.mark.parametrize("name", ["auto", "maxherding"])
def test_memory_is_asked_for_once_and_not_each_round(name, monkeypatch):
    asked = []
    monkeypatch.setattr(nx, "require_tables", lambda *shape: asked.append(shape))
    albench.compare(clusters(100), f"{name}[exact=true]", budgets=[5, 10, 15], repeats=1, jobs=1)
    assert asked == [({"auto": 4, "maxherding": 3}[name], 70, 70)]


def test_withheld_answers_do_not_change_the_sample(monkeypatch):
    X, y = clusters(1500)
    selector, samples = CoreSet(), []
    monkeypatch.setattr(selector, "forget", lambda: samples.append(selector._rows))
    pool = make_pool(X, masked(y, 3))
    for _ in range(3):
        rows = selector.select(pool, 5)
        pool = replace(pool, candidates=np.setdiff1d(pool.candidates, rows))
    assert len(samples) == 1


def test_drawn_weights_stand_for_all():
    rng = np.random.default_rng(0)
    weights, totals = rng.random(50) ** 3, np.zeros(50)
    for _ in range(4000):
        places, drawn = sampling.draw(weights, 10, rng)
        totals[places] += drawn / 4000
    assert np.allclose(totals, weights, atol=0.05)


def test_typiclust_finds_a_dense_spot_near_the_centre():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(600, 2)), 0.1 + 1e-3 * rng.normal(size=(30, 2))])
    assert albench.select(X, 1, "typiclust[normalize=false]")[0] >= 600


@pytest.mark.parametrize("purity", [0.5, 0.93])
def test_probcover_finds_balls_that_reach_into_other_clusters(purity):
    X = clusters(203, 3)[0]
    pool, twin = make_pool(X), make_pool(X)
    D = cdist(*[X[pool.by_priority()]] * 2)
    cluster = nx.kmeans(X[pool.by_priority()], 10, twin.rng)[0]
    foreign = np.where(cluster[:, None] == cluster, np.inf, D).min(axis=1)
    radius = np.sort(foreign)[int(round((1 - purity) * len(foreign), 6))]
    balls, expected = radius > D, []
    for _ in range(25):
        degrees = balls.sum(axis=1)
        degrees[expected] = -1
        expected.append(degrees.argmax())
        balls = balls & ~balls[expected[-1]]
    assert np.array_equal(
        ProbCover(purity=purity, normalize=False).select(pool, 25), pool.by_priority()[expected]
    )


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_probcover_is_exact_with_a_long_enough_shortlist(convert, monkeypatch, caplog):
    monkeypatch.setattr(probcover, "_SHORTLIST", 140)
    (X, y), picks = clusters(1400, 8, 10), {False: [], True: []}
    for exact, rows in picks.items():
        selector = ProbCover(delta=2.5, normalize=False, exact=exact)
        for _ in range(3):
            labels = np.where(np.isin(np.arange(1400), rows), y, np.nan)
            rows += selector.select(make_pool(convert(X), labels), 10).tolist()
    assert picks[False] == picks[True]
    assert caplog.text.count("shortlists") == 1


@pytest.mark.parametrize(("rank", "noise"), [(3, 1e-3), (25, 1e-3), (3, 10)])
@pytest.mark.parametrize("targets", [500, 300])
@pytest.mark.parametrize("in_order", [False, True])
def test_sketches_miss_no_near_row_of_another_cluster(rank, noise, targets, in_order):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, rank)) @ rng.normal(size=(rank, 100))
    X += 1e3 + noise * rng.normal(size=X.shape)
    cluster = nx.kmeans(X, 4, rng)[0]
    D = np.where(cluster[:, None] == cluster, np.inf, cdist(X, X, "sqeuclidean"))
    if in_order:  # then the first rows suggest too short a bound
        order = np.argsort(D.min(axis=1))
        X, cluster, D = X[order], cluster[order], D[order][:, order]
    D[targets:, targets:] = np.inf
    expected, found = D.min(axis=1), nearest_foreign(X, cluster, targets, 25)
    level = np.sort(expected[:targets])[24]
    assert np.allclose(np.minimum(found, level), np.minimum(expected, level))
