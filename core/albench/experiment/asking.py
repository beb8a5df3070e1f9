"""Putting a question to a selector, and checking its answer."""

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy import sparse

from albench.contracts.pool import Pool
from albench.contracts.protocol import Draw
from albench.contracts.seeds import derive_seed
from albench.contracts.selector import Selector
from albench.contracts.types import Rows
from albench.errors import ColdStart, ContractError, Skip
from albench.feedback import note

_USUAL_WITH_FEW_LABELS = (
    "The number of unique classes is greater than",
    "The least populated class in y",
)


def check_traits(selector: Selector, pool: Pool) -> None:
    """Raise ``Skip`` if the selector has declared that it cannot serve this pool."""
    if pool.task == "regression" and not selector.regression:
        raise Skip("works on classes, not on regression targets")
    if sparse.issparse(pool.X) and not selector.sparse:
        raise Skip("takes no sparse input, and this data is too large to make dense")


def ask(selector: Selector, pool: Pool, n: int) -> Rows:
    """The selector's next ``n`` rows. One that lacks the labels it needs starts label-free."""
    try:
        if selector.needs_labels and not pool.has_model:
            raise ColdStart
        answer = selector.select(pool, n)
    except ColdStart:
        note("starts label-free, until two different labels are known")
        answer = selector.start(pool, n)
    return _check_rows(answer, pool, n)


def _check_rows(answer: object, pool: Pool, n: int) -> Rows:
    rows = np.array(answer)
    if rows.dtype.kind not in "iu" or rows.ndim != 1:
        found = "None" if answer is None else f"{rows.dtype} values of shape {rows.shape}"
        raise ContractError(f"select returned {found}, not a flat array of row numbers")
    if len(rows) != n:
        raise ContractError(f"select returned {len(rows)} rows when asked for {n}")
    rows = rows.astype(np.intp)
    if len(set(rows.tolist())) != n:
        raise ContractError("select returned the same row twice")
    nearest = pool.candidates.take(np.searchsorted(pool.candidates, rows), mode="clip")
    if len(no_candidates := rows[rows != nearest]):
        raise ContractError(
            f"select returned row {no_candidates[0]}, which is no candidate; "
            "return members of pool.candidates, not positions within it"
        )
    return rows


def check_annotators(named: object, rows: Rows, pool: Pool) -> Rows:
    annotators = np.array(named)
    if annotators.dtype.kind not in "iu" or annotators.shape != rows.shape:
        raise ContractError("annotators must return one annotator's number for each row, or None")
    exists = (annotators >= 0) & (annotators < pool.costs.shape[1])
    if not (exists.all() and pool.available[rows, annotators].all()):
        raise ContractError("annotators named one who cannot be asked; see pool.available")
    return annotators.astype(np.intp)


@contextmanager
def controlled(draw: Draw) -> Iterator[None]:
    """Seed the global generators for plugins that use them, and turn warnings into notes."""
    saved = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed := derive_seed(draw.seed, draw.repeat, "global"))
    np.random.seed(seed)  # noqa: NPY002
    with warnings.catch_warnings(record=True) as caught:
        try:
            yield
        finally:
            random.setstate(saved[0])
            np.random.set_state(saved[1])  # noqa: NPY002
    for text in dict.fromkeys(str(each.message).strip().partition("\n")[0] for each in caught):
        if not text.startswith(_USUAL_WITH_FEW_LABELS):
            note(f"warned: {text}")
