"""``Campaign.predict``, ``model`` and ``status`` in Python."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

import albench
from support import clusters

X, Y = clusters(300)
NAMES = np.array(["owl", "Cat", "007"])[Y]
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(
    text=[f"the {name} sat on mat {k % 7} today" for k, name in enumerate(NAMES)]
)


def job(data=X, answers=NAMES, batches=2, size=30, audit=0, **options):
    campaign = albench.Campaign(data, **{"selector": "margin", "evaluator": "logistic"} | options)
    for _ in range(batches):
        rows = campaign.ask(size, audit=audit)
        campaign.tell(rows, answers[rows])
    return campaign


@pytest.mark.parametrize("evaluator", ["auto", "logistic"])
def test_the_model_takes_raw_rows_and_survives_pickling(evaluator):
    campaign = job(FRAME[:200], evaluator=evaluator, batches=1)
    model = clone(pickle.loads(pickle.dumps(campaign.model())))
    check_is_fitted(model)
    new = FRAME[200:].iloc[:, ::-1]
    assert is_classifier(model)
    assert model.score(new, NAMES[200:]) > 0.9
    assert model.predict(new).tolist() == campaign.predict(new).tolist()
    chances, table = model.predict_proba(new), campaign.predictions(new)
    assert model.classes_[chances.argmax(axis=1)].tolist() == table["prediction"].tolist()
    assert np.allclose(chances.max(axis=1), table["confidence"], atol=1e-4)


@pytest.mark.parametrize("evaluator", [LinearSVC(), KNeighborsClassifier(1), NearestCentroid()])
def test_any_evaluators_confidence_is_calibrated(evaluator):
    rng = np.random.default_rng(0)
    y = np.arange(2000) % 2
    data = rng.normal(size=(2000, 2)) + y[:, None]
    table = job(data, y, 1, 400, selector="random", evaluator=evaluator).predictions()
    guessed = table[table["source"] == "model"]
    right = np.mean(guessed["prediction"] == y[guessed["row"]])
    assert guessed["confidence"].mean() == pytest.approx(right, abs=0.05)


def test_given_labels_stand_and_keep_their_type():
    campaign = job(answers=10 * Y)
    row = campaign.pool.labeled[0]
    campaign.tell([row], [10 * ((Y[row] + 1) % 3)], final=True)
    predicted = campaign.predict()
    assert predicted.dtype.kind == "i"
    assert predicted[row] == 10 * ((Y[row] + 1) % 3)
    assert np.mean(predicted == 10 * Y) > 0.85


def test_without_two_labels_there_is_a_status_but_no_model():
    campaign = albench.Campaign(X)
    campaign.tell(campaign.ask(4, audit=2, review=1), ["owl"] * 4)
    status = campaign.status()
    assert (status.labelled, status.classes, status.score, status.stop) == (
        4,
        {"owl": 4},
        None,
        False,
    )
    assert "no model yet" in str(status)
    with pytest.raises(albench.InputError, match="two different labels"):
        campaign.predict()


@pytest.mark.parametrize("evaluator", [KNeighborsClassifier(1), "auto"])
def test_a_model_that_only_remembers_gets_no_credit_for_audit_rows(evaluator):
    scores = []
    for seed in range(8):
        noise = np.random.default_rng(seed).integers(2, size=300)
        status = job(X, noise, size=60, audit=50, selector="random", evaluator=evaluator).status()
        assert (status.score.rows, status.stop) == (100, False)
        scores.append(status.score.value)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)  # three standard errors


def test_no_outlook_is_given_from_a_handful_of_labels():
    assert job(size=20).status().outlook is None
    assert job(size=30).status().outlook.labels == 30


def test_the_score_of_a_test_set_counts_new_classes_and_leaves_out_labelled_rows():
    campaign = job(X[:200])
    truth = np.where(np.arange(100) < 10, "yak", np.char.upper(NAMES[200:]))
    expected = np.mean(np.char.upper(campaign.predict(X[200:]).astype(str)) == truth)
    seen = campaign.pool.labeled
    status = campaign.status((np.vstack([X[200:], X[seen]]), [*truth, *NAMES[seen]]))
    assert (status.score.value, status.score.rows) == (pytest.approx(expected), 100)
    assert status.curve[-1].score == status.score.value
    assert (status.outlook.labels, status.outlook.gain < 0.1) == (30, True)
    for test, message in [
        ((X[seen], NAMES[seen]), "Every test row"),
        ((X[200:], Y[200:]), "none of the classes"),
        (X[200:], "no labels"),
    ]:
        with pytest.raises(albench.InputError, match=message):
            campaign.status(test)


def test_skewed_classes_are_scored_evenly():
    rare = X[:, 0] > np.quantile(X[:, 0], 0.92)
    campaign = job(answers=rare, audit=10)
    assert campaign.status().score.metric == "balanced_accuracy"
    assert campaign.status(metric="accuracy").score.value > 0.9
    with pytest.raises(albench.InputError, match="accuracy or balanced_accuracy"):
        campaign.status(metric="rmse")


@pytest.mark.parametrize(
    ("guesses", "rare_share", "metric"),
    [("most_frequent", 0.5, "accuracy"), ("uniform", 0.05, "balanced_accuracy")],
)
def test_a_weak_model_does_not_decide_the_metric(guesses, rare_share, metric):
    answers = X[:, 0] < np.quantile(X[:, 0], rare_share)
    evaluator = DummyClassifier(strategy=guesses)
    campaign = job(answers=answers, size=60, audit=40, selector="random", evaluator=evaluator)
    assert campaign.status().score.metric == metric


def regression_job(seed):
    amounts = X @ [1, 2, 0, -1] + np.random.default_rng(seed).choice([-1, 1], 300)
    return job(answers=amounts, audit=20, selector="auto", evaluator="auto"), amounts


def test_an_audits_interval_mostly_holds_the_true_error_of_amounts():
    held = 0
    for campaign, amounts in map(regression_job, range(8)):
        score = campaign.status().score
        errors = np.delete(campaign.predict() - amounts, campaign.pool.labeled)
        held += score.low < np.sqrt(np.mean(errors**2)) < score.high
        assert score.high < 2 * score.low
    assert held >= 5


def test_regression():
    campaign, amounts = regression_job(0)
    status = campaign.status()
    assert (status.score.metric, status.classes) == ("rmse", {})
    assert is_regressor(campaign.model())
    assert campaign.predictions()["confidence"].isna().all()
    campaign.tell(rows := campaign.ask(1), amounts[rows] + 30)
    assert campaign.status().suspects[0] == rows[0]


def test_the_advice_to_stop_waits_for_the_model_to_settle():
    apart = X + 8 * np.eye(4)[Y]
    assert not job(apart, batches=1).status().stop
    assert job(apart, batches=5).status().stop
    assert not job(X, np.random.default_rng(0).integers(3, size=300), batches=5).status().stop


def test_votes_ties_and_corrections():
    campaign = albench.Campaign(X, "random", "logistic")
    campaign.tell([0, 1, 2, 3], ["owl", "owl", "owl", "cat"], "ann")
    campaign.tell([0, 1, 2], ["OWL", "cat", "ocat"], "bo")
    campaign.tell([2], ["owl"], "cy")
    campaign.tell([3], ["dog"], "ann")
    status = campaign.status()
    assert [(each.row, each.label) for each in status.disputes] == [
        (1, None),
        (2, "owl"),
        (3, "dog"),
    ]
    assert status.classes == {"dog": 1, "owl": 2}
    shares = {each.annotator: (each.rows, each.share) for each in status.annotators}
    assert shares == {"bo": (3, pytest.approx(1 / 3)), "ann": (3, 0.5), "cy": (1, 0.5)}
    assert set(campaign.predict()) <= {"dog", "owl"}
    assert 1 not in campaign.ask(300)
    assert campaign.ask(1, review=1).tolist() == [1]
    campaign.tell([1], ["emu"], "bo")
    assert (campaign.predict()[1], campaign.status().conflicts) == ("emu", [2, 3])


def test_a_search_stops_once_the_positives_have_run_out():
    rng = np.random.default_rng(0)
    wanted = np.arange(600) < 60
    data = rng.normal(size=(600, 3)) + 4 * wanted[:, None]
    campaign = job(data, wanted, 2, 20, selector="top-score", goal="find")
    early = campaign.status()
    assert not early.stop
    assert early.search.likely_left == pytest.approx(60 - early.search.found, abs=15)
    campaign.tell(rows := campaign.ask(60), wanted[rows])
    campaign.tell(rows := campaign.ask(440), wanted[rows])
    late = campaign.status()
    assert (late.stop, late.search.found, late.search.likely_left) == (True, 60, 0)


def test_records_are_new_rows_and_test_rows_like_a_dataframe():
    campaign, new = job(FRAME[:200], batches=1), FRAME[200:]
    assert campaign.predictions(new.to_dict("records")).equals(campaign.predictions(new))
    test = new.assign(label=NAMES[200:])
    assert campaign.status(test.to_dict("records")).score == campaign.status(test).score
