"""What auto makes of many labels, pending rows and abstentions."""

import numpy as np
import pytest

from albench import Draw
from albench.experiment.campaign import BaseCampaign, Problem
from albench_plugins.evaluators import Logistic, albench_evaluators
from albench_plugins.geometry import Geometry
from albench_plugins.selectors import sampling
from albench_plugins.selectors.abstentions import answer_chance
from albench_plugins.selectors.auto import Auto, selector
from albench_plugins.selectors.auto.covariance import covariance
from albench_plugins.selectors.auto.doubt import doubt_of


def three_clusters(size):
    group = np.repeat(np.arange(3), size)
    return np.random.default_rng(0).normal(size=(3 * size, 4)) + 8 * np.eye(4)[group], group


def campaign(X, rows=(), labels=()):
    made = BaseCampaign(
        Problem(X, "regression"), Auto(), albench_evaluators()["ridge"](), Draw(0, 0)
    )
    rows = np.array(rows, int)
    made.record(rows, 0 * rows, labels)
    return made


@pytest.fixture(params=[1500, 100], ids=["whole", "sampled"])
def any_size(request, monkeypatch):
    monkeypatch.setattr(selector, "SAMPLE_ROWS", request.param)


@pytest.mark.parametrize("order", [1, -1])
def test_every_label_counts_when_there_are_more_than_the_sample_holds(order, monkeypatch):
    monkeypatch.setattr(selector, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(selector, "KNOWN_ROWS", 200)
    X, group = three_clusters(400)
    rows = np.flatnonzero((group < 2) & (np.arange(len(X)) % 2 == 0))[::order]
    assert set(group[campaign(X, rows, X[rows, 0]).questions(20)[0]]) == {2}


@pytest.mark.parametrize("labels", [0, 150])
def test_the_covariance_is_the_textbooks(labels):
    X, _ = three_clusters(150)
    geometry = Geometry(X, np.arange(450))
    points = geometry.place(X)
    Z = geometry.directions(points.features)
    K = np.exp(-((Z[:, None] - Z) ** 2).sum(axis=2) / 2 / geometry.direction_variance)
    for weight, W, graph in zip((1.5, 1), points.shares, geometry.graphs, strict=True):
        K += weight * (W @ graph @ W.T)
    known, rest = slice(labels), slice(labels, None)
    explained = K[rest, known] @ np.linalg.solve(K[known, known] + np.eye(labels), K[known, rest])
    found = covariance(geometry, points[rest], points[known])
    np.testing.assert_allclose(found, K[rest, rest] - explained, atol=1e-9)


def test_pending_rows_count_as_observed(any_size):
    X, group = three_clusters(100)
    asking = campaign(X)
    asking.hold(np.r_[0:10, 100:110])
    assert set(group[asking.questions(2)[0]]) == {2}


def test_the_highest_score_is_the_first_pick():
    X, _ = three_clusters(30)
    asking = campaign(X, [0, 40], [0.0, 1.0])
    best = asking.pool.candidates[Auto().scores(asking.pool).argmax()]
    assert asking.questions(1)[0] == [best]


def test_scores_favour_what_has_no_label(any_size):
    X, group = three_clusters(100)
    pool = campaign(X, np.r_[0:10, 100:110], np.arange(20.0)).pool
    scores, unseen = Auto().scores(pool), group[pool.candidates] == 2
    assert scores[unseen].mean() > 5 * scores[~unseen].mean() > 0


def test_a_region_of_abstentions_is_avoided(any_size):
    X, group = three_clusters(100)
    rows = np.arange(0, 300, 15)
    asking = campaign(X, rows, np.where(group[rows] == 2, np.nan, X[rows, 0]))
    assert 2 not in group[asking.questions(10)[0]]


def test_random_abstentions_make_no_pattern():
    X, _ = three_clusters(100)
    rows = np.arange(0, 300, 3)
    spreads = []
    for seed in range(5):
        labels = np.where(np.random.default_rng(seed).random(100) < 0.3, np.nan, 1.0)
        spreads.append(answer_chance(campaign(X, rows, labels).pool).std())
    assert np.median(spreads) < 0.02


def test_a_huge_pool_is_narrowed_but_can_still_be_used_up(monkeypatch):
    monkeypatch.setattr(sampling, "STREAMING_ROWS", 60)
    X, _ = three_clusters(50)
    asking = campaign(X, [0, 60], [0.0, 1.0])
    first = asking.questions(10)[0]
    assert asking.pool.priority[first].max() < 60
    assert len({*first, *asking.questions(138)[0]}) == 148


def test_a_sample_holds_the_most_central_rows(monkeypatch):
    monkeypatch.setattr(selector, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(selector, "KNOWN_ROWS", 200)
    X = np.random.default_rng(0).normal(size=(3000, 40)) + 6 * np.eye(40)[np.arange(3000) % 2]
    X[:2] = 6 * np.eye(40)[:2]
    pool = campaign(X).pool
    assert {0, 1} <= set(Auto()._sample(pool, np.ones(3000), pool.labeled)[0])


def test_doubt_is_flat_while_every_label_is_of_a_new_class():
    X, group = three_clusters(30)

    def doubt(rows):
        made = BaseCampaign(Problem(X, "classification"), Auto(), Logistic(), Draw(0, 0))
        made.record(rows, 0 * rows, group[rows])
        return doubt_of(made.pool)

    assert np.ptp(doubt(np.array([0, 30]))) == 0
    seen_twice = doubt(np.array([0, 1, 30, 31]))
    assert seen_twice[group == 2].mean() > 2 * seen_twice[group < 2].mean()
