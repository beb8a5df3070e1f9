"""A few extremely randomised trees, for labels that follow rules."""

import numpy as np
import sklearn
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

from albench import Array
from albench import numerics as nx

_TREES = 20
_FOLDS = 5
_MOST_FEATURES_TRIED = 64
_WORTH_THREADS = 10_000
"""From so many numbers on. Small trees spend their time in Python, where threads only hinder."""


class Trees:
    """Each tree goes without a fifth of the labels, which it then predicts."""

    def __init__(self, features: Array, targets: Array, seed: int) -> None:
        X, rng = np.ascontiguousarray(features, np.float32), np.random.default_rng(seed)
        are_classes = targets.shape[1] > 1
        self._centre = 1 / targets.shape[1] if are_classes else 0
        """Taken from the class shares, so that they are centred as the targets are."""
        kind = ExtraTreeClassifier if are_classes else ExtraTreeRegressor
        y = targets.argmax(axis=1) if are_classes else targets[:, 0]
        dealings = [rng.permutation(len(X)) % _FOLDS for _ in range(_TREES // _FOLDS)]
        held = [folds == fold for folds in dealings for fold in range(_FOLDS)]
        seeds = rng.integers(2**31, size=_TREES).tolist()

        def grow(k: int) -> "sklearn.tree._tree.Tree":
            model = kind(max_features=min(X.shape[1], _MOST_FEATURES_TRIED), random_state=seeds[k])
            with sklearn.config_context(skip_parameter_validation=True):
                return model.fit(X, y, 1.0 - held[k], check_input=False).tree_

        is_large = X.size >= _WORTH_THREADS
        self._trees = (
            nx.in_parallel(grow, range(_TREES)) if is_large else [*map(grow, range(_TREES))]
        )
        self.left_out = np.zeros(targets.shape)
        for tree, rows in zip(self._trees, held, strict=True):
            self.left_out[rows] += self._outputs(tree, X[rows]) * _FOLDS / _TREES

    def predict(self, features: Array) -> Array:
        X = np.ascontiguousarray(features, np.float32)
        return np.asarray(sum(self._outputs(tree, X) for tree in self._trees) / _TREES)

    def _outputs(self, tree: "sklearn.tree._tree.Tree", X: Array) -> Array:
        return np.asarray(tree.value[tree.apply(X), 0] - self._centre)
