"""Learning from abstentions which rows are likely to get an answer."""

import numpy as np
from scipy import linalg, special

from albench import Array, Pool, Rows
from albench import numerics as nx

_GAMMAS = (0.5, 2.0, 8.0)
"""The Gaussian kernels' γ, in units of one over the pool's total variance."""
_NOISES = np.array([0.03, 0.1, 0.3, 1.0, 3.0])
_ODDS_OF_NO_PATTERN = 4.0
"""How much likelier it seems at first that abstentions fall at random than in a pattern."""
_LEAST_CHANCE = 0.02
"""No row is written off, since the pattern may be wrong."""
_MOST_ASKED_ROWS = 1000


def answer_chance(pool: Pool) -> Array:
    """For each row, the chance that a question about it is answered; all 1 if rows seem alike.

    Gaussian processes of several widths and noises are fitted to whether each asked row got an
    answer. They are averaged by their evidence, beside a model in which all rows are alike. So
    abstentions that fall at random seldom change anything.
    """
    chance = np.ones(len(pool.priority))
    if not pool.answers.abstained.any():
        return chance
    rows, answered = _asked(pool)
    base = (answered.sum() + 1) / (len(rows) + 2)
    if answered.min() == answered.max() > 0:
        return chance
    offsets, X, unit = answered - base, pool.X[rows], nx.total_variance(pool.X)
    distances = nx.squared_distances(X, X) / unit
    fits = [_fit(np.exp(-gamma * distances), offsets) for gamma in _GAMMAS]
    evidence = np.concatenate([each for each, _ in fits])
    no_pattern = -len(rows) / 2 * np.log(np.mean(offsets**2))
    shares = special.softmax([*evidence, no_pattern + np.log(_ODDS_OF_NO_PATTERN * len(evidence))])
    if shares[-1] > 0.5:
        return chance
    shares = shares[:-1].reshape(len(fits), -1)
    weights = [duals @ share for (_, duals), share in zip(fits, shares, strict=True)]
    for block in nx.blocks(len(chance), len(rows)):
        distances = nx.squared_distances(pool.X[block], X) / unit
        pairs = zip(_GAMMAS, weights, strict=True)
        chance[block] = base + sum(np.exp(-gamma * distances) @ each for gamma, each in pairs)
    return chance.clip(_LEAST_CHANCE, 1)


def _asked(pool: Pool) -> tuple[Rows, Array]:
    """The asked rows, or a sample of them, and the share of each one's questions answered."""
    rows = pool.by_priority(np.unique(pool.answers.rows))[:_MOST_ASKED_ROWS]
    answers = np.bincount(pool.answers.rows, ~pool.answers.abstained)
    return rows, answers[rows] / np.bincount(pool.answers.rows)[rows]


def _fit(kernel: Array, targets: Array) -> tuple[Array, Array]:
    """For each noise, the log evidence with the scale fitted, and a column of dual weights."""
    values, vectors = linalg.eigh(kernel, driver="evd")
    along, variances = (targets @ vectors)[:, None], values[:, None] + _NOISES
    misfit = len(targets) * np.log(np.mean(along**2 / variances, axis=0))
    return -(misfit + np.log(variances).sum(axis=0)) / 2, vectors @ (along / variances)
