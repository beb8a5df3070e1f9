import numpy as np
import pytest
from scipy import sparse, special
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import albench
import textbook
from albench.testing import make_pool, parametrize_with_checks
from albench_plugins.evaluators import semi_supervised
from albench_plugins.evaluators.laprls import LapRLSClassifier, LapRLSRegressor
from albench_plugins.evaluators.logistic import FewLabelLogistic
from albench_plugins.evaluators.svm import RbfSVC, WideLinearSVC
from support import clusters, masked

EVALUATORS = [
    "logistic",
    "ridge",
    "svm",
    "rbf-svm",
    "knn",
    "forest[trees=10]",
    "laprls",
    "laprls[kernel=rbf]",
    "boosting[rounds=15]",
    "mlp[width=32]",
]
SEMI_SUPERVISED = ["label-spreading", "self-training"]


def build(spec, task="classification"):
    return albench.testing.checks_for(spec)[0].plugin.build(task, 0)


@parametrize_with_checks(EVALUATORS + SEMI_SUPERVISED)
def test_contract(check):
    check()


@pytest.mark.parametrize("name", EVALUATORS)
def test_each_learns_classes_and_amounts(name):
    frame = albench.compare(
        ["wine", "diabetes"], "random", name, budgets=[100], repeats=2
    ).to_frame()
    means = frame.groupby("metric").value.mean()
    assert means["accuracy"] > 0.88
    assert means["r2"] > 0.05


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("features", [3, 80])
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_logistic_is_scikit_learns_model_with_a_constant_column(classes, features, convert):
    X, y = clusters(80, features, classes)
    X -= X.mean(axis=0)
    A = np.column_stack([X, np.full(80, np.sqrt(25 / 0.3))])
    weights = np.linspace(0.5, 2, 30)
    theirs = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-10, max_iter=10_000)
    theirs.fit(A[:30], 2 * y[:30], weights)
    ours = FewLabelLogistic(C=0.3).fit(convert(X[:30]), 2 * y[:30], weights)
    assert np.allclose(ours.predict_proba(convert(X)), theirs.predict_proba(A), atol=1e-2)
    assert np.array_equal(ours.predict(convert(X)), theirs.predict(A))


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_logistic_is_the_same_model_on_data_too_large_to_rotate(convert, monkeypatch):
    X, y = clusters(80, 6)
    rotated = FewLabelLogistic(C=0.3).fit(X, y).predict_proba(X)
    monkeypatch.setattr("albench_plugins.evaluators.logistic._ROTATE_UP_TO", 0)
    assert np.allclose(
        FewLabelLogistic(C=0.3).fit(convert(X), y).predict_proba(X), rotated, atol=0.02
    )


def test_logistic_does_not_predict_the_commonest_class_for_nearly_orthogonal_rows():
    y = np.append([0] * 8 + [1, 2, 3, 4], np.arange(100) % 5)
    own_word, topic_word = np.eye(len(y)), 0.2 * np.eye(5)[y]
    X = sparse.csr_array(100 * np.hstack([own_word, topic_word]))
    assert FewLabelLogistic().fit(X[:12], y[:12]).score(X[12:], y[12:]) == 1


def test_logistic_learns_from_rows_far_from_the_origin():
    years = np.arange(1990.0, 2030)[:, None]
    assert FewLabelLogistic().fit(years, years[:, 0] > 2000).score(years, years > 2000) > 0.95


_TOLERANCE_OF_THE_SOLVER = {
    f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")
}
_MINUS_ONE_IS_NO_CLASS = {"check_classifiers_classes"}
_EXTREME_WEIGHTS = {"check_class_weight_classifiers"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("spec", "task", "excused"),
    [
        ("logistic", "classification", set()),
        ("knn", "classification", set()),
        ("boosting[rounds=10]", "classification", set()),
        ("boosting[rounds=10]", "regression", set()),
        ("mlp[width=32]", "regression", set()),
        ("mlp[width=32]", "classification", _EXTREME_WEIGHTS),
        ("svm", "classification", _TOLERANCE_OF_THE_SOLVER),
        ("rbf-svm", "classification", _TOLERANCE_OF_THE_SOLVER),
        ("laprls", "regression", set()),
        ("laprls[kernel=rbf]", "classification", _MINUS_ONE_IS_NO_CLASS),
        *[(name, "classification", _MINUS_ONE_IS_NO_CLASS) for name in SEMI_SUPERVISED],
    ],
)
def test_scikit_learns_estimator_checks(spec, task, excused):
    model = build(spec, task)
    if "memory" in model.get_params():  # it is there to be changed by fitting
        model.set_params(memory=None)
    results = check_estimator(model, on_fail=None)
    assert len(results) > 40
    assert {each["check_name"] for each in results if each["status"] == "failed"} <= excused


@pytest.mark.parametrize(
    "spec",
    [
        "logistic[", "ridge[", "svm[", "rbf-svm[", "forest[trees=30,", "boosting[rounds=5,",
        "mlp[", "laprls[kernel=rbf,", "label-spreading[", "self-training[",
    ],
)  # fmt: skip
def test_balanced_weights_change_the_model_in_favour_of_the_rare_class(spec):
    y = (np.arange(600) % 8 == 0) * 1
    X = np.random.default_rng(0).integers(-2, 3, (600, 2)) + y[:, None]
    plain, balanced = (
        make_pool(X, masked(y, 300), evaluator=f"{spec}balanced={flag}]").model().predict(X)[y == 1]
        for flag in ("false", "true")
    )
    assert balanced.mean() > plain.mean() + 0.1


def test_boosting_learns_from_a_dozen_labels_dense_or_sparse():
    X, y = clusters(200, 4, 2)
    for rows in (X, sparse.csr_array(X)):
        assert build("boosting").fit(rows[:12], y[:12]).score(rows, y) > 0.8  # no split: 0.5


def test_the_mlps_embedding_is_what_its_output_layer_reads():
    X, y = clusters()
    model = build("mlp[width=7,layers=2]").fit(X, y)
    logits = model.embed(X) @ model.model_.coefs_[-1] + model.model_.intercepts_[-1]
    assert np.allclose(special.softmax(logits, axis=1), model.predict_proba(X))


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_label_spreading_follows_the_pool_from_two_labels(convert):
    X, y = make_moons(500, noise=0.05, random_state=0)
    X, marks = convert(X), np.full(400, -1)
    marks[[y.argmin(), y.argmax()]] = 0, 1
    model = build("label-spreading").fit(X[:400], marks)
    assert model.score(X[400:], y[400:]) > 0.95  # a line through the moons: 0.88
    assert np.allclose(model.predict_proba(X[:400])[:50], model.predict_proba(X[:50]))


def test_label_spreading_searches_a_sample_of_a_large_pool(monkeypatch):
    monkeypatch.setattr(semi_supervised, "_VOTING_ROWS", 150)
    X, y = make_moons(500, noise=0.05, random_state=0)
    marks = np.where(np.arange(400) < 10, y[:400], -1)
    model = build("label-spreading").fit(X[:400], marks)
    assert len(model.voters_) == 10 + 150
    assert model.score(X[400:], y[400:]) > 0.95


def test_label_spreading_gives_an_island_the_nearest_label():
    X = np.concatenate([centre + np.arange(10.0) for centre in (0, 100, 130)])[:, None]
    marks = np.where(np.isin(np.arange(30), [0, 10]), np.arange(30), -1)
    assert build("label-spreading").fit(X, marks).predict([[135.0]]).tolist() == [10]


def test_self_training_gains_from_the_unlabelled_rows():
    rng, y = np.random.default_rng(0), np.arange(1000) % 2
    X = rng.normal(size=(1000, 30)) + 0.8 * (y[:, None] - 0.5)
    alone, helped = (
        make_pool(X, masked(y, 6), evaluator=name).model().score(X, y)
        for name in ("logistic", "self-training")
    )
    assert 1 - helped < 0.75 * (1 - alone)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_svms_are_scikit_learns(classes):
    X, y = clusters(80, 50, classes)
    ours, theirs = (
        model(dual=False, tol=1e-8).fit(X[:30], y[:30]) for model in (WideLinearSVC, LinearSVC)
    )
    assert np.allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    X = X[:, :3]
    ours, theirs = RbfSVC(gamma="auto").fit(X[:30], y[:30]), SVC(gamma="auto").fit(X[:30], y[:30])
    assert np.array_equal(ours.predict(X), theirs.predict(X))
    scores = ours.decision_function(X)
    scores = np.column_stack([-scores, scores]) if classes == 2 else scores
    clear = scores.max(axis=1) > 0
    assert clear.mean() > 0.9
    assert np.array_equal(scores.argmax(axis=1)[clear], theirs.predict(X)[clear])


@pytest.mark.parametrize("classes", [2, 6])
@pytest.mark.parametrize("table_rows", [10, 5000])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_the_rbf_svms_margins_and_votes_are_libsvms(classes, table_rows, form, monkeypatch):
    monkeypatch.setattr("albench_plugins.evaluators.svm._TABLE_ROWS", table_rows)
    rng = np.random.default_rng(0)
    X, y = form(rng.normal(size=(300, 3))), np.arange(60) % classes  # noise makes votes tie
    ours = RbfSVC(gamma=0.5).fit(X[:60], y)
    theirs = SVC(gamma=0.5, decision_function_shape="ovo").fit(X[:60], y)
    assert np.array_equal(ours.predict(X), theirs.predict(X))
    expected = theirs.decision_function(X)
    if classes > 2:
        table = np.full((300, classes, classes), np.inf)
        first, second = np.triu_indices(classes, 1)
        table[:, first, second], table[:, second, first] = expected, -expected
        expected = table.min(axis=2)
    assert np.allclose(ours.decision_function(X), expected, atol=1e-6)


@pytest.mark.parametrize(("kernel", "features"), [("linear", 4), ("linear", 60), ("rbf", 4)])
def test_laprls_is_equations_9_and_18(kernel, features):
    X, y = clusters(40, features)
    pool, known = X[:30], np.arange(30) < 9
    if kernel == "linear":
        (U, P), new = textbook.linear_design(pool, 0.3, 0.1, 3), X[30:]
    else:
        K = pairwise_kernels(X, pool, metric="rbf", gamma=0.3)
        (U, P), new = textbook.kernel_design(pool, K[:30], 0.3, 0.1, 3), K[30:]
    hat = new @ np.linalg.solve(U[:9].T @ U[:9] + P, U[:9].T)
    setting = {"kernel": kernel, "gamma": 0.3, "alpha": 0.3, "beta": 0.1, "neighbors": 3}
    classifier = LapRLSClassifier(**setting).fit(pool, np.where(known, y[:30], -1))
    assert np.allclose(classifier.decision_function(X[30:]), hat @ np.eye(3)[y[:9]], atol=1e-6)
    regressor = LapRLSRegressor(**setting).fit(pool, np.where(known, y[:30], np.nan))
    assert np.allclose(regressor.predict(X[30:]), 1 + hat @ (y[:9] - 1), atol=1e-6)


@pytest.mark.parametrize("spec", ["logistic", "ridge", "svm"])
@pytest.mark.parametrize("classes", [2, 3])
def test_empty_sparse_columns_change_nothing(spec, classes, monkeypatch):
    monkeypatch.setattr("albench_plugins.evaluators.logistic._ROTATE_UP_TO", 0)
    X, y = clusters(80, 6, classes)
    wide = np.zeros((80, 30))
    wide[:, ::5], wide[40:, 1] = X - X.mean(axis=0), 1
    sparse_model = build(spec).fit(sparse.csr_array(wide[:40]), y[:40])
    expected = build(spec).fit(wide[:40], y[:40]).decision_function(wide)
    assert np.allclose(sparse_model.decision_function(sparse.csr_array(wide)), expected, atol=0.05)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_forest_on_all_cores_is_scikit_learns(task):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    from threadpoolctl import threadpool_limits

    X = np.random.default_rng(0).standard_normal((25_000, 3))
    is_class, model = task == "classification", build("forest[trees=4]", task)
    y, method = (
        (X[:1000, 0] > X[:1000, 1] ** 2, "predict_proba") if is_class else (X[:1000, 0], "predict")
    )
    plain = (RandomForestClassifier if is_class else RandomForestRegressor)(**model.get_params())
    with threadpool_limits(2):
        ours = getattr(model.fit(X[:1000], y), method)(X)
    np.testing.assert_array_equal(ours, getattr(plain.fit(X[:1000], y), method)(X))
