"""The metrics that ``--metric`` can name: albench's own, scikit-learn's scorers, and functions.

The standard ones share one prediction. Calling scikit-learn's scorers for them would take longer
than fitting the model.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from albench.contracts.goal import Checkpoint, Metric, Target
from albench.contracts.types import Array
from albench.errors import InputError, suggest
from albench.registry.importing import import_object

ONE_CLASS = ("average_precision", "roc_auc", "precision", "recall", "f1", "jaccard")
"""These judge the positive class against all others."""

_ALIASES = {"macro_f1": "f1_macro", "r²": "r2", "ece": "calibration_error"}
_FRACTIONS = ("accuracy", "f1", "precision", "recall", "roc_auc", "jaccard")
_TITLES = {"f1": "F1", "roc_auc": "ROC AUC"}
_CONFIDENCE_BINS = 15


def accuracy(at: Checkpoint) -> float:
    return float(np.count_nonzero(at.y == at.predicted) / len(at.y))


def balanced_accuracy(at: Checkpoint) -> float:
    right, actual, _ = _counts(at)
    return float((right[actual > 0] / actual[actual > 0]).mean())


def f1_macro(at: Checkpoint) -> float:
    right, actual, predicted = _counts(at)
    involved = actual + predicted
    return float((2 * right[involved > 0] / involved[involved > 0]).mean())


def calibration_error(at: Checkpoint) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence (Guo et al., 2017)."""
    confidence, right = at.proba.max(axis=1), at.proba.argmax(axis=1) == at.y
    bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def rmse(at: Checkpoint) -> float:
    return float(np.sqrt(np.mean((at.y - at.predicted) ** 2)))


def r2(at: Checkpoint) -> float:
    error, variance = np.mean((at.y - at.predicted) ** 2), at.y.var()
    return float(1 - error / variance if variance else error == 0)


def _counts(at: Checkpoint) -> list[Array]:
    """For each class: the rows predicted rightly, its own rows, and the rows predicted as it."""
    groups = at.y[at.y == at.predicted], at.y, at.predicted.astype(int, copy=False)
    return [np.bincount(each, minlength=len(at.target.counts)) for each in groups]


_OWN = {
    "classification": [
        Metric("accuracy", accuracy, percent=True),
        Metric("balanced_accuracy", balanced_accuracy, percent=True),
        Metric("f1_macro", f1_macro, percent=True, title="macro F1"),
        Metric("calibration_error", calibration_error, higher_is_better=False, percent=True),
    ],
    "regression": [
        Metric("rmse", rmse, higher_is_better=False, title="RMSE"),
        Metric("r2", r2, title="R²"),
    ],
}


def standard_name(name: str) -> str:
    name = name.strip().lower().replace("-", "_")
    return _ALIASES.get(name, name)


def resolve_metric(given: object, target: Target) -> Metric:
    """From a name, ``file.py:function``, a function, a scikit-learn scorer or a ``Metric``."""
    if isinstance(given, str) and ":" in given:
        given = import_object(given)
    if isinstance(given, Metric):
        return given
    if isinstance(given, str):
        return _named(standard_name(given), target)
    if not callable(given):
        raise InputError(f"A {type(given).__name__} is no metric. Pass a name or a function.")
    return _from_function(given)


def _named(name: str, target: Target) -> Metric:
    own = {metric.name: metric for metric in _OWN[target.task]}
    if name in own:
        return own[name]
    if any(name == metric.name for metrics in _OWN.values() for metric in metrics):
        raise InputError(f"{name} is no metric for {target.task}. Use {' or '.join(own)}.")
    from sklearn.metrics import get_scorer, get_scorer_names, log_loss, make_scorer

    from albench.experiment.sklearn_scorers import by_scorer

    if name not in get_scorer_names():
        usual = f"Use {', '.join(own)} or a scikit-learn scorer's name."
        hint = suggest(name, [*own, *get_scorer_names()], usual)
        raise InputError(f"Unknown metric '{name}'. {hint}")
    if name in ONE_CLASS[1:] and len(target.counts) > 2 and target.positive is None:
        every = "roc_auc_ovr" if name == "roc_auc" else f"{name}_macro"
        raise InputError(
            f"{name} is about one class, and there are {len(target.counts)}. "
            f"Name it with --positive, or use {every}."
        )
    scorer = get_scorer(name)
    if name == "neg_log_loss":  # told all the classes, since the test rows may lack some
        classes = np.arange(len(target.counts))
        scorer = make_scorer(
            log_loss, response_method="predict_proba", greater_is_better=False, labels=classes
        )
    measure = partial(by_scorer, scorer, name in ONE_CLASS)
    is_fraction = any(word in name for word in _FRACTIONS)
    return Metric(name, measure, percent=is_fraction, title=_TITLES.get(name, ""))


def _from_function(function: Callable[..., Any]) -> Metric:
    """As in scikit-learn, lower is better only for names that end in ``error`` or ``loss``."""
    from albench.experiment.sklearn_scorers import by_function, by_scorer

    name = getattr(getattr(function, "func", function), "__name__", None) or repr(function)
    needed = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
    ]
    if len(needed) not in (2, 3):
        raise InputError(f"The metric {name} must take (y_true, y_pred) or (model, X, y).")
    measure = (
        partial(by_function, function) if len(needed) == 2 else partial(by_scorer, function, False)
    )
    return Metric(name, measure, not name.endswith(("error", "loss")) or name.startswith("neg_"))
