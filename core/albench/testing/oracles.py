"""What every oracle must do. Each check's docstring says how to mend a failure."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from albench.contracts.oracle import Oracle, Truth
from albench.contracts.protocol import Draw
from albench.contracts.types import Array, Rows
from albench.experiment.answering import Panel
from albench.testing.cases import make_case
from albench.testing.requirements import pickling, require, require_unchanged, try_inputs

_MOST_QUESTIONS = 400


def checks(oracle: Oracle) -> Iterator[Callable[[Oracle], None]]:
    yield from (valid_capacity_and_costs, valid_answers, any_order, untouched_input, pickling)


def valid_capacity_and_costs(oracle: Oracle) -> None:
    """Give counts of at least 0 and costs above 0, in shapes that fit (rows, annotators)."""

    def valid(truth: Truth) -> None:
        capacity = _panel(oracle, truth).capacity.astype(float)
        require(
            ((capacity >= 0) & (capacity == np.floor(capacity))).all(),
            "a capacity is not a whole number of 0 or more",
        )
        require(capacity.any(), "nobody can be asked about any row")

    try_inputs(_inputs(), valid)


def valid_answers(oracle: Oracle) -> None:
    """Answer with one of truth.classes, which may have gaps; a finite target; or None."""
    try_inputs(_inputs(), lambda truth: _answers(oracle, truth))


def any_order(oracle: Oracle) -> None:
    """Draw from question.rng() or prepare's generator only, and change no state in answer."""

    def same(truth: Truth) -> None:
        first, second = _answers(oracle, truth), _answers(oracle, truth, backwards=True)
        require(
            np.array_equal(first, second, equal_nan=True),
            "the same question got another answer when the order of asking changed",
        )

    try_inputs(_inputs(), same)


def untouched_input(oracle: Oracle) -> None:
    """The truth is shared by all selectors: work on a copy."""
    names = ("X", "y", "outsiders", "classes", "costs", "recorded")
    try_inputs(
        _inputs(), lambda truth: require_unchanged(truth, names, lambda: _answers(oracle, truth))
    )


def _panel(oracle: Oracle, truth: Truth) -> Panel:
    return Panel(oracle, truth, np.arange(len(truth.y)), Draw(0, 0))


def _answers(oracle: Oracle, truth: Truth, backwards: bool = False) -> Array:
    """The oracle's answers to every question that may be put, each asked up to twice."""
    panel = _panel(oracle, truth)
    capacity = np.broadcast_to(panel.capacity, panel.costs.shape)
    questions: Rows = np.argwhere(capacity[:, :, None] > np.arange(2))[:_MOST_QUESTIONS]
    step = -1 if backwards else 1
    return panel.answer(*questions[::step].T)[::step]


def _inputs() -> dict[str, Truth]:
    case, amounts, rows = (
        make_case(40, 0, 1, classes=4),
        make_case(40, 0, 1, classes=0),
        np.arange(40),
    )
    nobody, classes = np.zeros(40, bool), np.arange(4)
    plain = Truth(case.y, nobody, "classification", classes, None, None, lambda: case.X)
    unwanted = case.y == 1
    recorded = np.column_stack([case.y, np.where(rows % 3, np.nan, (case.y + 1) % 4)])
    inputs = {
        "40 rows of four classes": plain,
        "40 rows with costs and recorded answers": replace(
            plain, costs=1.0 + rows % 5, recorded=recorded
        ),
        "40 rows, of which class 1 are outsiders": replace(
            plain,
            y=np.where(unwanted, -1, case.y),
            outsiders=unwanted,
            classes=np.array([0, 2, 3]),
            recorded=recorded,
        ),
        "40 rows with a regression target": replace(
            plain, y=amounts.y, task="regression", classes=classes[:0], _features=lambda: amounts.X
        ),
    }
    return {name: copy.deepcopy(truth) for name, truth in inputs.items()}
