import gc
import random
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import linalg
from sklearn.linear_model import LogisticRegression

import albench
from albench.experiment.cache import Cache
from support import clusters

DATA = clusters(100)
QUICK = {"budgets": [6, 12, 18], "repeats": 2, "jobs": 1}


def seen_by(inspect, data=DATA, **options):
    """What ``inspect(pool, n)`` returns in each round."""
    seen = []

    def spy(pool, n):
        seen.append(inspect(pool, n))
        return pool.candidates[:n]

    results = albench.compare([data], spy, **QUICK | options)
    assert not results.failures
    return seen


def of(results, selector):
    return results.to_frame().query("selector == @selector").value.tolist()


def test_numbers_depend_on_neither_company_nor_global_state():
    def dice(pool, n):
        return np.random.permutation(pool.candidates)[:n]  # noqa: NPY002

    first = albench.compare(DATA, ["badge", "lod", dice], **QUICK)
    random.seed(1), np.random.seed(1)  # noqa: NPY002
    state = random.getstate()
    second = albench.compare(DATA, [dice, "lapgod", "committee", "lod", "badge"], **QUICK)
    assert all(of(first, name) == of(second, name) for name in ("random", "badge", "lod", "dice"))
    assert of(first, "random") != of(albench.compare(DATA, "ted", seed=1, **QUICK), "random")
    assert random.getstate() == state


def test_rounds_follow_batch_and_budgets():
    rounds = seen_by(lambda pool, n: (len(pool.labeled), n), initial=3, batch=4, repeats=1)
    assert rounds == [(3, 3), (6, 4), (10, 2), (12, 4), (16, 2)]


def test_an_afresh_selector_starts_from_the_starting_labels_each_time():
    rounds = []

    class Afresh(albench.Selector):
        afresh = True

        def select(self, pool, n):
            rounds.append((len(pool.labeled), n))
            return pool.candidates[:n]

    results = albench.compare(DATA, Afresh, initial=2, batch=1, **QUICK | {"repeats": 1})
    assert rounds == [(2, 4), (2, 10), (2, 16)]
    assert results.picks().query("selector == 'Afresh'").groupby("budget").size().tolist() == [
        6,
        12,
        18,
    ]
    assert "Afresh: solves each budget afresh" in results.summary.notes[0]


def test_selectors_share_starting_labels_and_scores_can_be_recomputed_from_picks():
    X, y = DATA
    model = LogisticRegression()
    results = albench.compare(
        DATA, "ted", model, protocol="transductive", scale="none", initial=6, **QUICK
    )
    picks = results.picks().query("repeat == 1")
    assert picks.query("budget == 6").groupby("row").size().eq(2).all()
    rows = picks.query("selector == 'ted'").row.to_numpy()
    rest = np.setdiff1d(np.arange(100), rows)
    assert results.scores("ted")[1, -1] == model.fit(X[rows], y[rows]).score(X[rest], y[rest])


def test_no_route_leads_from_a_pool_to_hidden_labels_or_test_rows():
    def reachable_arrays(pool, n):
        queue, seen, arrays = [pool], set(), []
        while queue:
            if id(item := queue.pop()) not in seen and not callable(item):
                seen.add(id(item))
                if isinstance(item, np.ndarray):
                    arrays.append(item)
                    queue.append(item.base)
                queue += gc.get_referents(item)
        return np.concatenate([each.ravel() for each in arrays]), pool.labels, pool.X

    X, y = DATA[0], 1000.5 + np.arange(100)
    for values, labels, rows in seen_by(reachable_arrays, (X, y), scale="none"):
        assert set(values[(values > 1000) & (values < 1100)]) == set(labels)
        assert np.isin(X[:, 0], values).sum() == len(rows) == 70


def test_scaling_is_fitted_on_the_pool_and_follows_the_kind():
    for kind in ("table", "features"):
        X = seen_by(
            lambda pool, n: pool.X, albench.Data(DATA[0] * [1, 2, 3, 4], DATA[1], kind=kind)
        )[0]
        assert np.allclose(X.mean(axis=0), 0)
        assert np.isclose(X.var(axis=0).mean(), 1)
        assert np.allclose(X.var(axis=0), 1) == (kind == "table")


def test_the_model_is_fitted_once_a_round_and_may_differ_from_the_scored_one():
    fits = []

    class Counting(LogisticRegression):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    albench.compare(DATA, "margin", Counting(), protocol="transductive", **QUICK | {"repeats": 1})
    assert fits == [6, 12, 18] * 2
    models = seen_by(lambda pool, n: type(pool.new_model()).__name__, query_model="ridge")
    assert set(models) == {"WideRidgeClassifier"}


def test_picks_from_a_query_model_are_made_once_for_all_evaluators():
    asked = []

    def least_sure(pool, n):
        asked.append(n)
        return pool.candidates[np.argsort(pool.proba()[pool.candidates].max(axis=1))[:n]]

    options = QUICK | {"query_model": "logistic", "initial": 4}
    alone = albench.compare(DATA, least_sure, "knn", **options).to_frame()
    calls_alone = len(asked)
    both = albench.compare(DATA, least_sure, ["ridge", "knn"], **options).to_frame()
    assert len(asked) == 2 * calls_alone
    assert both.query("evaluator == 'knn'").reset_index(drop=True).equals(alone)


def test_classes_may_turn_up_late_and_one_class_is_predicted():
    class InOrder(albench.Protocol):
        def split(self, data, draw):
            return albench.Split(np.arange(30), np.arange(30, 40))

    X, y = clusters(40)[0], np.array([*[4] * 4, *[9] * 8, 2, *[4] * 21, *[9] * 6])
    shapes = []

    def in_order(pool, n):
        shapes.append(pool.decision().shape[1] if pool.has_model else None)
        return pool.candidates[:n]

    results = albench.compare(
        (X, y), [in_order, "margin"], protocol=InOrder(), budgets="4:20:4", repeats=1
    )
    assert shapes == [None, None, 2, 2, 3]
    assert results.scores("in_order")[0, 0] == 0.4
    assert results.summary.notes == [
        "margin: starts label-free, until two different labels are known"
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda pool, n: 1 / 0, "ZeroDivisionError"),
        (lambda pool, n: None, "returned None"),
        (lambda pool, n: pool.candidates[: n - 1], "when asked for"),
        (lambda pool, n: pool.candidates[:n] * 0, "twice"),
        (lambda pool, n: np.arange(n), "no candidate"),
        (lambda pool, n: pool.candidates[:n] - 70, "no candidate"),
        (lambda pool, n: pool.candidates[:n] * 1.0, "float64"),
        (lambda pool, n: pool.X.sort(), "read-only"),
        (lambda pool, n: exit(0), "SystemExit"),
    ],
)
def test_a_bad_answer_fails_its_own_cells_only(answer, message):
    results = albench.compare(DATA, [answer, "ted"], **QUICK)
    (failure,) = results.failures
    assert message in failure.message
    assert set(results.to_frame().selector) == {"random", "ted"}


def test_a_model_that_cannot_fit_gives_its_error_and_no_curve():
    results = albench.compare(DATA, "margin", "sklearn.svm:SVC[C=-1]", **QUICK)
    assert results.to_frame().empty
    assert all("'C' parameter" in failure.message for failure in results.failures)


def test_each_cell_gets_a_fresh_copy_of_an_instance():
    @dataclass
    class Stateful(albench.Selector):
        calls: int = 0

        def select(self, pool, n):
            self.calls += 1
            assert self.calls == len(pool.labeled) // 6 + 1
            return pool.candidates[:n]

    assert not albench.compare(DATA, mine := Stateful(), **QUICK).failures
    assert mine.calls == 0


def test_a_cached_value_is_shared_seeded_by_its_key_and_read_only():
    values = []

    def use(pool, n):
        values.append(pool.cached("key", lambda: pool.rng.random(3)))
        return pool.candidates[:n]

    def greedy(pool, n):
        pool.rng.random(99)
        return use(pool, n)

    for selectors in ([use, greedy], [greedy]):
        albench.compare(DATA, selectors, budgets=[5], repeats=1)
    assert values[0] is values[1]
    assert np.array_equal(values[0], values[2])
    assert not values[0].flags.writeable


def test_build_time_is_billed_once_to_each_selector(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("albench.experiment.cache.perf_counter", lambda: now[0])

    def spend(seconds):
        now[0] += seconds

    def bill(cache, keys):
        began = cache.clock()
        builds = {
            "graph": lambda: spend(2),
            "prior": lambda: (cache.get("graph", builds["graph"]), spend(3)),
        }
        for key in keys:
            cache.get(key, builds[key])
        return cache.clock() - began

    first = Cache()
    assert bill(first, ["graph", "graph"]) == 2
    assert bill(first.for_next_selector(), ["prior", "graph"]) == 5
    assert bill(first.for_next_selector(), ["prior", "prior", "graph"]) == 5
    assert bill(first.for_next_selector(), ["graph"]) == 2


@pytest.mark.parametrize("cached", [False, True])
def test_a_plugin_that_writes_to_shared_arrays_fails_alone(cached):
    def vandal(pool, n):
        shared = (
            pool.cached("squared norms", lambda: (pool.X**2).sum(axis=1))[None]
            if cached
            else pool.X
        )
        linalg.blas.dscal(-3.0, shared.reshape(-1))  # BLAS ignores the read-only flag
        return pool.candidates[:n]

    clean = albench.compare(DATA, ["margin", "coreset"], **QUICK)
    results = albench.compare(DATA, [vandal, "margin", "coreset"], **QUICK)
    (failure,) = results.failures
    assert failure.selector == "vandal"
    assert "wrote to a read-only array" in failure.message
    assert results.to_frame().equals(clean.to_frame())


def test_a_protocol_cannot_change_the_data():
    class Halves(albench.Protocol):
        def split(self, data, draw):
            return albench.Split(*np.split(draw.rng().permutation(100), 2))

    class Scribbling(Halves):
        def split(self, data, draw):
            data.y[::2], data.X[::3] = 0, 0
            return super().split(data, draw)

    clean, results = (
        albench.compare(DATA, "margin", protocol=each, **QUICK) for each in (Halves, Scribbling)
    )
    assert results.to_frame().equals(clean.to_frame())


def test_a_refit_gets_the_unlabelled_rows_if_the_model_needs_them():
    def refit(pool, n):
        if pool.has_model:
            scores = pool.fit(pool.labeled, pool.labels).decision_function(pool.X)
            return np.allclose(scores, pool.decision())
        return None

    assert seen_by(refit, evaluators="laprls", repeats=1) == [None, True, True]


def test_picks_made_without_a_model_are_reused_under_other_evaluators():
    assert len(seen_by(lambda pool, n: n, evaluators=["ridge", "knn"], repeats=1)) == 3
    assert (
        len(seen_by(lambda pool, n: pool.new_model(), evaluators=["ridge", "knn"], repeats=1)) == 6
    )
    both, alone = (
        albench.compare(DATA, ["alnr", "auto", "margin"], models, **QUICK)
        for models in (["ridge", "knn"], "knn")
    )
    assert (
        both.to_frame().query("evaluator == 'knn'").value.tolist()
        == alone.to_frame().value.tolist()
    )
