"""Stopping rules: three that watch the model, and a test of recall for the goal ``find``."""

from dataclasses import dataclass

import numpy as np
from scipy import special

import albench
from albench import Array, Count, Fraction, Pool, Positive, Rows, StoppingRule
from albench import numerics as nx


@dataclass(kw_only=True)
class StabilisingPredictions(StoppingRule):
    """Successive models agree on a fixed sample of rows (Bloodgood and Vijay-Shanker, 2009).

    Cohen's kappa between each model and the one before it, on ``rows`` random rows of the pool,
    must average ``kappa`` over the last ``window`` rounds.
    """

    kappa: Fraction = 0.99
    window: Count = 3
    rows: Count = 2000

    def __post_init__(self) -> None:
        self._history = _History()
        self._agreements: list[float] = []

    def should_stop(self, pool: Pool) -> bool:
        if pair := self._history.step(pool, pool.by_priority()[-self.rows :]):
            self._agreements.append(nx.cohens_kappa(*pair))
        latest = self._agreements[-self.window :]
        return len(latest) == self.window and sum(latest) / self.window >= self.kappa


@dataclass(kw_only=True)
class ClassificationChange(StoppingRule):
    """A round changes the predicted class of no unlabelled row (Zhu, Wang and Hovy, 2008)."""

    def __post_init__(self) -> None:
        self._history = _History()

    def should_stop(self, pool: Pool) -> bool:
        pair = self._history.step(pool)
        return pair is not None and not (pair[0] != pair[1])[_unlabelled(pool)].any()


@dataclass(kw_only=True)
class OverallUncertainty(StoppingRule):
    """The model's mean entropy on the unlabelled rows is small (Zhu, Wang and Hovy, 2008)."""

    threshold: Positive = 0.01

    def should_stop(self, pool: Pool) -> bool:
        entropy = special.entr(pool.proba()[_unlabelled(pool)]).sum(axis=1)
        return not len(entropy) or bool(entropy.mean() < self.threshold)


@dataclass(kw_only=True)
class RecallTest(StoppingRule):
    """Nearly all positives are found, by a test (Callaghan and Müller-Hansen, 2020).

    It stops once a recall below ``recall`` is rejected. ``strict`` lowers the level of the test,
    to allow for its being repeated in every round; without it the level is the paper's.
    """

    recall: Fraction = 0.95
    confidence: Fraction = 0.95
    strict: bool = True

    needs_positive = True

    def should_stop(self, pool: Pool) -> bool:
        hits, unread, known = nx.search_record(pool)
        return nx.recall_reached(hits, unread, self.recall, self.confidence, known, self.strict)


class _History:
    """The latest model's predictions, to compare the next one's with."""

    def __init__(self) -> None:
        self._labels: Array = np.empty(0)
        self._predicted: Array | None = None

    def step(self, pool: Pool, rows: Rows | None = None) -> tuple[Array, Array] | None:
        """The earlier and the present predictions, if the model is another than last time.

        A round of abstentions leaves the model as it was, which is no sign of stability.
        """
        if np.array_equal(pool.labels, self._labels):
            return None
        X = pool.X if rows is None else pool.X[rows]
        earlier, present = self._predicted, np.ravel(pool.model().predict(X))
        self._labels, self._predicted = pool.labels, present
        return None if earlier is None else (earlier, present)


def _unlabelled(pool: Pool) -> Array:
    return np.asarray(np.bincount(pool.labeled, minlength=len(pool.priority)) == 0)


@albench.hookimpl
def albench_stops() -> dict[str, type[StoppingRule]]:
    return {
        "stabilising-predictions": StabilisingPredictions,
        "classification-change": ClassificationChange,
        "overall-uncertainty": OverallUncertainty,
        "recall-test": RecallTest,
    }
