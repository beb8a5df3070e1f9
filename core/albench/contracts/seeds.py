"""Independent random streams, each named by the axes that it may depend on."""

import hashlib

import numpy as np


def derive_seed(*axes: object) -> int:
    """A seed below 2**32, as scikit-learn requires, that depends on the axes' text alone."""
    return int.from_bytes(hashlib.sha256(repr(axes).encode()).digest()[:4])


def stream(*axes: object) -> np.random.Generator:
    """A new generator that depends on these axes alone, such as a seed, a repeat and a purpose."""
    return np.random.default_rng(derive_seed(*axes))
