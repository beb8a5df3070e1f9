"""Rows drawn with known probabilities, from which a score on the whole pool follows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from albench.contracts.types import Array, Rows
from albench.preparation.log import AUDIT

_EVEN_SHARE = 0.5
"""So much of an audit is spread evenly, since a model can be sure and wrong."""
_MOST_SORTED = 50_000


def choose_audit(
    free: Rows, doubt: Callable[[Rows], Array], n: int, rng: np.random.Generator
) -> tuple[Rows, Rows]:
    """Up to ``n`` of these rows, and for each the number of rows from which it was drawn.

    Of very many rows only a random part is looked at.
    """
    one_in = 1 + len(free) // max(_MOST_SORTED, 10 * n)
    rows = rng.permutation(free)[::one_in]
    places, sizes = _one_per_stratum(doubt(rows), min(n, len(rows)), rng)
    return rows[places], one_in * sizes


def _one_per_stratum(doubt: Array, n: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """``n`` places in ``doubt``, and the sizes of their strata.

    The rows are sorted by the chance that the model errs on them, and cut into ``n`` strata. One
    is drawn from each. Strata are smaller where the outcome varies more (Neyman, 1934). Their
    sizes are whole numbers, which no spreadsheet rounds.
    """
    order = np.argsort(-doubt, kind="stable")
    capped = np.clip(doubt[order], 1e-9, 0.5)
    spread = np.sqrt(capped * (1 - capped))
    share = np.cumsum(_EVEN_SHARE / len(order) + (1 - _EVEN_SHARE) * spread / spread.sum())
    cuts = np.arange(1, n)
    ends = np.searchsorted(share, cuts / n + 1e-12)
    ends = np.maximum.accumulate((ends - cuts).clip(0, len(order) - n)) + cuts  # none is empty
    bounds = np.concatenate([[0], ends, [len(order)]])
    return order[rng.integers(bounds[:-1], bounds[1:])], np.diff(bounds)


def audit_weights(origins: Any, labelled: Rows, pool_rows: int) -> tuple[Array, Array]:
    """How many pool rows each labelled row stands for, and whether it is an audit row.

    Each batch with audit rows gives one unbiased total over the pool: the rows that had gone out
    by then count once, and its audit rows stand for all the rest. The batches are averaged by
    their numbers of audit rows, much as in Farquhar, Gal and Rainforth (2021). Audit rows without
    a label leave their weight to the others of their batch.

    ``origins`` is that of ``Log``. Without a labelled audit row, all weights are 0.
    """
    own = origins.set_index("row").loc[labelled]
    steps, drawn_from = own["step"].to_numpy(), own["weight"].to_numpy(float)
    is_audit, weights = (own["purpose"] == AUDIT).to_numpy(), np.zeros(len(labelled))
    # Audit rows are drawn after the other rows of their batch.
    times = (2 * origins["step"] + (origins["purpose"] == AUDIT)).to_numpy()
    for step in np.unique(steps[is_audit]):
        drawn = is_audit & (steps == step)
        share, rest = drawn.sum() / is_audit.sum(), pool_rows - np.sum(times <= 2 * step)
        weights[(steps <= step) & ~drawn] += share
        weights[drawn] += share * rest * drawn_from[drawn] / drawn_from[drawn].sum()
    return weights, is_audit
