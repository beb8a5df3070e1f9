"""What every goal must do. Each check's docstring says how to mend a failure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from albench.api.comparison import compare
from albench.api.results import Results
from albench.contracts.dataset import Data
from albench.contracts.goal import Goal, Metric, Target
from albench.contracts.oracle import Oracle, Question, Truth
from albench.errors import InputError
from albench.experiment.budgets import parse_budgets
from albench.experiment.metrics import resolve_metric
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve
from albench.testing.cases import make_case
from albench.testing.requirements import CheckFailed, pickling, require, try_inputs


def checks(goal: Goal) -> Iterator[Callable[[Goal], None]]:
    yield from (valid_metrics, valid_defaults, finite_scores, withheld_answers, determinism)
    yield pickling


def valid_metrics(goal: Goal) -> None:
    """Return at least one metric, give each its own name, and make positive a class or None."""

    def valid(data: Data) -> None:
        target = _target(goal, data)
        given, totals = goal.metrics(target), list(goal.totals(target))
        require(given and not isinstance(given, str), "metrics returned no list of metrics")
        require(
            all(isinstance(each, Metric) for each in totals), "a total is not an albench.Metric"
        )
        try:
            names = [each.name for each in [*(resolve_metric(m, target) for m in given), *totals]]
        except InputError as error:
            raise CheckFailed(str(error)) from error
        require(len(set(names)) == len(names), f"two metrics share a name: {names}")
        allowed = [*range(len(target.counts)), *([] if goal.seeks_positive else [None])]
        require(target.positive in allowed, f"positive returned {target.positive}")

    try_inputs(_inputs(), valid)


def valid_defaults(goal: Goal) -> None:
    """Make protocol and budgets specs, selectors and stops lists of specs, and batch 1 or more."""
    specs = {"protocols": [goal.protocol], "selectors": goal.selectors, "stops": goal.stops}
    for kind, listed in specs.items():
        require(not isinstance(listed, str), f"{kind} is one string, not a list of them")
        for spec in listed:
            resolve(Registry.installed(), kind, spec)
    if goal.budgets is not None:
        parse_budgets(goal.budgets)
    for answered in (0, 1, 100, 10_000):
        size = goal.batch(answered)
        valid = size is None or (isinstance(size, Integral) and size >= 1)
        require(valid, f"batch({answered}) returned {size}")


def finite_scores(goal: Goal) -> None:
    """A metric must be finite at every budget, even before two classes are known."""
    try_inputs(_inputs(), lambda data: _run_study(goal, data))


def withheld_answers(goal: Goal) -> None:
    """A metric must be finite although questions went unanswered, even all of them so far."""
    try_inputs(_inputs(), lambda data: _run_study(goal, data, _MostlyAbstaining()))


def determinism(goal: Goal) -> None:
    """Let a metric depend on its checkpoint alone, or draw from at.pool.rng."""

    def repeatable(data: Data) -> None:
        first, second = (_run_study(goal, data).to_frame() for _ in range(2))
        require(first.equals(second), "the same study gave different scores")

    try_inputs(dict(list(_inputs().items())[::2]), repeatable)


@dataclass
class _MostlyAbstaining(Oracle):
    def answer(self, truth: Truth, question: Question) -> float | None:
        return None if question.rng().random() < 0.7 else float(truth.y[question.row])


def _target(goal: Goal, data: Data) -> Target:
    assert data.task is not None
    counts = np.bincount(data.y) if data.task == "classification" else np.empty(0, int)
    return Target(data.task, counts, goal.positive(counts))


def _run_study(goal: Goal, data: Data, oracle: Oracle | None = None) -> Results:
    goal.metrics(_target(goal, data))  # the one place where a goal may refuse the data
    try:
        results = compare(
            data, "random", goal=goal, oracle=oracle, budgets=[1, 5, 30], repeats=2, jobs=1
        )
    except InputError as error:
        raise CheckFailed(str(error)) from error
    for failure in results.failures:
        raise CheckFailed(failure.message)
    return results


def _inputs() -> dict[str, Data]:
    case, amounts = make_case(80, 0, 1, classes=4), make_case(80, 0, 1, classes=0)
    return {
        "80 rows, of which a quarter is positive": Data(
            case.X, case.y // 3, "classification", "features"
        ),
        "80 rows of four classes": Data(case.X, case.y, "classification", "features"),
        "80 rows with a regression target": Data(amounts.X, amounts.y, "regression", "features"),
    }
