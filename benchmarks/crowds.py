"""The figures of docs/crowds.md.

python -m benchmarks.crowds gains      # every selector on the two real crowds
python -m benchmarks.crowds consensus  # merged labels against a majority vote
python -m benchmarks.crowds cleanlab   # activelab's scores beside cleanlab's; needs cleanlab
"""

import argparse
import logging
from collections.abc import Iterable
from typing import Any
from unittest import mock

import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import albench
from albench import Array, Data, Results
from albench.analysis import t_test
from albench.contracts.answers import Answers
from albench.experiment.consensus import consensus
from albench.preparation.features import Preparation
from albench.preparation.options import ReadOptions
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry
from albench_plugins.selectors.activelab import confidence
from benchmarks import timing

CROWDS = ("labelme", "music-genre")
BUDGETS = (20, 40, 60, 100, 150, 200, 300, 400, 500)
THRESHOLD = "skactiveml[strategy=IntervalEstimationThreshold]"
WRAPPER = "skactiveml[strategy=SingleAnnotatorWrapper]"
TWICE, THRICE = (
    f"skactiveml[answers={k},strategy=SingleAnnotatorWrapper,wraps=RandomSampling]" for k in (2, 3)
)
ASKING_AGAIN = {  # each beside the selector that is the same but for asking once
    "activelab": "least-confidence",
    THRESHOLD: "least-confidence",
    WRAPPER: "least-confidence",
    TWICE: "random",
    THRICE: "random",
}
LEFT_OUT = ("skactiveml", "per-cost", "top-score")  # they need a strategy, costs or a sought class


def gains(options: argparse.Namespace) -> None:
    left_out = {*LEFT_OUT, *options.without}
    names = [name for name in Registry.installed().entries["selectors"] if name not in left_out]
    results = albench.compare(
        list(CROWDS),
        list(dict.fromkeys([*names, *ASKING_AGAIN])),
        oracle="recorded",
        budgets=BUDGETS,
        repeats=options.repeats,
        jobs=options.jobs,
        out=options.out,
    )
    if results.failures:
        raise SystemExit("\n".join(map(str, results.failures)))
    tables = [{each.selector: each for each in c.standings} for c in results.summary.comparisons]
    order = sorted(tables[0], key=lambda name: -sum(table[name].area for table in tables))
    print("Points of accuracy over random; for random, its own accuracy.")
    show(
        ["selector", *CROWDS],
        ([f"`{name}`", *(_gain(table[name]) for table in tables)] for name in order),
    )
    answers = results.answers()
    answers["again"] = answers.duplicated(["dataset", "selector", "repeat", "row"])
    again = answers.groupby(["selector", "dataset"]).again.mean()
    print(
        "Points of accuracy over asking once, and the share of questions about a row already asked."
    )
    show(
        ["selector", "against", *(text for name in CROWDS for text in (name, "asked again"))],
        (
            [f"`{name}`", f"`{once}`"]
            + [
                text
                for place, data in enumerate(CROWDS)
                for text in (_lead(results, place, name, once), f"{again[name, data]:.0%}")
            ]
            for name, once in ASKING_AGAIN.items()
        ),
    )


def _gain(standing: Any) -> str:
    return _interval(standing.gain) if standing.gain else f"({100 * standing.area:.1f}%)"


def _lead(results: Results, place: int, name: str, other: str) -> str:
    curves = results.summary.comparisons[place].curves
    correlation = curves.overlap.correlation(name, other)
    return _interval(t_test(curves.gains(name, other), correlation=correlation))


def _interval(test: Any) -> str:
    half = "" if test.high is None else f" ± {100 * (test.high - test.mean):.1f}"
    return f"{100 * test.mean:+.1f}{half}"


def merging(options: argparse.Namespace) -> None:
    """On rows with several answers: random sets of 100, and all of them."""
    rng, table = np.random.default_rng(0), []
    for name in CROWDS:
        data = load(name)
        shared = np.flatnonzero((~np.isnan(data.answers)).sum(axis=1) > 1)
        for size in (100, len(shared)):
            draws = [rng.choice(shared, size, replace=False) for _ in range(50)]
            right = np.mean([_right(data.answers[rows], data.y[rows], rng) for rows in draws], 0)
            table.append([name, str(size), *(f"{each:.1%}" for each in right)])
    show(["crowd", "rows", "one answer", "majority", "albench"], table)


def _right(said: Array, truth: Array, rng: np.random.Generator) -> list[float]:
    rows, annotators = rng.permutation(np.argwhere(~np.isnan(said))).T
    labels, zeros = said[rows, annotators], np.zeros(len(rows), int)
    known, merged = consensus(Answers(zeros, rows, annotators, labels, zeros), "classification")
    votes = (said[:, :, None] == np.arange(np.nanmax(said) + 1)).sum(axis=1)
    majority = (votes + rng.random(votes.shape) / 2).argmax(axis=1)
    one = (said == truth[:, None]).sum(axis=1) / votes.sum(axis=1)
    return [one.mean(), np.mean(majority == truth), np.mean(merged == truth[known])]


def against_cleanlab(options: argparse.Namespace) -> None:
    """Both get the same probabilities. The test rows stand for the unlabelled ones.

    cleanlab 2.9 fits its temperature to the wrong classes: it counts answers that are floats as
    it counts strings, from the first column on. So scores are also compared with that mended.
    """
    from cleanlab.internal import multiannotator_utils as utils
    from cleanlab.multiannotator import get_active_learning_scores

    def counts(labels: Array, num_classes: int) -> Array:
        return np.bincount(labels.astype(int), minlength=num_classes)

    table = []
    for name in CROWDS:
        said, known, unknown = probabilities(name)
        ours = confidence(*answer_log(said), np.vstack([known, unknown]))
        released = np.concatenate(get_active_learning_scores(said, known, unknown))
        with mock.patch.object(utils, "value_counts", counts):
            mended = np.concatenate(get_active_learning_scores(said, known, unknown))
        differences = [f"{np.abs(ours - each).max():.0e}" for each in (mended, released)]
        table.append([name, *differences, f"{stats.spearmanr(ours, released).statistic:.2f}"])
    header = ["largest difference, mended", "as released", "rank correlation, as released"]
    show(["crowd", *header], table)


def probabilities(name: str) -> tuple[Array, Array, Array]:
    """The answers about the pool, its out-of-fold probabilities, and those of the test rows."""
    X, _, X_test, _, said = prepared(name)
    first = said[np.arange(len(said)), np.isnan(said).argmin(axis=1)]
    model = LogisticRegression(max_iter=1000)
    known = cross_val_predict(model, X, first, method="predict_proba")
    return said, known, model.fit(X, first).predict_proba(X_test)


def answer_log(said: Array) -> tuple[Array, Array, Array]:
    """Each answer's row, annotator and label, from a table of rows by annotators."""
    rows, annotators = np.nonzero(~np.isnan(said))
    return rows, annotators, said[rows, annotators].astype(int)


def load(name: str) -> Data:
    return load_sources(Registry.installed(), name, ReadOptions())[0].data


def prepared(name: str) -> tuple[Array, Array, Array, Array, Array]:
    """The pool, the test part, and the answers about the pool."""
    data = load(name)
    pool = np.delete(np.arange(len(data.y)), data.test)
    preparation, X = Preparation(data.kind, "auto"), np.asarray(data.X)
    X_pool, X_test = preparation.fit_transform(X[pool]), preparation.transform(X[data.test])
    return X_pool, data.y[pool], X_test, data.y[data.test], data.answers[pool]


def show(header: list[str], rows: Iterable[list[str]]) -> None:
    timing.head(*header)
    for row in rows:
        timing.show(*row)
    print()


if __name__ == "__main__":
    parts = {"gains": gains, "consensus": merging, "cleanlab": against_cleanlab}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--without", nargs="*", default=[], help="Selectors to leave out.")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", help="A folder in which to store and resume the gains.")
    arguments = parser.parse_args()
    logging.getLogger("albench").setLevel(logging.ERROR)
    parts[arguments.part](arguments)
