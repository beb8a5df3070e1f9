"""Lu, Li and Lin, "Re-Benchmarking Pool-Based Active Learning for Binary Classification", 2023."""

import re
from pathlib import Path

import numpy as np

from albench import Array, Bench, Figure, InputError, Reproduction, Sheet
from albench_plugins.studies.paired import Findings

PUBLISHED = {  # random and margin over 100 seeds; margin for seeds 0, 1 and 2
    "wdbc": (0.9539, 0.9652, (0.97213, 0.97495, 0.97090)),
    "heart": (0.8051, 0.8157, (0.81941, 0.80285, 0.83480)),
    "ionosphere": (0.9180, 0.9300, (0.94414, 0.92813, 0.94117)),
    "parkinsons": (0.8305, 0.8531, (0.86657, 0.77769, 0.93405)),
}
_START = 20


class Lu2023(Reproduction):
    """An outside benchmark (Lu, Li and Lin, 2023); -d takes any two-class data."""

    repeats = 100
    datasets = tuple(PUBLISHED)

    def run(self, bench: Bench) -> Findings:
        results = bench.compare(
            datasets={name: name for name in bench.datasets},
            selectors="margin",
            evaluators="rbf-svm[C=1,gamma=auto]",
            protocol="lu2023",
            budgets={name: _every_query(bench, name) for name in bench.datasets},
            batch=1,
            scale="standard",
        )
        rows = []
        for name in bench.datasets:
            random, margin = (_area(results.scores(each, name)) for each in ("random", "margin"))
            theirs = PUBLISHED.get(re.sub(r"-svmstyle.*", "", Path(name).name))
            rows.append(_row(name, "random, mean", random.mean(), theirs and theirs[0]))
            rows.append(_row("", "margin, mean", margin.mean(), theirs and theirs[1]))
            for seed, area in enumerate(margin[:3]):
                rows.append(_row("", f"margin, seed {seed}", area, theirs and theirs[2][seed]))
        title = (
            f"Area under the curve. Our means are over {results.run.repeats} seeds, theirs over 100"
        )
        yield Sheet(title, ["data", "measure", "albench", "published", "difference"], rows, 2)
        yield Figure("lu2023", results.charts())


def _every_query(bench: Bench, name: str) -> range:
    y = bench.load(name).y
    if len(np.unique(y)) != 2 or int(0.6 * len(y)) < _START + 2:
        raise InputError(f"lu2023 needs two classes and 37 rows or more, which {name} lacks.")
    return range(_START + 1, int(0.6 * len(y)) + 1)


def _area(accuracies: Array) -> Array:
    """Their measure divides by the number of points, which is one more than the steps."""
    return np.asarray(np.trapezoid(accuracies) / accuracies.shape[1])


def _row(name: str, measure: str, ours: float, theirs: float | None) -> list[str]:
    published = [f"{theirs:.5f}", f"{ours - theirs:+.5f}"] if theirs else ["", ""]
    return [name, measure, f"{ours:.5f}", *published]
