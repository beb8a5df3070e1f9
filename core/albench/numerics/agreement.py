"""How far two models' predictions agree."""

import numpy as np

from albench.contracts.types import Array


def cohens_kappa(first: Array, second: Array) -> float:
    """Agreement of classes beyond chance; 0 if both say one and the same class throughout."""
    classes, codes = np.unique([first, second], return_inverse=True)
    shares = [np.bincount(each, minlength=len(classes)) / len(each) for each in codes]
    chance = shares[0] @ shares[1]
    return float((np.mean(first == second) - chance) / (1 - chance)) if chance < 1 else 0.0
