"""BAIT, EPIG and REFINE against their papers' algorithms."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

import textbook
from albench import numerics as nx
from albench.testing import make_pool
from albench_plugins.selectors.bait import Bait
from albench_plugins.selectors.epig import EPIG
from albench_plugins.selectors.epig.information import information
from albench_plugins.selectors.herding import MaxHerding, UHerding
from albench_plugins.selectors.refine import Refine
from albench_plugins.selectors.refine.ensemble import Ensemble
from albench_plugins.selectors.refine.probe import Probe
from support import clusters, masked

X, Y = clusters(200, 4, 4)
X = X + np.random.default_rng(1).normal(size=X.shape)  # so that the classes overlap


def twins(rows=X, known=12, **options):
    return [make_pool(rows, masked(Y[: rows.shape[0]], known), **options) for _ in range(2)]


@pytest.mark.parametrize("features", [3, 70])
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("lam", [1.0, 0.01])
def test_bait_is_algorithm_1(features, convert, lam):
    rows = np.random.default_rng(0).normal(size=(40, features))
    pool = twins(convert(rows))[0]
    expected = textbook.bait(rows, pool.proba(), list(range(12)), 6, lam)
    assert Bait(lam=lam).select(pool, 6).tolist() == expected


def test_bait_stays_exact_while_its_gains_fall_a_long_way():
    rows = np.random.default_rng(0).normal(size=(130, 6))
    pool = twins(rows, known=4)[0]
    expected = textbook.bait(rows, pool.proba(), list(range(4)), 52, 1e-6)
    assert Bait(lam=1e-6).select(pool, 52).tolist() == expected


@pytest.mark.parametrize("classes", [2, 30])
@pytest.mark.parametrize("trees", [1, 20, 64, 131])
def test_the_information_in_votes_is_the_papers(classes, trees):
    votes = np.random.default_rng(0).integers(classes, size=(150, trees))
    votes[3] = 0
    proba = np.eye(classes)[votes]
    assert np.allclose(information(votes, votes[:7]), textbook.epig(proba, proba[:7]))


def test_epig_takes_the_best_score_first_and_then_what_adds_most():
    selector, (pool, twin) = EPIG(trees=30, targets=200), twins()
    proba = np.eye(4)[selector.votes(twin)]
    table, picks = textbook.epig(proba, proba), selector.select(pool, 6)
    assert np.allclose(selector.scores(twins()[0]), table[12:].mean(axis=1))
    for step, row in enumerate(picks):
        told = np.maximum(table, table[picks[:step]].max(axis=0, initial=0)).sum(axis=1)
        assert told[row] == pytest.approx(told[12:].max())


@pytest.mark.parametrize("classes", [2, 4])
def test_alfamixs_closed_form_is_its_mixing(classes):
    probe = Probe(X, np.arange(20), Y[:20] % classes)
    anchors = [X[:20][Y[:20] % classes == label].mean(axis=0) for label in range(classes)]
    expected = textbook.flips_when_mixed(X, probe.weights, probe.biases, anchors)
    assert 10 < expected.sum() < 190
    assert np.array_equal(probe.flips_when_mixed(), expected)


def test_dropout_flips_doubtful_rows_more_often():
    probe = Probe(X, np.arange(40), Y[:40])
    flips = probe.flips_under_dropout(np.arange(200), np.random.default_rng(0))
    assert np.corrcoef(flips, probe.proba.max(axis=1))[0, 1] < -0.1


def test_refines_members_are_the_selectors_on_a_part_of_the_pool():
    pool, twin = twins()
    ensemble, part, known = Ensemble(pool, False), np.arange(12, 90), list(range(12))
    gamma, weights = UHerding().gamma_and_weights(twin, Z := nx.unit_rows(X))
    assert ensemble.uherding(part, 5, pool.rng).tolist() == textbook.herding(
        Z, gamma, weights, known, part, 5
    )
    assert ensemble.maxherding(part, 5, pool.rng).tolist() == textbook.herding(
        Z, 1, np.ones(200), known, part, 5
    )
    lam = np.mean(X**2) / np.mean(X[:90] ** 2)
    assert ensemble.bait(part, 5, pool.rng).tolist() == textbook.bait(
        X[:90], pool.proba()[:90], known, 5, lam
    )
    for member in ensemble.members:
        assert len(set(member(part, 30, pool.rng)) & set(part)) == 30


def test_refine_is_progressive_filtering():
    pool, twin = twins()
    ensemble, rows, size = Ensemble(twin, False), twin.candidates, 100
    for _ in range(3):
        order = twin.by_priority(rows)
        batches = []
        for member in 2 * ensemble.members:
            rng = np.random.default_rng(twin.rng.integers(2**63))
            batches.append(member(rng.permutation(order)[:size], 4, rng))
        rows = np.unique(batches)
        size = int(0.4 * len(rows))
    assert 4 < len(rows) < 50
    picks = Refine(depth=3, batches=20, first_rows=100).select(pool, 4)
    assert picks.tolist() == ensemble.uherding(rows, 4, twin.rng).tolist()


@pytest.mark.parametrize("selector", [Bait(), EPIG(trees=20), Refine(depth=2, batches=9)])
def test_sharing_the_work_among_threads_changes_no_pick(selector, monkeypatch):
    pool, twin = twins()
    expected = replace(selector).select(pool, 8)
    monkeypatch.setattr("albench.numerics.memory.BLOCK_CELLS", 64)
    for name in ("epig", "refine"):
        monkeypatch.setattr(f"albench_plugins.selectors.{name}.selector._WORTH_THREADS", 0)
    with threadpool_limits(2):
        assert np.array_equal(replace(selector).select(twin, 8), expected)


def test_refine_starts_as_maxherding_and_needs_no_probabilities():
    assert np.array_equal(Refine().start(make_pool(X), 5), MaxHerding().select(make_pool(X), 5))
    assert len(Refine(depth=2, batches=9).select(twins(evaluator="svm")[0], 5)) == 5
