"""Fixed inputs for all benchmarks, on the scale that albench gives its features."""

import os

import numpy as np
from scipy import sparse

SMALL = bool(os.environ.get("ALBENCH_BENCH_SMALL"))
"""Set in CI, where each benchmark runs once, only to show that it works."""


class Timing:
    """In asv's two rounds this gives eight samples. With under seven, no change is significant."""

    repeat = (4, 10, 2.0)


def sizes(*rows):
    return [300] if SMALL else list(rows)


def clusters(rows, features=64, seed=0):
    """Twenty overlapping Gaussian clusters, one a class, with unit variance per feature."""
    rng = np.random.default_rng(seed)
    y = rng.integers(20, size=rows)
    X = rng.standard_normal((rows, features))
    X += 0.5 * rng.standard_normal((20, features))[y]
    X /= np.sqrt(1.25)
    return X, y


def embeddings(rows):
    """Like a sentence model's output: equally long rows of 768 features, near a subspace of 64."""
    X, y = clusters(rows)
    rng = np.random.default_rng(1)
    X = X @ rng.standard_normal((64, 768)) + 2 * rng.standard_normal((rows, 768))
    return X * (np.sqrt(768) / np.linalg.norm(X, axis=1, keepdims=True)), y


def text(rows, vocabulary=30_000, words=60):
    """Like TF-IDF: words follow Zipf's law, and a third of them belong to the row's topic."""
    rng = np.random.default_rng(0)
    y = rng.integers(20, size=rows)
    ranks = (vocabulary ** rng.random((rows, words))).astype(int)
    terms = (ranks + (rng.random(ranks.shape) < 1 / 3) * 997 * (1 + y[:, None])) % vocabulary
    X = sparse.csr_array(
        (np.ones(terms.size), terms.ravel(), words * np.arange(rows + 1)), (rows, vocabulary)
    )
    X.sum_duplicates()
    X.data = np.log(rows / np.bincount(X.indices)[X.indices])
    X = sparse.diags_array(np.sqrt(vocabulary / X.power(2).sum(axis=1))) @ X
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X, y


def digits():
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).mean()), y


POOLS = {"clusters": clusters, "embeddings": embeddings, "text": text}
