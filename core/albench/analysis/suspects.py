"""The labels that are most likely to be wrong."""

from dataclasses import replace

import numpy as np

from albench.analysis.learned import Learned, as_predictions
from albench.contracts.types import Rows

_LEAST_CHANCE = 0.3
_LEAST_NOISE = 0.1
"""Where classes overlap, noise cannot be told from the overlap, and its estimate is too low."""
_FAR = 5
"""An amount is suspect this many robust standard deviations from its prediction."""


def suspects(learned: Learned) -> Rows:
    """Places in ``learned.rows``, the likeliest mistake first.

    A label that is alone in its class is never suspect, since a model without it must disagree.
    """
    if learned.n_classes:
        scores, fitted = learned.held_out, learned.calibration
        wary = replace(fitted, noise=max(fitted.noise, _LEAST_NOISE))
        is_contradicted = (as_predictions(scores) != learned.labels) & ~learned.is_alone
        doubt = is_contradicted * wary.chance_of_mistake(scores, learned.labels) / _LEAST_CHANCE
    else:
        errors = np.abs(learned.labels - learned.held_out)
        doubt = errors / (_FAR * 1.4826 * np.median(errors) or np.inf)
    return np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt > 1)]
