"""What labels are for: a model that predicts well, or finding the rare positives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import albench
from albench import Array, Checkpoint, Goal, InputError, Metric, Target

SKEWED = 0.8
"""If the commonest class holds this share of the rows, accuracy says little."""


@dataclass
class Predict(Goal):
    """A model that scores well on rows that it has not seen."""

    selectors = ("auto", "uherding", "margin", "ted", "lapgod", "kernel-lapgod", "alnr")

    def metrics(self, target: Target) -> Sequence[str]:
        if target.task == "regression":
            return ["rmse", "r2"]
        if target.counts.max() < SKEWED * target.counts.sum():
            return ["accuracy", "balanced_accuracy", "f1_macro"]
        rare = ["average_precision"] if len(target.counts) == 2 else []
        return [*rare, "balanced_accuracy", "accuracy", "f1_macro"]


@dataclass
class Find(Goal):
    """As many of the positives as possible, for as few labels as possible: screening."""

    seeks_positive = True
    scores_model = False
    protocol = "whole"
    stops = ("recall-test",)
    budgets = "2%:100%:2%"

    def metrics(self, target: Target) -> Sequence[Metric]:
        if target.task == "regression":
            raise InputError("--goal find needs classes, but the labels are regression targets.")
        return [Metric("found", found, percent=True, title="positives found")]

    def totals(self, target: Target) -> Sequence[Metric]:
        return [
            Metric("work_saved", work_saved, percent=True, title="work saved at 95% recall"),
            Metric("loss", loss, higher_is_better=False, percent=True),
        ]

    def positive(self, counts: Array) -> int | None:
        """The rarest class; the last of several."""
        return int(len(counts) - 1 - np.argmin(counts[::-1])) if len(counts) else None

    def batch(self, answered: int) -> int:
        """One at a time at first, when each answer matters; then a twentieth of those so far."""
        return max(1, answered // 20)


def found(at: Checkpoint) -> float:
    """The share of the pool's positives that have been labelled as such."""
    return len(_finds(at)) / max(1, int(np.count_nonzero(at.truth == at.target.positive)))


def work_saved(at: Checkpoint) -> float:
    """The share of the pool's cost left at 95% recall, less random's 5% (Cohen et al., 2006)."""
    needed = int(np.ceil(0.95 * np.count_nonzero(at.truth == at.target.positive)))
    if not 0 < needed <= len(finds := _finds(at)):
        return np.nan
    spent = at.pool.answers.costs[: finds[needed - 1] + 1].sum()
    return float(0.95 - spent / at.pool.costs.mean(axis=1).sum())


def loss(at: Checkpoint) -> float:
    """The mean share of the negatives that is read before a positive; one never found counts 1."""
    positives, rows = at.truth == at.target.positive, at.pool.answers.rows
    if len(np.unique(rows)) < len(positives) and found(at) < 1:
        return np.nan  # the rest of the order is unknown
    before = np.cumsum(~positives[rows])[_finds(at)] / max(1, np.count_nonzero(~positives))
    return float((before.sum() + positives.sum() - len(before)) / max(1, positives.sum()))


def _finds(at: Checkpoint) -> Array:
    """For each true positive whose label says so, the place in the log at which it was found."""
    pool, positive = at.pool, at.target.positive
    rows = pool.labeled[(pool.labels == positive) & (at.truth[pool.labeled] == positive)]
    places = np.flatnonzero((pool.answers.labels == positive) & np.isin(pool.answers.rows, rows))
    return np.sort(places[np.unique(pool.answers.rows[places], return_index=True)[1]])


@albench.hookimpl
def albench_goals() -> dict[str, type[Goal]]:
    return {"predict": Predict, "find": Find}
