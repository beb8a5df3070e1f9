"""From a model's class scores to probabilities that mean what they say."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from albench.contracts.pool import decision_values
from albench.contracts.types import Array, Matrix, Rows

_LEAST_CHANCE = 1e-6
_MOST_ROWS = 2000


def class_scores(model: Any, X: Matrix, classes: Rows) -> Array:
    """Log probabilities, else decision values, else 1 for the predicted class.

    There is a column for each of ``classes``, which are those that the model was trained on.
    """
    if hasattr(model, "predict_proba"):
        scores = log_probabilities(model.predict_proba(X))
    elif hasattr(model, "decision_function"):
        scores = decision_values(model, X)
    else:
        scores = np.ravel(model.predict(X))[:, None] == classes
    return np.asarray(scores, float)


def log_probabilities(probabilities: Array) -> Array:
    return np.asarray(np.log(np.maximum(probabilities, _LEAST_CHANCE)))


@dataclass(frozen=True)
class Calibration:
    """A temperature (Guo et al., 2017), and a share of labels that the scores cannot explain."""

    slope: float = 1.0
    noise: float = 0.0
    """The share of labels that look as if drawn at random from all classes."""

    @classmethod
    def fit(cls, scores: Array, labels: Rows) -> "Calibration":
        """The likeliest one, given scores from models that had not seen these labels."""
        every = 1 + len(labels) // _MOST_ROWS
        scores, labels = scores[::every], labels[::every]

        def at(point: Array) -> Calibration:
            return cls(float(np.exp(point[0])), float(special.expit(point[1])))

        def misfit(point: Array) -> float:
            chances = at(point).probabilities(scores)[np.arange(len(labels)), labels]
            prior = (point[0] / 0.7) ** 2 + ((point[1] + 4) / 1.5) ** 2
            return float(prior / 2 - np.log(chances).sum())

        return at(optimize.minimize(misfit, [0, -3], bounds=[(-5, 5), (-12, 3)], tol=1e-6).x)

    def probabilities(self, scores: Array) -> Array:
        """Of the label that a person would give."""
        return np.asarray((1 - self.noise) * self._sharpened(scores) + self.noise / scores.shape[1])

    def chance_of_mistake(self, scores: Array, labels: Rows) -> Array:
        """For each label, the chance that it is noise and the true class is another."""
        own = self._sharpened(scores)[np.arange(len(labels)), labels]
        by_noise = self.noise / scores.shape[1]
        return np.asarray(by_noise * (1 - own) / (by_noise + (1 - self.noise) * own))

    def _sharpened(self, scores: Array) -> Array:
        return np.asarray(special.softmax(self.slope * scores, axis=1))
