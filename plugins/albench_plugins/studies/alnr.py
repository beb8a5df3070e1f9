"""Face recognition in "Active Learning via Neighborhood Reconstruction" (Hu et al., 2013).

The paper gives its accuracies in figures only, so there are no published values to print. It
does not say how the pixels were scaled, which μ and λ depend on, so both usual ways are run.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from albench import Array, Bench, Chart, Figure, Reproduction, Series, Sheet
from albench_plugins.studies.paired import Findings, gain, percent

if TYPE_CHECKING:
    from albench import Results

_SCALINGS = {"yale": "pixels / 255", "yale[unit=true]": "unit rows"}
_MODELS = {"yale": "svm", "yale[unit=true]": "svm[C=200]"}
"""Unit rows are about 200 times shorter in the square, so this regularises both alike."""
_SETTING: dict[str, Any] = {
    "datasets": list(_SCALINGS),
    "evaluators": list(_MODELS.values()),
    "protocol": "transductive[per_class=10]",
    "scale": "none",
}


def _as_in_paper(mu: float = 1, lam: float = 0.5) -> str:
    return f"alnr[mu={mu:g},lam={lam:g},clusters=15,lift=0]"


def _scores(results: "Results", spec: str, dataset: str) -> Array:
    return results.scores(spec, dataset, _MODELS[dataset])


class AlnrYale(Reproduction):
    """ALNR paper, Figure 4: random, Simple Margin, TED and ALNR on Yale faces."""

    repeats = 30

    def run(self, bench: Bench) -> Findings:
        selectors = {
            "random": "random",
            "Simple Margin": "margin",
            "TED": "ted",
            "ALNR, paper's μ and λ": _as_in_paper(),
            "ALNR, our defaults": "alnr",
        }
        budgets = range(5, 51, 5)
        results = bench.compare(selectors=list(selectors.values()), budgets=budgets, **_SETTING)
        charts = []
        for dataset, scaling in _SCALINGS.items():
            scores = {name: _scores(results, spec, dataset) for name, spec in selectors.items()}
            rows = [
                [name, *percent(np.append(each.mean(axis=0)[[0, 1, 5, 9]], each.mean()))]
                + [
                    gain(each, scores[other]) if other != name else ""
                    for other in ("random", "TED")
                ]
                for name, each in scores.items()
            ]
            header = ["method", "5", "10", "30", "50", "mean", "vs random", "vs TED"]
            yield Sheet(f"Yale, {scaling}: accuracy (%) by number of labels", header, rows)
            series = [
                Series(
                    name, budgets, (100 * each.mean(axis=0)).tolist(), colour=k - 1 if k else None
                )
                for k, (name, each) in enumerate(scores.items())
            ]
            charts.append(Chart(f"Yale, {scaling}", "labels", "accuracy (%)", series))
        yield Figure("alnr-yale", charts)


class AlnrSensitivity(Reproduction):
    """ALNR paper, Figures 5 and 6: accuracy at 30 labels as μ and λ vary."""

    def run(self, bench: Bench) -> Findings:
        sweeps = {
            "μ (λ = 0.5)": {
                mu: _as_in_paper(mu=mu) for mu in (0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.8, 2)
            },
            "λ (μ = 1)": {
                lam: _as_in_paper(lam=lam) for lam in (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3)
            },
        }
        levels = ("random", "ted", "alnr")
        specs = [spec for sweep in sweeps.values() for spec in sweep.values()]
        results = bench.compare(selectors=[*levels, *specs], budgets=[30], **_SETTING)
        charts = []
        for name, sweep in sweeps.items():
            rows, x = [], list(sweep)
            for dataset, scaling in _SCALINGS.items():
                means = np.array(
                    [_scores(results, spec, dataset).mean() for spec in sweep.values()]
                )
                rows.append([scaling, *percent(means)])
                series = [Series("ALNR as in the paper", x, (100 * means).tolist(), colour=0)]
                for k, spec in enumerate(levels):
                    y = [100 * _scores(results, spec, dataset).mean()] * 2
                    series.append(Series(spec, [x[0], x[-1]], y, "guide", k or None))
                charts.append(Chart(f"Yale, {scaling}", name, "accuracy (%)", series))
            yield Sheet(f"Accuracy (%) at 30 labels by {name}", ["rows", *map(str, x)], rows)
        rows = [
            [
                scaling,
                *percent(np.array([_scores(results, spec, dataset).mean() for spec in levels])),
            ]
            for dataset, scaling in _SCALINGS.items()
        ]
        yield Sheet("For comparison, with default parameters", ["rows", *levels], rows)
        yield Figure("alnr-sensitivity", charts)
