"""What albench is timed against: peers, and the papers' algorithms in plain NumPy.

Each function takes the same pool and starting labels as ``driving.choose``.
"""

import warnings

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

from benchmarks.suites.driving import START


def strategy(name, classes, seed=0):
    """scikit-activeml's counterpart of a selector, and whether it takes a model."""
    from skactiveml import pool

    return {
        "random": lambda: (pool.RandomSampling(random_state=seed), False),
        "maxherding": lambda: (pool.MaxHerding(metric_dict={"gamma": 1}, random_state=seed), False),
        "probcover": lambda: (pool.ProbCover(classes, random_state=seed), False),
        "typiclust": lambda: (pool.TypiClust(k=20, random_state=seed), False),
        "coreset": lambda: (pool.CoreSet(random_state=seed), False),
        "badge": lambda: (pool.Badge(random_state=seed), True),
        "margin": lambda: (pool.UncertaintySampling("margin_sampling", random_state=seed), True),
    }[name]()


def as_published(name, X):
    """These two papers work on unit rows, which scikit-activeml leaves to its caller."""
    return normalize(X) if name in ("probcover", "typiclust") else X


def classifier(y):
    from skactiveml.classifier import SklearnClassifier

    return SklearnClassifier(LogisticRegression(), classes=np.unique(y), random_state=0)


def skactiveml(name, X, y, rounds=1):
    asker, takes_model = strategy(name, len(np.unique(y)))
    X = as_published(name, X)
    X = X.toarray() if sparse.issparse(X) else X  # it refuses sparse rows
    known, picks = np.where(np.arange(len(y)) < START, y, np.nan), []
    with warnings.catch_warnings(action="ignore"):
        for _ in range(rounds):
            model = {"clf": classifier(y)} if takes_model else {}
            rows = asker.query(X, known, batch_size=100 // rounds, **model)
            known[rows] = y[rows]
            picks += list(rows)
    return np.array(picks)


def apricot(name, X, y, rounds=1):
    """Facility location on maxherding's kernel, which is the same problem."""
    from apricot import FacilityLocationSelection

    K, picks = rbf_kernel(normalize(X), gamma=1), list(range(START))
    for _ in range(rounds):
        selection = FacilityLocationSelection(
            100 // rounds, "precomputed", initial_subset=picks, optimizer="lazy"
        )
        picks += selection.fit(K).ranking.tolist()
    return np.array(picks[START:])


def table(name, X, y, rounds=1, alpha=0.01, beta=0.1, neighbors=5, start=START):
    """LapGOD with the variances after every possible pick in one n x n table."""
    S = kneighbors_graph(X, neighbors)
    S = S.maximum(S.T).toarray()
    L = np.diag(S.sum(axis=1)) - S
    if name.startswith("kernel"):
        U = rbf_kernel(X, gamma=1 / X.shape[1])
        G = U @ np.linalg.solve(alpha * U @ L @ U + beta * U, U)
    else:
        G = X @ np.linalg.solve(alpha * X.T @ L @ X + beta * np.eye(X.shape[1]), X.T)
    picks = []
    for step in range(start + 100):
        v, row = np.diag(G).copy(), step
        if step >= start:
            squares = G * G / (1 + v)
            worst = (v[:, None] - squares).max(axis=0)
            worst[picks] = np.inf
            tied = np.flatnonzero(worst <= worst.min() + 1e-9 * v.max())
            row = tied[squares[:, tied].sum(axis=0).argmax()]
        G -= np.outer(G[row], G[row] / (1 + v[row]))
        picks.append(row)
    return np.array(picks[start:])


def study():
    """The loop that a user of scikit-activeml writes for a study on digits."""
    from sklearn.model_selection import train_test_split

    from benchmarks.suites.data import digits

    X, y = digits()
    for repeat in range(5):
        pool, test, y_pool, y_test = train_test_split(
            X, y, test_size=0.3, stratify=y, random_state=repeat
        )
        for name in (
            "random",
            "margin",
            "badge",
            "coreset",
            "typiclust",
            "probcover",
            "maxherding",
        ):
            (asker, takes_model), model = strategy(name, 10, repeat), classifier(y)
            known, scores, seen = np.full(len(pool), np.nan), [], as_published(name, pool)
            model.fit(pool, known)
            for _ in range(10):
                arguments = {"clf": model, "fit_clf": False} if takes_model else {}
                rows = asker.query(seen, known, batch_size=10, **arguments)
                known[rows] = y_pool[rows]
                scores.append(model.fit(pool, known).score(test, y_test))
            print(name, np.mean(scores))
