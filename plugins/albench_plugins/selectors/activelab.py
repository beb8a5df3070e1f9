"""ActiveLab (Goh and Mueller, 2023): label a new row, or ask about a labelled one again?

Each row gets a consensus of the model and its annotators, weighted by how far each can be
trusted. The row whose consensus would be least sure after one more answer comes first.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy import special

from albench import Array, Pool, Rows, Selector
from albench import numerics as nx

_TEMPERATURES = np.array([0.1, 0.2, 0.5, 0.8, 1, 2, 3, 5, 8])
_LEAST_WEIGHT = 1e-6
_LEAST_PROBABILITY = 1e-30


@dataclass(kw_only=True)
class ActiveLab(Selector):
    """The least trusted consensus of model and annotators; may ask about a row again.

    Labelled rows are judged by models that left them out, in ``folds`` parts.
    """

    folds: Annotated[int, Meta(ge=2)] = 5

    needs_labels = True
    regression = False
    sparse = True
    asks_again = True

    def select(self, pool: Pool, n: int) -> Rows:
        return nx.best_rows(pool.candidates, self.scores(pool), pool.priority, n)

    def scores(self, pool: Pool) -> Array:
        given = pool.answers[~pool.answers.abstained]
        classes, said = np.unique(given.labels, return_inverse=True)
        proba = self._probabilities(pool, classes)
        gain = 1 - confidence(given.rows, given.annotators, said, proba)
        gain[np.setdiff1d(pool.answers.rows, given.rows)] = 0  # asked about, and never answered
        return np.asarray(gain[pool.candidates])

    def _probabilities(self, pool: Pool, classes: Array) -> Array:
        """A column for each of ``classes``, of which some may be no row's label."""

        def widened(proba: Array, seen: Array) -> Array:
            share = 1 / (len(pool.labels) + len(classes))
            table = np.full((len(proba), len(classes)), share)
            table[:, np.isin(classes, seen)] = proba * (1 - share * (len(classes) - len(seen)))
            return table

        proba = widened(pool.proba(), pool.classes)
        if not np.isin(pool.labeled, pool.candidates).any() and _one_answer_each(pool.answers.rows):
            return proba  # no candidate's score depends on the labelled rows' probabilities
        order = np.lexsort((pool.priority[pool.labeled], pool.labels))
        for fold in range(min(self.folds, len(order))):
            out = order[fold :: self.folds]
            rows, labels = np.delete(pool.labeled, out), np.delete(pool.labels, out)
            left_out = pool.fit(rows, labels).predict_proba(pool.X[pool.labeled[out]])
            proba[pool.labeled[out]] = widened(left_out, np.unique(labels))
        return proba


def confidence(rows: Rows, annotators: Rows, said: Rows, proba: Array) -> Array:
    """The paper's score of every row of ``proba``, whose shape is (rows, classes).

    The other arrays have one item for each answer; ``said`` holds columns of ``proba``.
    """
    sure, model_weight, new_weight = proba.max(axis=1), 1.0, 1.0
    answer_weights = np.ones(len(rows))
    if _one_answer_each(rows):
        sure[rows] = proba[rows, said]
    else:
        crowd = _Crowd(rows, annotators, said, proba.shape[1])
        logs = np.log(np.maximum(proba, _LEAST_PROBABILITY))
        proba = special.softmax(logs / crowd.temperature(logs[crowd.rows]), axis=1)
        sure, own = proba.max(axis=1), proba[crowd.rows]
        labels = crowd.merge(own, crowd.majority(own))[0].argmax(axis=1)
        merged, model_weight, weights = crowd.merge(own, labels)
        sure[crowd.rows] = merged[np.arange(len(labels)), labels]
        answer_weights, new_weight = weights[crowd.annotators], weights.mean()
    weight = model_weight + np.bincount(rows, answer_weights, len(proba))
    # One more annotator of average weight, of whose answer nothing is known.
    return np.asarray((weight * sure + new_weight / proba.shape[1]) / (weight + new_weight))


def _one_answer_each(rows: Rows) -> bool:
    return len(np.unique(rows)) == len(rows)


class _Crowd:
    """CROWDLAB (Goh, Tkachenko and Mueller, 2022), on the rows that have answers."""

    def __init__(self, rows: Rows, annotators: Rows, said: Rows, classes: int) -> None:
        self.rows, self._places = np.unique(rows, return_inverse=True)
        self.annotators = np.unique(annotators, return_inverse=True)[1]
        self._said, self._shape = said, (len(self.rows), classes)
        self._votes = self._tally(np.ones(len(said)))
        self._counts = self._votes.sum(axis=1)
        # An annotator's agreement with the others; the average for one who never met another.
        others = np.bincount(self.annotators, self._counts[self._places] - 1)
        alike = np.bincount(self.annotators, self._votes[self._places, said] - 1)
        met = others > 0
        self._agreement = np.full(len(met), np.mean(alike[met] / others[met]))
        self._agreement[met] = alike[met] / others[met]

    def temperature(self, logs: Array) -> float:
        """The one at which the model fits the answers best: on a coarse grid, then a finer one."""
        shares = self._votes / self._counts[:, None]

        def best(grid: Array) -> int:
            fits = (special.log_softmax(logs / each, axis=1) for each in grid)
            floor = np.log(_LEAST_PROBABILITY)
            return int(np.argmax([np.vdot(shares, np.maximum(fit, floor)) for fit in fits]))

        places = best(_TEMPERATURES) + np.arange(-1, 1.1, 0.25)
        finer = np.interp(places, np.arange(len(_TEMPERATURES)), _TEMPERATURES)
        return float(finer[best(finer)])

    def majority(self, proba: Array) -> Rows:
        """Each row's commonest answer; the model breaks ties."""
        tied = self._votes == self._votes.max(axis=1, keepdims=True)
        return np.asarray(np.where(tied, proba, -1).argmax(axis=1))

    def merge(self, proba: Array, labels: Rows) -> tuple[Array, float, Array]:
        """The consensus probabilities, the model's weight and each annotator's, given labels.

        A weight is the share of errors avoided, against always naming the commonest class.
        """
        shared = np.flatnonzero(self._counts > 1)
        labels = labels[shared]
        base_error = max(1 - np.bincount(labels).max() / len(labels), _LEAST_WEIGHT)
        model_error = np.mean(proba[shared].argmax(axis=1) != labels)
        model_weight = max(1 - model_error / base_error, _LEAST_WEIGHT)
        model_weight *= np.sqrt(self._counts.mean())
        weights = np.maximum(1 - (1 - self._agreement) / base_error, _LEAST_WEIGHT)

        right = np.mean(self._votes[shared, labels] / self._counts[shared])
        wrong = (1 - right) / (self._shape[1] - 1)
        support = self._tally(weights[self.annotators])
        total = support.sum(axis=1, keepdims=True)
        merged = model_weight * proba + right * support + wrong * (total - support)
        return merged / (model_weight + total), float(model_weight), weights

    def _tally(self, weights: Array) -> Array:
        rows, classes = self._shape
        places = self._places * classes + self._said
        return np.bincount(places, weights, rows * classes).reshape(rows, classes)
