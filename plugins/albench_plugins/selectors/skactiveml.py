"""scikit-activeml's pool strategies, run inside albench's protocol."""

import inspect
import warnings
from typing import Any

import numpy as np

import albench
from albench import Evaluator, InputError, Pool, Rows, Selector, Skip, note
from albench_plugins.selectors.committee import resample

_MODEL_ARGUMENTS = ("clf", "estimator", "ensemble", "discriminator", "reg")
_NOT_STRATEGIES = (
    "ExpectedErrorReduction",
    "SubSamplingWrapper",
    "ParallelUtilityEstimationWrapper",
)
_NEED_A_DISTRIBUTION = (
    "ExpectedModelOutputChange",
    "ExpectedModelVarianceReduction",
    "KLDivergenceMaximization",
)
_ENSEMBLE_SIZE = 10


def strategies() -> dict[str, Any]:
    module = albench.import_extra("skactiveml.pool", "skactiveml", "The skactiveml selector")
    found = {name: getattr(module, name) for name in module.__all__ if name not in _NOT_STRATEGIES}
    return {name: each for name, each in found.items() if inspect.isclass(each)}


class SkActiveML(Selector):
    """Any pool strategy of scikit-activeml, as in skactiveml[strategy=Falcun].

    Further parameters go to the strategy. ``model`` is queried in place of the study's.
    """

    def __init__(self, strategy: str, model: Evaluator | None = None, **options: Any) -> None:
        known = strategies()
        if strategy not in known:
            raise InputError(f"there is no such strategy. {albench.suggest(strategy, known)}")
        self.strategy, self.model, self.options = strategy, model, options
        self._class = known[strategy]  # held, so that its code counts in the cache key
        accepted = inspect.signature(self._class).parameters
        for key in options.keys() - accepted.keys():
            raise InputError(
                f"{strategy} has no parameter '{key}'. {albench.suggest(key, accepted)}"
            )
        asked = inspect.signature(self._class.query).parameters
        self._argument = next((name for name in _MODEL_ARGUMENTS if name in asked), None)
        self._takes_classes = "classes" in accepted

    def select(self, pool: Pool, n: int) -> Rows:
        pool = pool.with_model(self.model)
        self._check_task(pool)
        if self._takes_classes or self._argument:
            pool.model()  # starts label-free if it must, and lets a faulty model raise
        y = np.full(pool.X.shape[0], np.nan)
        y[pool.labeled] = pool.labels
        seed = int(pool.rng.integers(2**32))
        options = {"random_state": seed} | (
            {"classes": pool.classes} if self._takes_classes else {}
        )
        models = {self._argument: self._wrapped_model(pool, seed)} if self._argument else {}
        if self._argument == "ensemble":
            models["fit_ensemble"] = False  # each member has seen its own resample
        picks: list[int] = []
        while len(picks) < n:  # some strategies name a row twice
            left = np.setdiff1d(pool.candidates, picks)
            with warnings.catch_warnings():
                warnings.filterwarnings(
                    "error", ".*could not be fitted"
                )  # it would go on at chance
                strategy = self._class(**options | self.options)
                answer = strategy.query(
                    pool.X.copy(), y, candidates=left, batch_size=n - len(picks), **models
                )
            new = [row for row in dict.fromkeys(np.ravel(answer).tolist()) if row in left]
            if not new:
                raise ValueError(f"{self.strategy} returned no candidate")
            picks += new
        return np.array(picks)

    def _check_task(self, pool: Pool) -> None:
        if pool.task == "classification" and self._argument == "reg":
            raise Skip(f"{self.strategy} works on regression targets, not on classes")
        needs_classes = self._takes_classes or self._argument == "clf" or "BALD" in self.strategy
        if pool.task == "regression" and (needs_classes or self.strategy in ("ProbCover", "Clue")):
            raise Skip(f"{self.strategy} works on classes, not on regression targets")

    def _wrapped_model(self, pool: Pool, seed: int) -> Any:
        from skactiveml.classifier import SklearnClassifier
        from skactiveml.regressor import SklearnRegressor
        from sklearn.linear_model import LogisticRegression

        if self._argument == "discriminator":
            return SklearnClassifier(LogisticRegression(max_iter=1000), random_state=seed)
        if (own := self._own_model(pool, seed)) is not None:
            note(f"queries the {type(own).__name__} that its strategy requires")
            return own
        if pool.task == "classification":
            pool.proba()  # skips if the model has no probabilities

        def wrap(model: Any) -> Any:
            if pool.task == "regression":
                return SklearnRegressor(model, random_state=seed)
            return SklearnClassifier(model, classes=pool.classes, random_state=seed)

        if self._argument != "ensemble":
            return wrap(pool.new_model())
        bags = [resample(pool) for _ in range(_ENSEMBLE_SIZE)]
        return [
            wrap(pool.new_model()).fit(pool.X[pool.labeled[bag]], pool.labels[bag]) for bag in bags
        ]

    def _own_model(self, pool: Pool, seed: int) -> Any:
        from skactiveml import classifier, regressor
        from sklearn.mixture import BayesianGaussianMixture
        from sklearn.tree import DecisionTreeRegressor

        if self.strategy in _NEED_A_DISTRIBUTION:
            return regressor.NICKernelRegressor(
                metric_dict={"gamma": 1 / pool.X.shape[1]}, random_state=seed
            )
        if self.strategy == "RegressionTreeBasedAL":
            return regressor.SklearnRegressor(
                DecisionTreeRegressor(min_samples_leaf=2, random_state=seed)
            )
        if self.strategy in ("ProbabilisticAL", "EpistemicUncertaintySampling"):
            if self.strategy != "ProbabilisticAL" and len(pool.classes) > 2:
                raise Skip(f"{self.strategy} works on two classes only")
            return classifier.ParzenWindowClassifier(
                classes=pool.classes, metric_dict={"gamma": "mean"}, random_state=seed
            )
        if self.strategy == "FourDs":
            mixture = BayesianGaussianMixture(n_components=len(pool.classes), random_state=seed)
            return classifier.MixtureModelClassifier(
                mixture, classes=pool.classes, random_state=seed
            )
        return None
