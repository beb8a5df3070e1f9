"""Scores of a fitted model.

The standard metrics share one prediction and one count. Calling scikit-learn's scorers for
them would take longer than fitting the model.
"""

from typing import Any

import numpy as np

from albench.contracts.types import Array, Matrix, Task
from albench.errors import InputError, suggest

STANDARD: dict[Task, tuple[str, ...]] = {
    "classification": ("accuracy", "balanced_accuracy", "f1_macro"),
    "regression": ("rmse", "r2"),
}
"""Always recorded. The first is the default."""

_ALIASES = {"macro_f1": "f1_macro", "r²": "r2"}


def choose_metric(name: str | None, task: Task) -> str:
    """A standard metric of the task, or the name of a scikit-learn scorer."""
    if name is None:
        return STANDARD[task][0]
    name = name.lower().replace("-", "_")
    name = _ALIASES.get(name, name)
    if name in STANDARD[task]:
        return name
    if any(name in names for names in STANDARD.values()):
        raise InputError(f"{name} is no metric for {task}. Use {' or '.join(STANDARD[task])}.")
    from sklearn.metrics import get_scorer_names

    if name not in get_scorer_names():
        usual = f"Use {', '.join(STANDARD[task])} or a scikit-learn scorer's name."
        hint = suggest(name, [*STANDARD[task], *get_scorer_names()], usual)
        raise InputError(f"Unknown metric '{name}'. {hint}")
    return name


def direction(metric: str) -> int:
    """1 if a higher value is better, as for all scikit-learn scorers; else -1."""
    return -1 if metric == "rmse" else 1


def score(model: Any, X: Matrix, y: Array, task: Task, metric: str) -> dict[str, float]:
    """The standard metrics of the task, and ``metric``."""
    scores = standard_scores(y, np.ravel(model.predict(X)), task)
    if metric not in scores:
        from sklearn.metrics import get_scorer

        scores[metric] = get_scorer(metric)(model, X, y)
    for name, value in scores.items():
        if not np.isfinite(value):
            raise ValueError(f"the model's {name} is {value}")
    return {name: float(value) for name, value in scores.items()}


def standard_scores(y: Array, predicted: Array, task: Task) -> dict[str, float]:
    measure = _classification if task == "classification" else _regression
    return dict(zip(STANDARD[task], measure(y, predicted), strict=True))


def _classification(y: Array, predicted: Array) -> tuple[float, ...]:
    size = int(max(y.max(), predicted.max())) + 1
    actual = np.bincount(y, minlength=size)
    right = np.bincount(y[y == predicted], minlength=size)
    involved = actual + np.bincount(predicted.astype(int), minlength=size)
    recall = right[actual > 0] / actual[actual > 0]
    f1 = 2 * right[involved > 0] / involved[involved > 0]
    return right.sum() / len(y), recall.mean(), f1.mean()


def _regression(y: Array, predicted: Array) -> tuple[float, ...]:
    error, variance = np.mean((y - predicted) ** 2), y.var()
    return np.sqrt(error), 1 - error / variance if variance else float(error == 0)
