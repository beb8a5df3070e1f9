"""Comparing selectors across data sets, with the data sets as the units (Demšar, 2006)."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy import stats

from albench.analysis.paired import LEVEL, Difference, holm, signed_rank_test
from albench.analysis.standings import Table
from albench.contracts.types import Array
from albench.experiment.records import REFERENCE


@dataclass(frozen=True)
class Ranking:
    datasets: int
    mean_ranks: dict[str, float]
    """Best first; 1 is the best possible."""
    friedman_p: float | None
    """None with two selectors."""
    gains: dict[str, Difference]
    """Against random: Wilcoxon's test with Holm's correction."""
    cliques: list[list[str]]
    """Runs of neighbours in rank among which no pair differs significantly."""
    left_out: list[str]
    """Selectors that lack a result on some data set."""


def rank_tables(tables: list[Table]) -> Ranking | None:
    """A data set's value is the gain in area over random, averaged over evaluators."""
    by_dataset: dict[str, list[dict[str, float]]] = defaultdict(list)
    for table in tables:
        if gains := {each.selector: each.gain.mean for each in table.standings if each.gain}:
            unit = 1.0
            if table.curves.dataset.task == "regression":  # an error is in the target's units
                unit = abs(float(np.nanmean(table.curves.areas(REFERENCE)))) or 1
                unit = 1 if table.curves.dataset.metric == "r2" else unit
            relative = {name: gain / unit for name, gain in gains.items()}
            by_dataset[table.curves.dataset.name].append({REFERENCE: 0.0} | relative)
    every = [gains for group in by_dataset.values() for gains in group]
    names = list(dict.fromkeys(each.selector for table in tables for each in table.standings))
    complete = [name for name in names if all(name in gains for gains in every)]
    if len(by_dataset) < 2 or len(complete) < 2:
        return None
    values = {
        name: np.array([np.mean([gains[name] for gains in group]) for group in by_dataset.values()])
        for name in complete
    }
    return rank(values, [name for name in names if name not in complete])


def rank(values: dict[str, Array], left_out: list[str] | None = None) -> Ranking:
    """Rank selectors by one value for each data set, higher being better."""
    matrix = np.round(list(values.values()), 12)
    means = stats.rankdata(-matrix, axis=0).mean(axis=1)
    mean_ranks = dict(sorted(zip(values, means.tolist(), strict=True), key=lambda item: item[1]))
    friedman = None
    if len(values) > 2:
        differ = np.ptp(matrix, axis=0).any()
        friedman = float(stats.friedmanchisquare(*matrix).pvalue) if differ else 1.0

    def compare(pairs: list[tuple[str, str]]) -> list[Difference]:
        tests = holm([signed_rank_test(values[one] - values[other]) for one, other in pairs])
        if friedman is not None and friedman >= LEVEL:
            return [replace(test, finding="inconclusive") for test in tests]
        return tests

    rivals = [name for name in mean_ranks if name != REFERENCE]
    gains = dict(zip(rivals, compare([(name, REFERENCE) for name in rivals]), strict=True))
    pairs = list(combinations(mean_ranks, 2))
    tests = zip(pairs, compare(pairs), strict=True)
    apart = {pair for pair, test in tests if test.finding != "inconclusive"}
    cliques = _cliques(list(mean_ranks), apart)
    return Ranking(matrix.shape[1], mean_ranks, friedman, gains, cliques, left_out or [])


def _cliques(order: list[str], apart: set[tuple[str, str]]) -> list[list[str]]:
    cliques, reached = [], 0
    for first in range(len(order)):
        end = first + 1
        while end < len(order) and all(
            (name, order[end]) not in apart for name in order[first:end]
        ):
            end += 1
        if end > max(reached, first + 1):
            cliques.append(order[first:end])
            reached = end
    return cliques
