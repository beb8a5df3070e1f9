"""The built-in evaluators. Each imports its estimator on use, to keep start-up short."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

import albench
from albench import Count, Evaluator, Fraction, NonNegative, Positive, Skip, Task
from albench_plugins.evaluators.auto import Auto


@dataclass
class Weighable(Evaluator):
    """With ``balanced``, every class weighs the same in total, however few its labels."""

    balanced: bool = field(default=False, kw_only=True)

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.balanced else None


@dataclass
class Logistic(Weighable):
    """Multinomial logistic regression; ridge regression for a regression target.

    ``C = 1`` on scaled features keeps a model of a few labels from overfitting them.
    """

    C: Positive = 1.0

    uses_terms = True

    def build(self, task: Task, seed: int) -> Any:
        if task == "regression":
            return Ridge(alpha=1 / self.C).build(task, seed)
        from albench_plugins.evaluators.logistic import FewLabelLogistic

        return FewLabelLogistic(self.C, self.class_weight)


@dataclass
class Ridge(Weighable):
    """Regularised least squares; one-vs-all for classes."""

    alpha: Positive = 1.0
    intercept: bool = True

    uses_terms = True

    def build(self, task: Task, seed: int) -> Any:
        from sklearn import linear_model

        from albench_plugins.evaluators.linear import WideRidgeClassifier

        if task == "regression":
            return linear_model.Ridge(self.alpha, fit_intercept=self.intercept)
        return WideRidgeClassifier(
            self.alpha, fit_intercept=self.intercept, class_weight=self.class_weight
        )


@dataclass
class LinearSVM(Weighable):
    """A linear support vector machine with the squared hinge loss; one-vs-all."""

    C: Positive = 1.0

    uses_terms = True

    def build(self, task: Task, seed: int) -> Any:
        from sklearn import svm

        from albench_plugins.evaluators.svm import WideLinearSVC

        if task == "regression":
            return _on_standard_target(
                svm.LinearSVR(C=self.C, loss="squared_epsilon_insensitive", dual=False)
            )
        return WideLinearSVC(C=self.C, dual=False, max_iter=10_000, class_weight=self.class_weight)


@dataclass
class RbfSVM(Weighable):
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
        return RbfSVC(self.C, self.gamma, self.class_weight)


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
class Forest(Weighable):
    """A random forest."""

    trees: Count = 100

    def build(self, task: Task, seed: int) -> Any:
        from albench_plugins.evaluators.forest import ForestClassifier, ForestRegressor

        if task == "regression":
            return ForestRegressor(self.trees, random_state=seed)
        return ForestClassifier(self.trees, random_state=seed, class_weight=self.class_weight)


@dataclass
class Boosting(Weighable):
    """Gradient-boosted trees, whose leaves hold from one row to twenty as labels come."""

    rounds: Count = 60
    leaves: Annotated[int, Meta(ge=2)] = 8

    def build(self, task: Task, seed: int) -> Any:
        from albench_plugins.evaluators.boosting import BoostingClassifier, BoostingRegressor

        if task == "regression":
            return BoostingRegressor(self.rounds, self.leaves, seed)
        return BoostingClassifier(self.rounds, self.leaves, seed, self.class_weight)


@dataclass
class MLP(Weighable):
    """A small neural network, which offers selectors its last hidden layer."""

    width: Count = 128
    layers: Count = 1
    alpha: NonNegative = 0.5
    epochs: Count = 200

    def build(self, task: Task, seed: int) -> Any:
        from albench_plugins.evaluators.network import NetworkClassifier, NetworkRegressor

        settings = (self.width,) * self.layers, self.alpha, self.epochs, seed
        if task == "regression":
            return NetworkRegressor(*settings)
        return NetworkClassifier(*settings, self.class_weight)


@dataclass
class LapRLS(Weighable):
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
        settings = self.kernel, self.gamma, self.alpha, self.beta, self.neighbors
        return model(*settings, seed, self._memory, self.class_weight)


@dataclass
class LabelSpreading(Weighable):
    """Labels spread along the pool's neighbour graph.

    Zhou et al., "Learning with Local and Global Consistency", 2004. The nearer ``alpha`` is to 1,
    the farther a label reaches.
    """

    neighbors: Count = 7
    alpha: Fraction = 0.9

    needs_pool = True

    def __post_init__(self) -> None:
        self._memory: dict[str, Any] = {}

    def build(self, task: Task, seed: int) -> Any:
        _require_classes(task)
        from albench_plugins.evaluators.semi_supervised import GraphSpreading

        return GraphSpreading(self.neighbors, self.alpha, seed, self._memory, self.class_weight)


@dataclass
class SelfTraining(Weighable):
    """Logistic regression that also learns from its own confident predictions on the pool."""

    C: Positive = 1.0
    threshold: Fraction = 0.75

    needs_pool = True

    def build(self, task: Task, seed: int) -> Any:
        _require_classes(task)
        from albench_plugins.evaluators.semi_supervised import SampledSelfTraining

        model = Logistic(self.C, balanced=self.balanced).build(task, seed)
        return SampledSelfTraining(model, self.threshold, seed)


def _require_classes(task: Task) -> None:
    if task == "regression":
        raise Skip("works on classes, not on regression targets")


def _on_standard_target(model: Any) -> Any:
    """An SVM's C and ε are in the target's units."""
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler

    return TransformedTargetRegressor(model, transformer=StandardScaler())


@albench.hookimpl
def albench_evaluators() -> dict[str, type[Evaluator]]:
    return {
        "auto": Auto,
        "logistic": Logistic,
        "ridge": Ridge,
        "svm": LinearSVM,
        "rbf-svm": RbfSVM,
        "knn": Neighbors,
        "forest": Forest,
        "boosting": Boosting,
        "mlp": MLP,
        "laprls": LapRLS,
        "label-spreading": LabelSpreading,
        "self-training": SelfTraining,
    }
