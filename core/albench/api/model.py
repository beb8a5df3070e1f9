"""``Campaign.model()``: the trained model with everything that new rows must go through."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from albench.analysis.calibration import Calibration
from albench.analysis.learned import Predictor
from albench.contracts.types import Array
from albench.preparation.pipeline import InputPipeline


class _Trained(BaseEstimator):  # type: ignore[misc]
    """Like scikit-learn's ``FrozenEstimator``, it stays as it is when fitted or cloned."""

    def __init__(self, pipeline: InputPipeline, predictor: Predictor) -> None:
        self.pipeline, self.predictor = pipeline, predictor

    def fit(self, X: Any, y: Any = None) -> Self:
        """Does nothing. To learn from more labels, ``tell`` the campaign and ask for a model."""
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"{type(self).__name__}({self.predictor.model!r})"

    def _predicted(self, X: Any) -> Array:
        return self.predictor.predict(self.pipeline.inputs(X))


class TrainedRegressor(RegressorMixin, _Trained):  # type: ignore[misc]
    """Takes a path, a DataFrame, an array or a sparse matrix, with the campaign's columns."""

    def predict(self, X: Any) -> Array:
        return self._predicted(X)


class TrainedClassifier(ClassifierMixin, _Trained):  # type: ignore[misc]
    """Takes a path, a DataFrame, an array or a sparse matrix, with the campaign's columns."""

    def __init__(
        self, pipeline: InputPipeline, predictor: Predictor, calibration: Calibration, names: Array
    ) -> None:
        super().__init__(pipeline, predictor)
        self.calibration, self.names = calibration, names

    @property
    def classes_(self) -> Array:
        return self.names

    def predict(self, X: Any) -> Array:
        """Labels as the user spelt them."""
        return np.asarray(self.names[self._predicted(X)])

    def predict_proba(self, X: Any) -> Array:
        """Calibrated, for any evaluator; shape (rows, classes)."""
        blocks = self.predictor.in_blocks(self.pipeline.inputs(X))
        return np.concatenate(list(map(self.calibration.probabilities, blocks)))
