"""The evaluator auto: its mathematics against the textbook, and what it must be able to learn."""

import pickle

import numpy as np
import pytest
from scipy import optimize, sparse, special
from sklearn.datasets import load_digits, make_moons
from sklearn.utils import shuffle
from sklearn.utils.estimator_checks import parametrize_with_checks

from albench import TERMS_LENGTH, Shared
from albench_plugins import geometry as geometries
from albench_plugins.evaluators.auto import blend, calibration, tuning
from albench_plugins.evaluators.auto.estimators import AutoClassifier, AutoRegressor
from albench_plugins.evaluators.auto.kernel import JITTER
from albench_plugins.evaluators.auto.process import Process
from albench_plugins.geometry import Geometry


@parametrize_with_checks([AutoClassifier(), AutoRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def placed():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 4))
    terms = sparse.random_array((60, 30), density=0.2, rng=rng)
    geometry = Geometry(X, np.arange(60))
    points = geometry.place(sparse.hstack([sparse.csr_array(X), terms], format="csr"))
    return geometry, points[:40], np.eye(3)[X[:40, :3].argmax(axis=1)] - 1 / 3


def covariance(geometry, points, kernel):
    weights, A = kernel.weights, points.features * np.sqrt(kernel.relevance)
    r = np.sqrt(3 * weights.sharpness) * np.linalg.norm(A[:, None] - A, axis=2)
    near, far = (W @ geometry.graphs[k] @ W.T for k, W in enumerate(points.shares))
    views = [1, points.principal @ points.principal.T, near, far]
    views += [(points.terms @ points.terms.T).toarray(), A @ A.T, (1 + r) * np.exp(-r)]
    K = sum(weight * view for weight, view in zip(weights, views, strict=False))
    return K, K + np.diag(JITTER * K.diagonal() + weights.noise)


@pytest.mark.parametrize("relevances", [False, True])
def test_the_gradient_is_that_of_the_log_posterior(placed, relevances, monkeypatch):
    geometry, points, Y = placed
    climb = tuning.Objective(*placed, relevances)
    monkeypatch.setattr(tuning, "likeliest_slope", lambda *_: 5.0)

    def log_posterior(vector):
        K = covariance(geometry, points, climb.kernel(vector))[1]
        fit = len(Y) * np.log(np.vdot(Y, np.linalg.solve(K, Y))) + np.linalg.slogdet(K)[1]
        inverse = np.linalg.inv(K)
        left_out = Y - inverse @ Y / inverse.diagonal()[:, None]
        fit -= special.log_softmax(5 * left_out, axis=1)[Y > 0].sum()
        squares = (vector / climb.spread) ** 2
        return -fit - squares[:9].sum() / 2 - 2 * np.log1p(squares[9:] / 3).sum()

    vector = np.random.default_rng(1).normal(size=len(climb.spread)) / 2
    expected = optimize.approx_fprime(vector, log_posterior, 1e-6)
    found = climb.gradient(vector) + tuning.prior_gradient(vector, climb.spread)
    assert found == pytest.approx(expected, abs=1e-3)


def test_the_slope_is_the_likeliest_under_its_prior():
    rng = np.random.default_rng(0)
    classes = rng.integers(4, size=200)
    outputs = 0.5 * np.eye(4)[classes] + 0.3 * rng.normal(size=(200, 4))

    def cost(slope):
        fit = special.log_softmax(slope * outputs, axis=1)[np.arange(200), classes].sum()
        return 2 * np.log(slope / 6) ** 2 - fit

    best = optimize.minimize_scalar(cost, bounds=(0.1, 100)).x
    assert calibration.likeliest_slope(outputs, classes) == pytest.approx(best, rel=0.01)


def test_chance_differences_in_class_counts_are_evened_and_real_skew_is_kept():
    def rare_over_common(counts):
        one_hot = np.eye(len(counts))[np.repeat(np.arange(len(counts)), counts)]
        heights = np.ptp(blend._evened(one_hot - 1 / len(counts)), axis=1)
        return heights[0] / heights[-1]

    assert rare_over_common([1, 2, 2, 4]) == pytest.approx(2)
    assert rare_over_common([20, 300]) < 1.05


def test_every_label_can_be_left_out_though_only_some_were_checked(monkeypatch):
    X, y = make_moons(120, noise=0.3, random_state=0)
    X = np.tile(X, 130)  # too wide for trees, whose share depends on the checked rows
    expected = AutoRegressor().fit(X, y).leave_one_out()
    monkeypatch.setattr(blend, "_CHECKED_LABELS", 30)
    assert AutoRegressor().fit(X, y).leave_one_out() == pytest.approx(expected)


def test_the_process_and_its_left_out_values_are_the_textbooks(placed):
    geometry, points, Y = placed
    kernel = tuning.likeliest_kernel([tuning.Objective(*placed, True)])
    K, noisy = covariance(geometry, points, kernel)
    expected = K[39, :39] @ np.linalg.solve(noisy[:39, :39], Y[:39])
    assert Process(geometry, kernel, points, Y, 5).left_out[-1] == pytest.approx(expected)
    without = Process(geometry, kernel, points[:39], Y[:39], 1)
    assert without.predict(points[39:])[0] == pytest.approx(expected)


@pytest.mark.parametrize("landmarks", [2500, 400])
def test_the_unlabelled_pool_is_worth_five_points_on_new_digits(landmarks, monkeypatch):
    monkeypatch.setattr(geometries, "LANDMARKS", landmarks)
    X, y = shuffle(*load_digits(return_X_y=True), random_state=0)
    known = np.unique(y, return_index=True)[1]
    masked = np.where(np.isin(np.arange(1100), known), y[:1100], -1)
    alone = AutoClassifier().fit(X[known], y[known]).score(X[1100:], y[1100:])
    assert AutoClassifier().fit(X[:1100], masked).score(X[1100:], y[1100:]) > alone + 0.05


def test_it_finds_the_two_features_that_matter():
    X = np.random.default_rng(0).normal(size=(500, 20))
    y = X[:, 0] * X[:, 1]
    assert AutoRegressor().fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.7


def test_wrong_labels_lower_the_confidence_and_stand_out_when_left_out():
    rng = np.random.default_rng(0)
    y = np.arange(2300) % 2
    X, wrong = rng.normal(size=(2300, 5)) + 3 * y[:, None], rng.random(2300) < 0.2
    model = AutoClassifier().fit(X[:300], (y ^ wrong)[:300])
    assert model.score(X[300:], y[300:]) > 0.97
    assert model.predict_proba(X[300:]).max(axis=1).mean() == pytest.approx(0.8, abs=0.06)
    assert (
        (model.leave_one_out().argmax(axis=1) != (y ^ wrong)[:300]) == wrong[:300]
    ).mean() > 0.95


def test_terms_and_very_wide_sparse_rows_are_learnt_from():
    rng = np.random.default_rng(0)
    y, X = np.arange(200) % 2, rng.normal(size=(200, 3))
    terms = sparse.csr_array(
        (np.ones(200), (np.arange(200), y + 2 * rng.integers(5, size=200))), (200, 5000)
    )
    wide = sparse.hstack([sparse.csr_array(X), TERMS_LENGTH * terms], format="csr")
    masked = np.where(np.arange(200) < 100, y, -1)
    shared = Shared(X, np.arange(200), lambda key, build: build())
    assert AutoClassifier().fit(wide, masked, shared).score(wide[100:], y[100:]) == 1
    assert AutoClassifier().fit(terms, masked).score(terms[100:], y[100:]) == 1


def test_more_labels_than_one_process_takes(monkeypatch):
    monkeypatch.setattr(blend, "_PROCESS_LABELS", 70)
    X = np.random.default_rng(0).uniform(-2, 2, size=(300, 2))
    model = AutoRegressor().fit(X[:200], X[:200, 0] ** 2)
    assert model.score(X[200:], X[200:, 0] ** 2) > 0.9
    assert np.corrcoef(model.leave_one_out(), X[:200, 0] ** 2)[0, 1] > 0.9


def test_a_pickled_model_leaves_the_graphs_behind():
    X, y = make_moons(900, noise=0.1, random_state=0)
    X.setflags(write=False)
    shared = Shared(X, np.arange(900), lambda key, build: build())
    model = AutoClassifier().fit(X, np.where(np.arange(900) < 30, y, -1), shared)
    before, pickled = model.predict_proba(X), pickle.dumps(model)
    assert model.geometry_.place(X) is model.geometry_.place(X)
    assert len(pickled) < 500_000
    assert np.array_equal(pickle.loads(pickled).predict_proba(X), before)


def test_predictions_follow_a_read_only_view_of_rows_that_change():
    X = np.random.default_rng(0).normal(size=(30, 2))
    model, view = AutoRegressor().fit(X, X[:, 0]), X.view()
    view.setflags(write=False)
    model.predict(view)
    X *= -1
    assert np.array_equal(model.predict(view), model.predict(X))


def test_unlabelled_rows_may_stand_among_classes_that_are_text():
    X, y = [[0], [1], [10], [11]], np.array(["low", -1, -1, "high"], object)
    assert AutoClassifier().fit(X, y).predict(X).tolist() == ["low", "low", "high", "high"]
