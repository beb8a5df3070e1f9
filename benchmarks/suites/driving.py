"""Driving a selector as a study does, without the scoring."""

import numpy as np

from albench import Draw
from albench.experiment.asking import add_labels, ask, open_pool
from albench.feedback import Collector, listening
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve_one

REGISTRY = Registry()
SELECTORS = [name for name in REGISTRY.entries["selectors"] if name != "skactiveml"]
START = 20
"""The first rows are labelled, so that label-aware selectors have a model."""


def choose(spec, X, y, rounds=1, picks=100, start=START):
    """The rows that a selector picks in so many equal rounds."""
    selector = resolve_one(REGISTRY, "selectors", spec).plugin
    evaluator = resolve_one(REGISTRY, "evaluators", "logistic").plugin
    pool = open_pool(X, "classification", evaluator, Draw(0, 0), selector)
    pool = first = add_labels(pool, np.arange(start), y[:start])
    with listening(Collector()):
        for done in range(1, rounds + 1):
            pool = first if selector.afresh else pool
            rows = ask(selector, pool, start + picks * done // rounds - len(pool.labeled))
            pool = add_labels(pool, rows, y[rows])
    return pool.labeled[start:]


def accuracy(X, y, rows, start=START):
    """Of logistic regression on the picks and the starting labels, over the whole pool."""
    known = np.concatenate([np.arange(start), rows])
    model = resolve_one(REGISTRY, "evaluators", "logistic").plugin.build("classification", 0)
    return model.fit(X[known], y[known]).score(X, y)
