"""Whether more labels still change the model: the advice to stop, under the goal ``predict``."""

import numpy as np

from albench.contracts.types import Array
from albench.numerics import cohens_kappa

EARLIER_SHARE = 0.5
"""The present model is compared with that of this share of the labels."""
FEWEST_LABELS = 60
SETTLED = {"classification": 0.02, "regression": 0.005}
"""The ``instability`` up to which a model counts as settled; chosen on development sets."""


def instability(earlier: Array, present: Array, are_classes: bool) -> float:
    """How much two models' predictions differ, where 1 is as much as if they were shuffled.

    For classes this is one less Cohen's kappa, so a rare class is not drowned by a common one.
    For amounts it is one less Lin's concordance. Constant predictions give 1.
    """
    if are_classes:
        return 1 - cohens_kappa(earlier, present)
    actual = np.mean((earlier - present) ** 2)
    by_chance = earlier.var() + present.var() + (earlier.mean() - present.mean()) ** 2
    return float(actual / by_chance) if by_chance > 0 else 1.0


def is_settled(earlier: Array, present: Array, are_classes: bool) -> bool:
    """From the predictions on the pool before and after the latest labels."""
    limit = SETTLED["classification" if are_classes else "regression"]
    return instability(earlier, present, are_classes) <= limit
