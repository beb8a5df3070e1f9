"""Driving a selector as a study does, without the scoring."""

import numpy as np

from albench import Draw
from albench.experiment.campaign import BaseCampaign, Problem
from albench.feedback import Collector, listening
from albench.preparation.features import Preparation
from albench.preparation.options import ReadOptions
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve_one

REGISTRY = Registry()
_LEFT_OUT = ("skactiveml", "per-cost", "top-score", "refine")  # need a setting, or take minutes
SELECTORS = [name for name in REGISTRY.entries["selectors"] if name not in _LEFT_OUT]
START = 20
"""The first rows are labelled, so that label-aware selectors have a model."""


def prepared(dataset):
    """The features and labels of a named data set or a file."""
    with listening(Collector()):
        data = load_sources(REGISTRY, dataset, ReadOptions())[0].data
    return Preparation(data.kind, "auto").fit_transform(data.X), data.y


def choose(spec, X, y, rounds=1, picks=100, start=START):
    """The rows that a selector picks in so many equal rounds."""
    selector = resolve_one(REGISTRY, "selectors", spec).plugin
    evaluator = resolve_one(REGISTRY, "evaluators", "logistic").plugin
    problem = Problem(X, "classification", n_classes=len(np.bincount(y)))
    campaign = BaseCampaign(problem, selector, evaluator, Draw(0, 0))
    campaign.record(np.arange(start), np.zeros(start, int), y[:start])
    first = campaign.answers
    with listening(Collector()):
        for done in range(1, rounds + 1):
            if selector.afresh:
                campaign.restart(first)
            n = start + picks * done // rounds - len(campaign.answers)
            rows, annotators = campaign.questions(n)
            campaign.record(rows, annotators, y[rows])
    return campaign.answers.rows[start:]


def accuracy(X, y, rows, start=START):
    """Of logistic regression on the picks and the starting labels, over the whole pool."""
    known = np.concatenate([np.arange(start), rows])
    model = resolve_one(REGISTRY, "evaluators", "logistic").plugin.build("classification", 0)
    return model.fit(X[known], y[known]).score(X, y)
