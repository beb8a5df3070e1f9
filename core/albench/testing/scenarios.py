"""What every scenario must do. Each check's docstring says how to mend a failure."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from albench.contracts.scenario import Part, Scenario
from albench.experiment.repeat import checked_parts
from albench.preparation.features import Preparation
from albench.testing.cases import make_case
from albench.testing.requirements import (
    pickling,
    require,
    require_shuffled,
    require_unchanged,
    try_inputs,
)

Parts = tuple[Part, Part | None]

_POOL_ROWS = 150


def checks(scenario: Scenario) -> Iterator[Callable[[Scenario], None]]:
    yield from (valid_parts, clean_labels, shuffled_pool, other_inputs, determinism)
    yield from (untouched_input, pickling)


def valid_parts(scenario: Scenario) -> None:
    """Return (pool, test), made with take. Move no row across, and keep outsiders out of test."""
    try_inputs(_usual_inputs(), lambda parts: _apply(scenario, parts))


def clean_labels(scenario: Scenario) -> None:
    """Leave y as it is, and outsiders as outsiders. Wrong labels are an oracle's business."""

    def clean(parts: Parts) -> None:
        for before, after in zip(parts, _apply(scenario, parts), strict=True):
            if before is not None and after is not None:
                places = np.searchsorted(before.rows, after.rows)
                require(np.array_equal(before.y[places], after.y), "a label was changed")
                require(after.outsiders[before.outsiders[places]].all(), "an outsider was let in")

    try_inputs(_usual_inputs(), clean)


def shuffled_pool(scenario: Scenario) -> None:
    """After gathering rows class by class, sort or shuffle their places before take."""
    first = dict(list(_usual_inputs().items())[:1])
    try_inputs(first, lambda parts: require_shuffled(_apply(scenario, parts)[0].y))


def other_inputs(scenario: Scenario) -> None:
    """Handle a table, a CSR array, amounts and test=None, or raise InputError."""
    X = make_case(210, 0, 1, classes=4).X
    table = pd.DataFrame({"a": X[:, 0], "b": pd.Categorical(np.where(X[:, 1] > 1, "x", "y"))})
    inputs = {
        "a DataFrame with a column of categories": _parts(table),
        "a CSR array": _parts(sparse.csr_array(X)),
        "a regression target": _parts(classes=0),
        "no test set": (_parts()[0], None),
    }
    try_inputs(inputs, lambda parts: _apply(scenario, parts)[0].prepared())


def determinism(scenario: Scenario) -> None:
    """Draw all randomness from the generator that apply is given."""

    def repeatable(parts: Parts) -> None:
        for first, second in zip(_apply(scenario, parts), _apply(scenario, parts), strict=True):
            for name in ("rows", "outsiders", "X") if first is not None else ():
                same = np.array_equal(getattr(first, name), getattr(second, name), equal_nan=True)
                require(same, f"the same seed gave different {name}")

    try_inputs(_usual_inputs(), repeatable)


def untouched_input(scenario: Scenario) -> None:
    """Make new parts with take or dataclasses.replace, and write to copies of their arrays."""

    def unchanged(parts: Parts) -> None:
        for part in parts:
            require_unchanged(
                part,
                ("X", "y", "outsiders", "rows"),
                lambda: copy.deepcopy(scenario).apply(*parts, np.random.default_rng(0)),
            )

    try_inputs(_usual_inputs(), unchanged)


def _apply(scenario: Scenario, parts: Parts) -> Parts:
    return checked_parts(copy.deepcopy(scenario), *copy.deepcopy(parts), np.random.default_rng(0))


def _usual_inputs() -> dict[str, Parts]:
    pool, test = _parts()
    return {
        "150 pool rows and 60 test rows of four classes": _parts(),
        "a pool that has outsiders already": (replace(pool, outsiders=pool.rows % 7 == 0), test),
    }


def _parts(X: Any = None, classes: int = 4) -> Parts:
    case, rows = make_case(210, 0, 1, classes), np.arange(210)
    X = case.X if X is None else X
    prepare = Preparation("table", "standard").fit_transform
    whole = Part(X, case.y, np.zeros(len(rows), bool), rows, case.task, prepare)
    return whole.take(rows[:_POOL_ROWS]), whole.take(rows[_POOL_ROWS:])
