"""A model's score and its interval, from test rows or from an audit.

Each metric is a function of totals over rows: ``tallies`` gives what one row adds to them.
"""

from dataclasses import dataclass

import numpy as np

from albench.contracts.types import Array, Rows

METRICS = {"classification": ("accuracy", "balanced_accuracy"), "regression": ("rmse",)}
_DRAWS = 2000
_MOST_BUNDLES = 1000
_DEPENDENCE = 1.1
"""Audit rows train each other's models, so their errors go together and vary a little more than
those of test rows. The factor is from simulated jobs on development sets."""


@dataclass(frozen=True)
class Score:
    metric: str
    value: float
    low: float
    high: float
    """With ``low``, a 95% interval."""
    source: str
    """``audit`` or ``test``."""
    rows: int
    """How many such rows it rests on."""


def tallies(metric: str, predicted: Array, truth: Array) -> Array:
    """Shape (rows, 2, groups): what is right and wrong in each group, or 1 and the squared error.

    Balanced accuracy has a group for each class, and the other metrics have one group. For
    classes, ``truth`` has the chance of each; shape (rows, classes).
    """
    if metric == "rmse":
        return np.column_stack([np.ones(len(truth)), (predicted - truth) ** 2])[:, :, None]
    right = truth * (predicted[:, None] == np.arange(truth.shape[1]))
    by_class = np.stack([right, truth - right], axis=1)
    return by_class.sum(axis=2, keepdims=True) if metric == "accuracy" else by_class


def _score_of(metric: str, totals: Array) -> Array:
    """From totals of shape (..., 2, groups)."""
    first, second = totals[..., 0, :], totals[..., 1, :]
    if metric == "rmse":
        return np.asarray(np.sqrt(second / first)[..., 0])
    return np.asarray((first / (first + second)).mean(axis=-1))


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of a model's errors."""

    metric: str
    observed: Array
    """The ``tallies`` of rows with labels, by a model that has not seen them."""
    expected: Array
    """What the model's own confidence expected of each of these rows."""
    expected_total: Array
    """What it expects of all rows."""
    weights: Array
    """How many rows each stands for."""
    is_drawn: Array
    """Whether each is an audit or test row."""
    is_test: bool = False

    @classmethod
    def of_test_rows(cls, metric: str, observed: Array) -> "Evidence":
        """Nothing is expected of them, and each stands for itself."""
        nothing, ones = np.zeros(observed.shape[1:]), np.ones(len(observed))
        expected = np.broadcast_to(nothing, observed.shape)
        return cls(metric, observed, expected, nothing, ones, ones > 0, is_test=True)

    def value(self) -> float:
        return float(self._score(self._totals()))

    def group_sizes(self) -> Array:
        """An estimate of the number of rows in each group of the ``tallies``."""
        return np.asarray(np.maximum(self._totals(), self.observed.sum(axis=0)).sum(axis=0))

    def interval(self, rng: np.random.Generator) -> tuple[float, float]:
        """Rubin's Bayesian bootstrap (1981), with half a row added at each extreme.

        The half rows allow for errors of a kind that the sample happens to lack. For the accuracy
        on a test set, this is Jeffreys' interval.
        """
        shape, total = self.observed.shape[1:], self.weights.sum()
        surprises = self.observed - self.expected
        mean = np.tensordot(self.weights, surprises, 1) / total
        parts = self.weights[:, None] * (surprises - mean).reshape(len(surprises), -1)
        rows = np.column_stack([self.weights, parts * self._widening(parts)])
        weights, parts = np.hsplit(_bundled(rng.permutation(rows)), [1])
        factors = rng.exponential(size=(_DRAWS, len(parts)))
        drawn = self.weights[self.is_drawn]
        usual = np.average(self.expected[self.is_drawn], axis=0, weights=drawn) + mean
        halves = rng.gamma(0.5, size=(_DRAWS, 2)) * (drawn @ drawn / drawn.sum())
        shifts = factors @ parts + halves @ (self._extremes() - usual).reshape(2, -1)
        shifts *= total / (factors @ weights + halves.sum(axis=1, keepdims=True))
        scores = self._score(self._totals() + shifts.reshape(-1, *shape))
        low, high = np.quantile(scores, [0.025, 0.975])
        return min(float(low), self.value()), max(float(high), self.value())

    def _totals(self) -> Array:
        """The model's expectation, corrected by the weighted surprises: a difference estimator."""
        surprise = np.tensordot(self.weights, self.observed - self.expected, 1)
        return np.asarray(self.expected_total + surprise)

    def _score(self, totals: Array) -> Array:
        seen = self.observed.sum(axis=0)
        if self.metric == "balanced_accuracy" and not self.is_test:
            totals = np.maximum(totals, seen)  # a rare class has at least its labelled rows
        return _score_of(self.metric, totals.clip(1e-12)[..., seen.any(axis=0)])

    def _widening(self, parts: Array) -> Array:
        """A sample with luckily few errors also varies too little: allow what the model expects."""
        chances = self.expected.reshape(parts.shape)
        expected = self.weights**2 @ (chances * (1 - chances)).clip(0)
        factors = np.sqrt(np.maximum(expected / (parts**2).sum(axis=0).clip(1e-12), 1))
        return np.asarray(factors * (1 if self.is_test else _DEPENDENCE))

    def _extremes(self) -> Array:
        """The tallies of the best and the worst row. Errors in small classes hurt most."""
        if self.metric == "rmse":
            return np.array([[[1], [0]], [[1], [self.observed[:, 1].max()]]])
        harm = self.observed.any(axis=(0, 1)) / self.group_sizes().clip(1)
        return np.asarray(np.eye(2)[:, :, None] * harm / harm.sum())


def _bundled(parts: Array) -> Array:
    """Sums over bundles of shuffled rows. They vary as the rows do, and are quicker to draw."""
    if len(parts) <= _MOST_BUNDLES:
        return parts
    padded = np.pad(parts, [(0, -len(parts) % _MOST_BUNDLES), (0, 0)])
    return np.asarray(padded.reshape(-1, _MOST_BUNDLES, parts.shape[1]).sum(axis=0))


def one_hot(labels: Rows, classes: int) -> Array:
    return np.asarray((labels[:, None] == np.arange(classes)).astype(float))
