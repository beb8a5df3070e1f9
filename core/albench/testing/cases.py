"""Small pools for the checks, and the search for the smallest one on which a check fails."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from albench.contracts.evaluator import Evaluator
from albench.contracts.pool import Pool
from albench.contracts.protocol import Draw
from albench.contracts.selector import Selector
from albench.contracts.types import Array, Rows, Task
from albench.errors import Skip, describe
from albench.experiment.campaign import BaseCampaign, Problem
from albench.preparation.labels import as_column, encode
from albench.preparation.matrices import as_matrix
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve_one
from albench.testing.requirements import CheckFailed

POOL_ARRAYS = ("X", "labeled", "labels", "candidates", "priority")


def make_pool(
    X: Any, y: Any = None, *, task: Task | None = None, evaluator: Any = "logistic", seed: int = 0
) -> Pool:
    """Make a pool by hand, so that a test can call ``select`` directly.

    The rows are not scaled. None in ``y`` marks a row without a label.

    >>> make_pool([[0.0], [1.0], [2.0]], ["a", None, "b"]).candidates
    array([1])
    """
    matrix = as_matrix(X).copy()
    labels = encode(as_column(y, matrix.shape[0]), task)
    rows = np.flatnonzero(labels.known)
    model = resolve_one(Registry(), "evaluators", evaluator).fresh()
    campaign = BaseCampaign(Problem(matrix, labels.task), None, model, Draw(seed, 0))
    campaign.record(rows, 0 * rows, labels.values[rows])
    return campaign.pool


@dataclass(frozen=True, eq=False)
class Case:
    """Rows with all their labels, of which the first ``known`` are shown; ``n`` more are wanted."""

    X: Array
    y: Array
    known: int
    n: int
    task: Task = "classification"
    positive: int | None = None

    def campaign(
        self, selector: Selector | None = None, evaluator: Evaluator | None = None, **changes: Any
    ) -> BaseCampaign:
        """A campaign that has copies of the plugins, and has been told the known labels.

        ``changes`` replace fields of its ``Problem``.
        """
        problem = replace(Problem(self.X.copy(), self.task, positive=self.positive), **changes)
        plugins = copy.deepcopy((selector, evaluator or _logistic()))
        campaign = BaseCampaign(problem, *plugins, Draw(0, 0))
        rows = np.arange(self.known)
        campaign.record(rows, 0 * rows, self.y[rows])
        return campaign

    def withholding(self, rows: Rows) -> "Case":
        """The same, but questions about these rows get no answer."""
        y = self.y.astype(float)
        y[rows] = np.nan
        return replace(self, y=y)

    def without(self, row: int) -> "Case":
        known = self.known - (row < self.known)
        X, y = np.delete(self.X, row, axis=0), np.delete(self.y, row)
        return replace(self, X=X, y=y, known=known, n=min(self.n, len(X) - known))

    def smaller(self) -> Iterable["Case"]:
        yield from (case for row in reversed(range(len(self.X))) if (case := self.without(row)).n)
        if self.X.shape[1] > 1:
            yield replace(self, X=self.X[:, :-1].copy())
        if self.n > 1:
            yield replace(self, n=self.n - 1)

    def __str__(self) -> str:
        y = [*self.y[: self.known].tolist(), *[None] * (len(self.y) - self.known)]
        sought = "" if self.positive is None else f", positive={self.positive}"
        return f"X={self.X.tolist()}, y={y}, n={self.n}{sought}"


@cache
def _logistic() -> Evaluator:
    evaluator: Evaluator = resolve_one(Registry(), "evaluators", "logistic").plugin
    return evaluator


def make_case(rows: int, known: int, n: int, classes: int = 3, features: int = 3) -> Case:
    """A case of overlapping clusters, or with ``classes=0`` a regression problem."""
    rng = np.random.default_rng([rows, known, features])
    y = np.arange(rows) % max(classes, 1)
    X = np.round(rng.normal(size=(rows, features)) + y[:, None], 2)
    if classes == 0:
        return Case(X, np.round(X.sum(axis=1) + rng.normal(size=rows), 2), known, n, "regression")
    return Case(X, y, known, n)


def try_cases(cases: Iterable[Case], check: Callable[[Case], object]) -> None:
    """If ``check`` raises on a case, fail with the smallest case that gives the same error type."""
    skips: list[Skip] = []
    cases = list(cases)
    for case in cases:
        error = _error_raised_by(check, case)
        if isinstance(error, Skip) and case.task == "classification":  # it may serve only ``find``
            error = _error_raised_by(check, case := replace(case, positive=1))
        if isinstance(error, Skip):
            skips.append(error)
        elif error:
            case, error = _shrink(check, case, error)
            problem = error if isinstance(error, CheckFailed) else describe(error)
            raise CheckFailed(f"{problem}\n      Smallest failing input: {case}") from error
    if len(skips) == len(cases):
        raise skips[0]


def _shrink(
    check: Callable[[Case], object], case: Case, error: BaseException
) -> tuple[Case, BaseException]:
    for smaller in case.smaller():
        if (again := _error_raised_by(check, smaller)) and type(again) is type(error):
            return _shrink(check, smaller, again)
    return case, error


def _error_raised_by(check: Callable[[Case], object], case: Case) -> BaseException | None:
    try:
        check(case)
    except (Exception, SystemExit) as error:
        return error
    return None
