"""What every selector must do. Each check's docstring says how to mend a failure."""

import copy
import pickle
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from albench.contracts.selector import Selector
from albench.experiment.asking import ask
from albench.testing.cases import POOL_ARRAYS, Case, make_case, try_cases
from albench.testing.requirements import pickled_copy, require, require_unchanged

_USUAL_CASES = (make_case(24, 6, 4), make_case(24, 6, 4, classes=2))


def checks(selector: Selector) -> Iterator[Callable[[Selector], None]]:
    yield from (distinct_valid_rows, later_rounds, determinism, untouched_input)
    yield from (untouched_global_random_state, cold_start, one_class, duplicate_rows, tiny_pools)
    yield from (constant_features, withheld_answers, pending_rows, sought_class, pickling)
    if selector.regression:
        yield regression_targets
    if selector.sparse:
        yield sparse_input
    if selector.asks_again:
        yield asking_again
    if type(selector).annotators is not Selector.annotators:
        yield named_annotators
    if type(selector).scores is not Selector.scores:
        yield valid_scores


def distinct_valid_rows(selector: Selector) -> None:
    """Return exactly n distinct members of pool.candidates, as pool.candidates[order[:n]]."""
    _require_valid_picks(selector, [*_USUAL_CASES, make_case(12, 4, 8)])


def later_rounds(selector: Selector) -> None:
    """An instance is asked again as labels arrive: bring any state up to date from the pool."""

    def rounds(case: Case) -> None:
        campaign = case.campaign(selector)
        start = campaign.answers
        for budget in range(1, min(4, (len(case.y) - case.known) // case.n + 1)):
            rows, annotators = campaign.questions(budget * case.n if selector.afresh else case.n)
            campaign.record(rows, annotators, case.y[rows])
            if selector.afresh:
                campaign.restart(start)

    try_cases([make_case(24, 2, 3)], rounds)


def determinism(selector: Selector, cases: Iterable[Case] = _USUAL_CASES) -> None:
    """Draw all randomness from pool.rng, and keep state on the instance only."""

    def repeatable(case: Case) -> None:
        answers = {tuple(_picks(selector, case)) for _ in range(4)}
        require(len(answers) == 1, f"the same seed gave different picks: {sorted(answers)}")

    try_cases(cases, repeatable)


def untouched_input(selector: Selector, cases: Iterable[Case] = _USUAL_CASES) -> None:
    """The pool's arrays are shared and read-only: work on a copy."""

    def unchanged(case: Case) -> None:
        pool = case.campaign(selector).pool
        require_unchanged(pool, POOL_ARRAYS, lambda: ask(copy.deepcopy(selector), pool, case.n))

    try_cases(cases, unchanged)


def untouched_global_random_state(selector: Selector) -> None:
    """Use pool.rng, not np.random or random; seed scikit-learn with pool.rng.integers(2**32)."""

    def state() -> bytes:
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    def unchanged(case: Case) -> None:
        random.random(), np.random.random()  # noqa: NPY002  # so that seeding again shows too
        before = state()
        _picks(selector, case)
        require(state() == before, "a global random generator was used or seeded")

    try_cases(_USUAL_CASES, unchanged)


def cold_start(selector: Selector) -> None:
    """Handle an empty pool.labeled, or declare needs_labels = True."""
    _require_valid_picks(selector, [make_case(24, 0, 4)])


def one_class(selector: Selector) -> None:
    """Handle labels that are all alike (see pool.has_model), or declare needs_labels = True."""
    _require_valid_picks(selector, [make_case(24, 3, 4, classes=1), make_case(24, 1, 4)])


def duplicate_rows(selector: Selector) -> None:
    """Mask each pick rather than trusting its score to drop, and guard against zero distances."""
    two_points = np.tile([[0.0, 1.0], [2.0, 0.5]], (5, 1))
    cases = [Case(two_points, np.arange(10) % 2, known, 6) for known in (2, 0)]
    _require_valid_picks(selector, cases)


def tiny_pools(selector: Selector) -> None:
    """Cap neighbour and cluster counts at the number of rows."""
    cases = [
        make_case(1, 0, 1),
        make_case(2, 0, 2),
        make_case(3, 2, 1),
        make_case(4, 2, 2, features=1),
    ]
    _require_valid_picks(selector, cases)


def constant_features(selector: Selector) -> None:
    """Guard divisions against a zero row, a constant column and a pool of equal rows."""
    case = make_case(12, 4, 3)
    X = case.X * (np.arange(12) != 5)[:, None] * [1, 1, 0]
    _require_valid_picks(selector, [replace(case, X=X), replace(case, X=0 * X)])


def withheld_answers(selector: Selector) -> None:
    """An asked row may have no label: take labels from pool.labeled, not from all other rows."""
    case = make_case(24, 8, 4)
    cases = [case.withholding(rows) for rows in (np.array([0, 4]), np.arange(8))]
    _require_valid_picks(selector, cases)


def pending_rows(selector: Selector) -> None:
    """It may be asked again before any answer is back: choose from pool.candidates only."""

    def twice(case: Case) -> None:
        campaign = case.campaign(selector)
        for _ in range(min(2, (len(case.y) - case.known) // case.n)):
            campaign.questions(case.n)

    try_cases([_USUAL_CASES[0], make_case(12, 4, 4)], twice)


def sought_class(selector: Selector) -> None:
    """Under --goal find, pool.positive names a class, of which there may be no label yet."""
    cases = [replace(_USUAL_CASES[1], positive=1), replace(make_case(24, 2, 4), positive=2)]
    _require_valid_picks(selector, cases)


def pickling(selector: Selector) -> None:
    """Workers get a pickled instance: create locks, files and connections inside select."""
    try_cases(_USUAL_CASES[:1], lambda case: _picks(pickled_copy(selector), case))


def regression_targets(selector: Selector) -> None:
    """Handle pool.task == "regression", or declare regression = False."""
    _require_valid_picks(selector, [make_case(24, 6, 4, classes=0)])


def sparse_input(selector: Selector) -> None:
    """Handle a CSR array as pool.X, or leave sparse = False."""
    cases = [*_USUAL_CASES, make_case(12, 4, 3, features=20)]
    try_cases(cases, lambda case: _picks(selector, case, X=sparse.csr_array(case.X)))


def asking_again(selector: Selector) -> None:
    """With asks_again, a row may have answers that disagree, and all candidates may be labelled."""
    try_cases(
        [make_case(10, 4, 3)],
        lambda case: _ask_whole_crowd(selector, case, names_annotators=False),
    )


def named_annotators(selector: Selector) -> None:
    """Return None, or for each row the number of an annotator for whom pool.available is true."""
    try_cases(
        [make_case(10, 4, 3)],
        lambda case: _ask_whole_crowd(selector, case, names_annotators=True),
    )


def valid_scores(selector: Selector) -> None:
    """Return one finite gain of at least 0 for each of pool.candidates, in their order."""

    def valid(case: Case) -> None:
        pool = case.campaign(selector).pool
        if not pool.has_model:
            return
        scores = np.asarray(copy.deepcopy(selector).scores(pool))
        wanted = pool.candidates.shape
        require(scores.shape == wanted, f"scores have shape {scores.shape}, not {wanted}")
        require((np.isfinite(scores) & (scores >= 0)).all(), "a score is negative or not finite")

    try_cases(_USUAL_CASES, valid)


def _ask_whole_crowd(selector: Selector, case: Case, names_annotators: bool) -> None:
    """Put every question to three annotators: one right, one always wrong, one mostly silent.

    Each can answer about only some rows, and at their own price.
    """
    rows = np.arange(len(case.y))
    capacity = np.column_stack([(rows < case.known) | (rows % 3 > 0), rows % 2 == 0, rows % 3 == 0])
    said = np.column_stack([case.y, (case.y + 1) % 4, np.where(rows % 2, case.y, np.nan)])
    campaign = case.campaign(
        selector, capacity=capacity, costs=1 + rows[:, None] % 2 + np.r_[2, 1, 0]
    )
    while n := min(case.n, len(campaign.pool.candidates)):
        if names_annotators:
            chosen, annotators = campaign.questions(n)
        else:
            chosen = ask(campaign.selector, campaign.pool, n)
            annotators = campaign.next_annotators(chosen)
        campaign.record(chosen, annotators, said[chosen, annotators])


def _require_valid_picks(selector: Selector, cases: Iterable[Case]) -> None:
    """The campaign itself raises if the picks are not valid."""
    try_cases(cases, lambda case: _picks(selector, case))


def _picks(selector: Selector, case: Case, **changes: Any) -> list[int]:
    return list(map(int, case.campaign(selector, **changes).questions(case.n)[0]))
