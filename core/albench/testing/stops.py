"""What every stopping rule must do. Each check's docstring says how to mend a failure."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from albench.contracts.stopping import StoppingRule
from albench.errors import ColdStart
from albench.testing.cases import POOL_ARRAYS, Case, make_case
from albench.testing.requirements import pickling, require, require_unchanged, try_inputs

_USUAL_CASES = {
    "40 rows of two classes": make_case(40, 0, 4, classes=2),
    "40 rows of three classes": make_case(40, 0, 4),
}


def checks(rule: StoppingRule) -> Iterator[Callable[[StoppingRule], None]]:
    yield from (yes_or_no, one_class, withheld_answers, determinism, untouched_input, pickling)
    if rule.regression:
        yield regression_targets


def yes_or_no(rule: StoppingRule) -> None:
    """Return True or False after every round, also when no candidate is left."""
    try_inputs(_USUAL_CASES, lambda case: _rounds_until_yes(rule, case))


def one_class(rule: StoppingRule) -> None:
    """Handle labels that are all alike: see pool.has_model."""
    inputs = {"40 rows of one class": make_case(40, 0, 4, classes=1)}
    try_inputs(inputs, lambda case: _rounds_until_yes(rule, case))


def withheld_answers(rule: StoppingRule) -> None:
    """A round may bring no label: see pool.answers.abstained."""
    case = make_case(40, 0, 2, classes=2)
    inputs = {
        "40 rows, of which two in three get no answer": case.withholding(
            np.flatnonzero(np.arange(40) % 3)
        ),
        "40 rows that get no answer": case.withholding(np.arange(40)),
    }
    try_inputs(inputs, lambda case: _rounds_until_yes(rule, case))


def determinism(rule: StoppingRule) -> None:
    """Draw all randomness from pool.rng, and keep state on the instance only."""

    def repeatable(case: Case) -> None:
        rounds = {_rounds_until_yes(rule, case) for _ in range(4)}
        require(len(rounds) == 1, f"the same answers made it stop after rounds {sorted(rounds)}")

    try_inputs(_USUAL_CASES, repeatable)


def untouched_input(rule: StoppingRule) -> None:
    """The pool's arrays are shared and read-only: work on a copy."""

    def unchanged(case: Case) -> None:
        pool = _with_positive_if_needed(rule, replace(case, known=12)).campaign().pool
        require_unchanged(pool, POOL_ARRAYS, lambda: copy.deepcopy(rule).should_stop(pool))

    try_inputs(_USUAL_CASES, unchanged)


def regression_targets(rule: StoppingRule) -> None:
    """Handle pool.task == "regression", or leave regression = False."""
    inputs = {"40 rows with a regression target": make_case(40, 0, 4, classes=0)}
    try_inputs(inputs, lambda case: _rounds_until_yes(rule, case))


def _with_positive_if_needed(rule: StoppingRule, case: Case) -> Case:
    return replace(case, positive=1) if rule.needs_positive else case


def _rounds_until_yes(rule: StoppingRule, case: Case) -> int:
    """Rows are labelled at random; 0 if the rule never says yes."""
    rule, campaign = copy.deepcopy(rule), _with_positive_if_needed(rule, case).campaign()
    for rounds in range(1, len(case.y) // case.n + 1):
        rows, annotators = campaign.questions(case.n)
        campaign.record(rows, annotators, case.y[rows])
        with suppress(ColdStart):
            verdict = rule.should_stop(campaign.pool)
            require(isinstance(verdict, bool | np.bool_), f"should_stop returned {verdict!r}")
            if verdict:
                return rounds
    return 0
