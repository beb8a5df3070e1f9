"""Every selector on the standard suite."""

from collections.abc import Sequence

import numpy as np

import albench
from albench import Array, Bench, InputError, Reproduction, Sheet
from albench_plugins.studies.paired import Findings, gain
from albench_plugins.studies.suite import DEVELOPMENT, EVALUATORS, HELD_OUT, REPEATS, SMALL_BUDGETS

_BUDGETS = DEVELOPMENT | HELD_OUT
_WITH_PROBABILITIES = ("entropy", "least-confidence", "badge")  # which an SVM lacks
_SELECTORS = {
    name: f"{name}[model=logistic]" if name in _WITH_PROBABILITIES else name
    for name in (
        *(
            "random",
            "auto",
            "uherding",
            "maxherding",
            "probcover",
            "typiclust",
            "kmeans",
            "coreset",
        ),
        *("margin", "committee", *_WITH_PROBABILITIES),
        *("lapgod", "kernel-lapgod", "alnr", "god", "aod", "ted", "lod", "maed", "lapdod"),
    )
}
_SHORT = {"all": "all", "development": "dev.", "held out": "held out"}
_SMALL, _LARGE = slice(SMALL_BUDGETS), slice(SMALL_BUDGETS, None)

Scores = dict[str, dict[str, Array]]
"""By selector and data set; shape (evaluators, repeats, budgets)."""


class Leaderboard(Reproduction):
    """Every selector on every classification set, with small and large budgets and two models."""

    repeats = REPEATS
    datasets = tuple(_BUDGETS)

    def run(self, bench: Bench) -> Findings:
        for name in set(bench.datasets) - _BUDGETS.keys():
            raise InputError(f"'{name}' is not in the suite. {albench.suggest(name, _BUDGETS)}")
        results = bench.compare(
            datasets=bench.datasets,
            selectors=list(_SELECTORS.values()),
            evaluators=EVALUATORS,
            budgets={name: _BUDGETS[name] for name in bench.datasets},
        )
        scores = {
            name: {
                dataset: np.array([results.scores(spec, dataset, model) for model in EVALUATORS])
                for dataset in bench.datasets
            }
            for name, spec in _SELECTORS.items()
        }
        parts = {
            "all": list(bench.datasets),
            "development": [name for name in bench.datasets if name in DEVELOPMENT],
            "held out": [name for name in bench.datasets if name in HELD_OUT],
        }
        parts = {name: datasets for name, datasets in parts.items() if datasets}
        yield _standings(scores, parts)
        yield _by_dataset(scores, bench.datasets)
        yield _savings(scores, parts)


def _overall(scores: Array) -> Array:
    """One value for each repeat. Small and large budgets count alike, as do the evaluators."""
    return np.asarray(
        np.mean([scores[..., part].mean(axis=(0, 2)) for part in (_SMALL, _LARGE)], axis=0)
    )


def _ranking(scores: Scores, datasets: Sequence[str]) -> dict[str, float]:
    values = {
        name: np.array([_overall(own[each]).mean() for each in datasets])
        for name, own in scores.items()
    }
    return albench.analysis.rank(values).mean_ranks


def _standings(scores: Scores, parts: dict[str, list[str]]) -> Sheet:
    ranks = [_ranking(scores, datasets) for datasets in parts.values()]
    rows = []
    for name in ranks[0]:
        ahead = np.array([scores[name][each] - scores["random"][each] for each in parts["all"]])
        gains = [
            100 * ahead[:, k, :, part].mean()
            for k in range(len(EVALUATORS))
            for part in (_SMALL, _LARGE)
        ]
        rows.append(
            [name, *(f"{each[name]:.1f}" for each in ranks), *(f"{each:+.1f}" for each in gains)]
        )
    return Sheet(
        "Mean rank; then points of accuracy over random, at small (S) and large (L) budgets",
        ["selector", *(_SHORT[name] for name in parts), "log. S", "log. L", "SVM S", "SVM L"],
        rows,
    )


def _by_dataset(scores: Scores, datasets: Sequence[str]) -> Sheet:
    rows = []
    for dataset in datasets:
        overall = {name: _overall(own[dataset])[:, None] for name, own in scores.items()}
        order = sorted(overall, key=lambda name: -overall[name].mean())
        rows.append(
            [
                dataset + "*" * (dataset in HELD_OUT),
                order[0],
                str(order.index("auto") + 1),
                f"{100 * overall['random'].mean():.1f}",
                *(gain(overall["auto"], overall[other]) for other in ("random", "uherding")),
            ]
        )
    header = ["data", "best", "auto's rank", "random", "auto - random", "auto - uherding"]
    return Sheet("Accuracy (%) by data set, with 95% intervals; * held out", header, rows, 2)


def _savings(scores: Scores, parts: dict[str, list[str]]) -> Sheet:
    rows = [
        [
            name,
            part,
            *(
                _saving(scores, name, datasets, k, end)
                for k in range(len(EVALUATORS))
                for end in (SMALL_BUDGETS, None)
            ),
        ]
        for name in ("auto", "uherding", "maxherding", "margin")
        for part, datasets in parts.items()
        if part != "all"
    ]
    return Sheet(
        "Labels saved, geometric mean, to the last small (S) or large (L) budget. In brackets: "
        "sets on which random's final score is not reached; they count as 1",
        ["selector", "sets", "log. S", "log. L", "SVM S", "SVM L"],
        rows,
        2,
    )


def _saving(scores: Scores, name: str, datasets: list[str], evaluator: int, end: int | None) -> str:
    factors = [
        albench.analysis.labels_saved(
            scores[name][each][evaluator, :, :end],
            scores["random"][each][evaluator, :, :end],
            _BUDGETS[each][:end],
        ).factor
        for each in datasets
    ]
    mean, missed = np.exp(np.mean(np.log([factor or 1 for factor in factors]))), factors.count(None)
    return f"{mean:.2f}" + (f" ({missed})" if missed else "")
