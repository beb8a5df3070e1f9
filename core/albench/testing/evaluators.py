"""What every evaluator must do. Each check's docstring says how to mend a failure."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from albench.contracts.evaluator import Evaluator
from albench.contracts.pool import Pool
from albench.contracts.types import Array
from albench.errors import Skip
from albench.testing.cases import Case, make_case, try_cases
from albench.testing.requirements import pickled_copy, require

_USUAL_CASES = (make_case(40, 21, 1), make_case(40, 21, 1, classes=0))


def checks(evaluator: Evaluator) -> Iterator[Callable[[Evaluator], None]]:
    yield from (fresh_estimators, valid_predictions, valid_probabilities, few_labels)
    yield from (determinism, pickling)


def fresh_estimators(evaluator: Evaluator) -> None:
    """Create a new estimator in each call of build; raise Skip for an unsuited task."""

    def fresh(case: Case) -> None:
        first, second = evaluator.build(case.task, 0), evaluator.build(case.task, 0)
        require(hasattr(first, "fit") and hasattr(first, "predict"), "build gave no estimator")
        require(first is not second, "build gave the same estimator twice")

    try_cases(_USUAL_CASES, fresh)


def valid_predictions(evaluator: Evaluator) -> None:
    """Predict one known class, or one finite number, for each row; class numbers may have gaps."""

    def valid(case: Case) -> None:
        case = replace(case, y=2 * case.y + 1)
        predicted = _predict(evaluator, case)
        require(predicted.shape == case.y.shape, f"predictions have shape {predicted.shape}")
        require(np.isfinite(predicted).all(), "a prediction is not finite")
        known = case.task == "regression" or np.isin(predicted, case.y[: case.known]).all()
        require(known, "a prediction is none of the known classes")

    try_cases(_USUAL_CASES, valid)


def valid_probabilities(evaluator: Evaluator) -> None:
    """Give predict_proba a column for each known class, and rows that sum to 1."""

    def valid(case: Case) -> None:
        pool = _pool_with_model(evaluator, replace(case, y=2 * case.y + 1))
        proba, shape = pool.proba(), (len(case.y), len(pool.classes))
        require(proba.shape == shape, f"probabilities have shape {proba.shape}, not {shape}")
        require((proba >= 0).all() and np.allclose(proba.sum(axis=1), 1), "they do not sum to 1")

    try_cases(_USUAL_CASES[:1], valid)


def few_labels(evaluator: Evaluator) -> None:
    """Fit two labels, or raise ValueError to get each up to 16 times (not with needs_pool)."""
    cases = [make_case(12, 2, 1), make_case(12, 3, 1), make_case(12, 2, 1, classes=0)]
    try_cases(cases, lambda case: _predict(evaluator, case))


def determinism(evaluator: Evaluator) -> None:
    """Pass build's seed to the estimator as its random_state."""

    def repeatable(case: Case) -> None:
        answers = {_predict(evaluator, case).tobytes() for _ in range(4)}
        require(len(answers) == 1, "the same seed gave different predictions")

    try_cases(_USUAL_CASES, repeatable)


def pickling(evaluator: Evaluator) -> None:
    """Workers get a pickled instance: create locks, files and connections inside build."""
    try_cases(_USUAL_CASES, lambda case: _predict(pickled_copy(evaluator), case))


def _predict(evaluator: Evaluator, case: Case) -> Array:
    pool = _pool_with_model(evaluator, case)
    return np.asarray(pool.model().predict(pool.X))


def _pool_with_model(evaluator: Evaluator, case: Case) -> Pool:
    pool = case.campaign(None, evaluator).pool
    if not pool.has_model:
        raise Skip("too few labels for a model")
    return pool
