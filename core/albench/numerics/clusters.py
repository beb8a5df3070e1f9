"""k-means, seeded and quiet."""

import warnings
from typing import Any

import numpy as np

from albench.contracts.types import Array, Matrix, Rows


def kmeans(X: Matrix, k: int, rng: np.random.Generator, **options: Any) -> tuple[Rows, Array]:
    """Each row's cluster, and the centres. Rows that are copies may leave clusters empty."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    model = KMeans(min(k, X.shape[0]), n_init=1, random_state=rng.integers(2**32), **options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(X)
    return model.labels_.astype(np.intp), model.cluster_centers_
