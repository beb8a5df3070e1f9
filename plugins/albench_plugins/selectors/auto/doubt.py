"""How much each row's label is in doubt."""

import numpy as np
from scipy import special

from albench import Array, Pool
from albench_plugins.selectors.abstentions import answer_chance
from albench_plugins.selectors.uncertainty import top_gap

_FLOOR = 0.1
"""The share of the mean doubt that every row keeps, since a model can be sure and wrong."""


def doubt_of(pool: Pool) -> Array:
    """For every row. One that nobody would label is worth neither asking nor learning."""
    return np.asarray(_model_doubt(pool) * answer_chance(pool))


def _model_doubt(pool: Pool) -> Array:
    """One less the gap between the two likeliest classes; the same for all rows in regression."""
    if pool.task == "regression" or not pool.has_model:
        return np.ones(pool.X.shape[0])
    if hasattr(pool.model(), "predict_proba"):
        likelihood = pool.proba()
    else:  # decision values have no unit, so the typical gap between them serves as one
        unit = 0.75 * np.median(top_gap(pool.decision()))
        likelihood = special.softmax(pool.decision() / (unit or 1), axis=1)
    doubt = 1 - top_gap(likelihood)
    doubt += _FLOOR * doubt.mean() or 1
    # The share of labels that are alone in their class estimates the chance that a row is of a
    # class not yet seen (Good and Turing). About such rows, the model's doubt says nothing.
    unseen = np.count_nonzero(np.bincount(pool.labels) == 1) / len(pool.labels)
    return np.asarray((1 - unseen) * doubt / doubt.mean() + unseen)
