"""``bait``, ``epig``, ``activelab`` and a loop over annotators, beside peers on the same work.

    python -m benchmarks.recent_rivals [TEXT]...    # just the pairs whose names hold one of these

The peers are scikit-activeml, cleanlab and baal. A pair whose peer is not installed is passed over.
We know of no package with BAIT, and baal's EPIG needs PyTorch, so both are also written in NumPy.
"""

import sys
import time
import warnings
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

from albench import Draw
from albench.experiment.campaign import BaseCampaign, Problem
from albench.feedback import Collector, listening
from albench.registry.resolve import resolve_one
from albench.testing import make_pool
from albench_plugins.selectors.activelab import confidence
from benchmarks import crowds
from benchmarks.suites.driving import REGISTRY, prepared
from benchmarks.timing import head, show

ROWS, LABELS, PICKS = 10_000, 500, 100


def fresh(kind, spec):
    return resolve_one(REGISTRY, kind, spec).fresh()


def one_round(selector, peer, dataset):
    """Both sides get the pool with its linear model fitted. Each fits its own forest."""
    X, y = prepared(dataset)
    rows = np.random.default_rng(0).permutation(len(y))[:ROWS]
    labels = [*y[rows[:LABELS]], *[None] * (len(rows) - LABELS)]
    pool = make_pool(X[rows], labels, task="classification")
    pool.proba()
    return lambda: fresh("selectors", selector).select(pool, PICKS), partial(peer, pool, PICKS)


def bait_round(dataset):
    ours, peer = one_round("bait", numpy_bait, dataset)
    assert np.array_equal(ours(), peer())
    return ours, peer


def numpy_bait(pool, n):
    """As in the authors' code, each pick works out all gains anew from the inverse of M."""
    p, total = pool.proba().max(axis=1), len(pool.labeled) + n
    V = pool.X * np.sqrt(p * (1 - p) / np.mean(pool.X**2))[:, None]
    whole, known = V.T @ V / len(V), V[pool.labeled]
    inverse = np.linalg.inv(np.eye(V.shape[1]) + known.T @ known / total)

    def greedy(rows, steps, sign):
        F, taken = V[rows] * np.sqrt(n / total), []
        for _ in range(steps):
            U = F @ inverse
            divisors = sign + np.vecdot(U, F)
            gains = np.vecdot(U @ whole, U) / divisors
            gains[taken] = -np.inf
            taken.append(best := gains.argmax())
            inverse[:] -= np.outer(U[best], U[best]) / divisors[best]
        return taken

    rows = pool.by_priority(pool.candidates)
    latest_first = rows[greedy(rows, 2 * n, sign=1)][::-1]  # of two copies, the later one goes
    return np.delete(latest_first, greedy(latest_first, n, sign=-1))[::-1]


def top_epig(score, pool, n):
    """The best-scored rows. ``score`` takes probabilities of shape (rows, classes, trees)."""
    X = pool.X.astype(np.float32)
    forest = RandomForestClassifier(random_state=0).fit(X[pool.labeled], pool.labels)
    P = np.empty((len(X), len(pool.classes), len(forest.estimators_)), np.float32)
    for place, tree in enumerate(forest.estimators_):
        P[:, :, place] = tree.predict_proba(X, check_input=False)
    targets = P[pool.rng.choice(len(P), 100, replace=False)]
    scores = [score(P[rows], targets) for rows in np.array_split(pool.candidates, 100)]
    return pool.candidates[np.argsort(-np.concatenate(scores))[:n]]


def numpy_epig(P, targets):
    """The joint probabilities of all classes as one matrix product, as in the authors' code."""
    mean, trees = P.mean(axis=2), P.shape[2]
    joint = (P.reshape(-1, trees) @ (targets.reshape(-1, trees).T / trees)).reshape(len(P), -1)
    joint_entropy = -np.vecdot(joint, np.log(joint + 1e-20)) / len(targets)
    return -np.vecdot(mean, np.log(mean + 1e-20)) - joint_entropy


def baal_round(dataset):
    from baal.active.heuristics import EPIG

    return one_round("epig", partial(top_epig, EPIG().compute_score), dataset)


def crowd_campaign(selector, X, said):
    problem = Problem(X, "classification", capacity=~np.isnan(said))
    plugins = fresh("selectors", selector), fresh("evaluators", "logistic")
    return BaseCampaign(problem, *plugins, Draw(0, 0))


def activelab_scores(crowd):
    """Both sides get the same probabilities."""
    from cleanlab.multiannotator import get_active_learning_scores

    said, known, unknown = crowds.probabilities(crowd)
    ours = partial(confidence, *crowds.answer_log(said), np.vstack([known, unknown]))
    return ours, partial(get_active_learning_scores, said, known, unknown)


def activelab_round(crowd):
    """From the answers about half of the rows to the next 20 questions, with all six fits."""
    from cleanlab.multiannotator import get_active_learning_scores, get_majority_vote_label

    X, *_, said = crowds.prepared(crowd)
    asked = np.random.default_rng(0).random(len(X)) < 0.5
    log = crowds.answer_log(np.where(asked[:, None], said, np.nan))
    table = said[asked][:, ~np.isnan(said[asked]).all(axis=0)]

    def ours():
        campaign = crowd_campaign("activelab", X, said)
        campaign.record(*log)
        return campaign.questions(20)

    def peer():
        labels, model = get_majority_vote_label(table), LogisticRegression()
        known = cross_val_predict(model, X[asked], labels, method="predict_proba")
        unknown = model.fit(X[asked], labels).predict_proba(X[~asked])
        return np.argsort(np.concatenate(get_active_learning_scores(table, known, unknown)))[:20]

    return ours, peer


def annotator_loop(selector, crowd):
    """500 answers in rounds of 20. One fit a round serves both the score and the next query."""
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling
    from skactiveml.pool.multiannotator import SingleAnnotatorWrapper
    from skactiveml.utils import majority_vote

    X, y, X_test, y_test, said = crowds.prepared(crowd)

    def ours():
        campaign = crowd_campaign(selector, X, said)
        for _ in range(25):
            rows, annotators = campaign.questions(20)
            campaign.record(rows, annotators, said[rows, annotators])
            yield np.mean(campaign.learn().predict(X_test) == y_test)

    def peer():
        bought = np.full(said.shape, np.nan)
        model = SklearnClassifier(LogisticRegression(), classes=np.unique(y), random_state=0)
        strategy = SingleAnnotatorWrapper(UncertaintySampling(random_state=0), random_state=0)
        model.fit(X, bought[:, 0])
        for _ in range(25):
            free = np.isnan(bought) & ~np.isnan(said)
            left = np.flatnonzero(free.any(axis=1))
            rows, annotators = strategy.query(
                X, bought, left, free[left], batch_size=20, clf=model, fit_clf=False
            ).T
            bought[rows, annotators] = said[rows, annotators]
            model.fit(X, majority_vote(bought, random_state=0))
            yield np.mean(model.predict(X_test) == y_test)

    return lambda: list(ours()), lambda: list(peer())


_TABLES = ("magic", "pendigits", "letter")  # of 2, 10 and 26 classes
_PAIRINGS = {
    "bait / NumPy": (bait_round, ("letter", "connect-4")),
    "epig / NumPy": (partial(one_round, "epig", partial(top_epig, numpy_epig)), _TABLES),
    "epig / baal": (baal_round, _TABLES),
    "activelab's scores / cleanlab": (activelab_scores, crowds.CROWDS),
    "activelab's round / cleanlab": (activelab_round, crowds.CROWDS),
    "loop / scikit-activeml": (partial(annotator_loop, "least-confidence"), crowds.CROWDS),
    "wrapped loop / scikit-activeml": (partial(annotator_loop, crowds.WRAPPER), crowds.CROWDS),
}
PAIRS = {
    f"{name}, {dataset}": partial(set_up, dataset)
    for name, (set_up, datasets) in _PAIRINGS.items()
    for dataset in datasets
}
"""Each function sets the work up, and returns ours and the peer's as two callables."""


def cpu_seconds(*sides):
    """For each side, the least of three turns on one thread."""
    seconds = np.empty((3, len(sides)))
    with threadpool_limits(1):
        for turn, side in np.ndindex(seconds.shape):
            began = time.process_time()
            sides[side]()
            seconds[turn, side] = time.process_time() - began
    return seconds.min(axis=0)


def main(*wanted):
    head("ours / peer, data", "seconds", "peer", "peer / ours")
    for name, set_up in PAIRS.items():
        if wanted and not any(text in name for text in wanted):
            continue
        try:
            with listening(Collector()), warnings.catch_warnings(action="ignore"):
                ours, peer = cpu_seconds(*set_up())
        except ModuleNotFoundError as error:
            show(name, "", f"needs {error.name}", "")
        else:
            show(name, ours, peer, f"{peer / ours:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
