"""The built-in evaluators. Each imports its estimator on use, to keep start-up short."""

from dataclasses import dataclass
from typing import Any, Literal

import albench
from albench import Count, Evaluator, NonNegative, Positive, Task


@dataclass
class Logistic(Evaluator):
    """Multinomial logistic regression; ridge regression for a regression target.

    ``C = 1`` on scaled features keeps a model of a few labels from overfitting them.
    """

    C: Positive = 1.0

    def build(self, task: Task, seed: int) -> Any:
        if task == "regression":
            return Ridge(alpha=1 / self.C).build(task, seed)
        from albench_plugins.evaluators.logistic import FewLabelLogistic

        return FewLabelLogistic(C=self.C)


@dataclass
class Ridge(Evaluator):
    """Regularised least squares; one-vs-all for classes."""

    alpha: Positive = 1.0
    intercept: bool = True

    def build(self, task: Task, seed: int) -> Any:
        from sklearn import linear_model

        model = linear_model.Ridge if task == "regression" else linear_model.RidgeClassifier
        return model(alpha=self.alpha, fit_intercept=self.intercept)


@dataclass
class LinearSVM(Evaluator):
    """A linear support vector machine with the squared hinge loss; one-vs-all."""

    C: Positive = 1.0

    def build(self, task: Task, seed: int) -> Any:
        from sklearn import svm

        from albench_plugins.evaluators.svm import WideLinearSVC

        if task == "regression":
            return _on_standard_target(
                svm.LinearSVR(C=self.C, loss="squared_epsilon_insensitive", dual=False)
            )
        return WideLinearSVC(C=self.C, dual=False, max_iter=10_000)


@dataclass
class RbfSVM(Evaluator):
    """A support vector machine with a Gaussian kernel.

    ``gamma=scale`` is one over the labelled rows' variance; ``auto`` is one over the features.
    """

    C: Positive = 10.0
    gamma: Positive | Literal["scale", "auto"] = "scale"

    def build(self, task: Task, seed: int) -> Any:
        from sklearn.svm import SVR

        from albench_plugins.evaluators.svm import RbfSVC

        if task == "regression":
            return _on_standard_target(SVR(C=self.C, gamma=self.gamma))
        return RbfSVC(self.C, self.gamma)


@dataclass
class Neighbors(Evaluator):
    """Nearest neighbours, weighted by closeness; fewer than ``k`` while labels are few."""

    k: Count = 3

    def build(self, task: Task, seed: int) -> Any:
        from albench_plugins.evaluators.neighbors import (
            FewNeighborsClassifier,
            FewNeighborsRegressor,
        )

        model = FewNeighborsRegressor if task == "regression" else FewNeighborsClassifier
        return model(n_neighbors=self.k, weights="distance")


@dataclass
class Forest(Evaluator):
    """A random forest."""

    trees: Count = 100

    def build(self, task: Task, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        model = RandomForestRegressor if task == "regression" else RandomForestClassifier
        return model(self.trees, random_state=seed)


@dataclass
class LapRLS(Evaluator):
    """Laplacian regularised least squares, which learns from the unlabelled pool too.

    Belkin, Niyogi and Sindhwani, 2006. ``beta`` defaults to 1% of the kernel's mean diagonal.
    """

    kernel: Literal["linear", "rbf", "poly"] = "linear"
    gamma: Positive | None = None
    alpha: NonNegative = 0.01
    beta: Positive | None = None
    neighbors: Count = 5

    needs_pool = True

    def __post_init__(self) -> None:
        self._memory: dict[str, Any] = {}

    def build(self, task: Task, seed: int) -> Any:
        from albench_plugins.evaluators.laprls import LapRLSClassifier, LapRLSRegressor

        model = LapRLSRegressor if task == "regression" else LapRLSClassifier
        return model(
            self.kernel, self.gamma, self.alpha, self.beta, self.neighbors, seed, self._memory
        )


def _on_standard_target(model: Any) -> Any:
    """An SVM's C and ε are in the target's units."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler

    return TransformedTargetRegressor(model, transformer=StandardScaler())


@albench.hookimpl
def albench_evaluators() -> dict[str, type[Evaluator]]:
    return {
        "logistic": Logistic,
        "ridge": Ridge,
        "svm": LinearSVM,
        "rbf-svm": RbfSVM,
        "knn": Neighbors,
        "forest": Forest,
        "laprls": LapRLS,
    }
