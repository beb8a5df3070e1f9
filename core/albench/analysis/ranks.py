"""Comparing selectors across data sets, with the data sets as the units (Demšar, 2006)."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

import numpy as np
from scipy import special

from albench.analysis.paired import (
    LEVEL,
    MIN_PAIRS,
    Difference,
    holm,
    signed_rank_test,
    who_beats_whom,
)
from albench.analysis.savings import WORTH_SAYING
from albench.analysis.standings import Comparison, Standing
from albench.contracts.types import Array
from albench.errors import InputError
from albench.experiment.records import REFERENCE


@dataclass(frozen=True)
class Ranking:
    datasets: int
    """A family counts once."""
    mean_ranks: dict[str, float]
    """Best first; 1 is the best possible."""
    friedman_p: float | None
    """Whether the ranks differ at all. No verdict rests on it. None with two selectors."""
    gains: dict[str, Difference]
    """Against the reference: Wilcoxon's one-sided test with Holm's correction."""
    cliques: list[list[str]]
    """Runs of neighbours in rank among which no pair differs significantly."""
    left_out: list[str]
    """Selectors that lack a result on some data set."""
    needed: int
    """The fewest data sets that can give a verdict, if one selector wins on them all."""
    wins: dict[str, dict[str, int]]
    """On how many data sets the first selector does better than the second."""
    beats: dict[str, list[str]]
    """The selectors that each is significantly better than."""
    reference: str
    condition: str = ""
    label_shares: dict[str, float] = field(default_factory=dict)
    """The labels that a selector needs over those that the reference needs, on the median data
    set. One that does not reach the reference's final score there is left out."""

    @property
    def proven_shares(self) -> dict[str, float]:
        """The ``label_shares`` of those that beat the reference and save labels."""
        return {
            name: self.label_shares[name]
            for name, gain in self.gains.items()
            if gain.finding == "better" and self.label_shares.get(name, 1) <= WORTH_SAYING
        }

    @property
    def has_enough_datasets(self) -> bool:
        return self.datasets >= self.needed

    @property
    def winner(self) -> str | None:
        """The best ranked of those that beat the reference."""
        return next((name for name, gain in self.gains.items() if gain.finding == "better"), None)


def rank(
    values: dict[str, Array], left_out: list[str] | None = None, *, reference: str = REFERENCE
) -> Ranking:
    """Rank selectors by one value for each data set, higher being better.

    Each is also tested against ``reference``, which may be any of them.
    """
    if reference not in values:
        raise InputError(f"The reference '{reference}' is not among: {', '.join(values)}.")
    return replace(_rank_together({"": values}, reference)[0], left_out=left_out or [])


def rank_by_condition(comparisons: list[Comparison]) -> list[Ranking]:
    """One ranking for each condition under which two families of data sets have results."""
    by_condition = defaultdict(list)
    for each in comparisons:
        by_condition[each.curves.condition].append(each)
    values = {name: own for name, group in by_condition.items() if (own := _family_gains(group))}
    found = []
    for ranking in _rank_together(values, comparisons[0].curves.reference) if values else ():
        group = by_condition[ranking.condition]
        ran = dict.fromkeys(name for each in group for name in each.curves.scores)
        left_out = [name for name in ran if name not in ranking.mean_ranks]
        shares = {
            name: typical_share((each, each.by_selector.get(name)) for each in group)
            for name in ranking.gains
        }
        reached = {name: share for name, share in shares.items() if share}
        found.append(replace(ranking, left_out=left_out, label_shares=reached))
    return found


def typical_share(standings: Iterable[tuple[Comparison, Standing | None]]) -> float | None:
    """The median of ``Saving.share`` over families of data sets, if it is finite."""
    families = defaultdict(list)
    for comparison, standing in standings:
        if standing and standing.saving:
            families[_family(comparison)].append(standing.saving.share)
    share = statistics.median([*map(statistics.median, families.values())] or [math.inf])
    return share if math.isfinite(share) else None


def _family(comparison: Comparison) -> str:
    return comparison.curves.dataset.family or comparison.curves.dataset.name


def is_relative(comparison: Comparison) -> bool:
    """A score in the data's own units counts across data sets as a share of the reference's."""
    return not comparison.curves.units.percent and comparison.curves.dataset.metric != "r2"


def _family_gains(comparisons: list[Comparison]) -> dict[str, Array] | None:
    """By selector: each family's gain, averaged over its data sets and evaluators."""
    families: dict[str, list[dict[str, float]]] = defaultdict(list)
    for comparison in comparisons:
        curves = comparison.curves
        if gains := {each.selector: each.gain.mean for each in comparison.standings if each.gain}:
            unit = abs(np.nanmean(curves.areas(curves.reference))) if is_relative(comparison) else 1
            gains = {name: float(gain / (unit or 1)) for name, gain in gains.items()}
            families[_family(comparison)].append({curves.reference: 0} | gains)
    if len(families) < 2:
        return None
    every = [gains for family in families.values() for gains in family]
    values = {
        name: np.array([np.mean([gains[name] for gains in family]) for family in families.values()])
        for name in every[0]
        if all(name in gains for gains in every)
    }
    return values if len(values) > 1 else None


def _rank_together(by_condition: Mapping[str, dict[str, Array]], reference: str) -> list[Ranking]:
    """Tests are corrected across conditions: those against the reference, and the rest apart."""
    tests = holm(
        {
            (condition, name): partial(signed_rank_test, values[name] - values[reference])
            for condition, values in by_condition.items()
            for name in values
            if name != reference
        }
    )
    other_tests = holm(
        {
            (condition, one, other): partial(signed_rank_test, values[one] - values[other])
            for condition, values in by_condition.items()
            for one, other in combinations([name for name in values if name != reference], 2)
        }
    )
    # A clean sweep of n data sets has p = 1 / 2^n.
    needed = max(MIN_PAIRS, math.floor(math.log2(max(len(tests), 1) / LEVEL)) + 1)
    found = []
    for condition, values in by_condition.items():
        matrix = np.round(list(values.values()), 12)
        ranks = _ranks(matrix)
        means = ranks.mean(axis=1).tolist()
        mean_ranks = dict(sorted(zip(values, means, strict=True), key=lambda item: item[1]))
        gains = {name: tests[condition, name] for name in mean_ranks if name != reference}
        pairs = {(a, b): test for (under, a, b), test in other_tests.items() if under == condition}
        beats = who_beats_whom(values, pairs | {(name, reference): gains[name] for name in gains})
        counts = (matrix[:, None] > matrix).sum(axis=2).tolist()
        wins = [dict(zip(values, row, strict=True)) for row in counts]
        found.append(
            Ranking(
                datasets=matrix.shape[1],
                mean_ranks=mean_ranks,
                friedman_p=_friedman_p(ranks),
                gains=gains,
                cliques=_cliques(list(mean_ranks), beats),
                left_out=[],
                needed=needed,
                wins=dict(zip(values, wins, strict=True)),
                beats=beats,
                reference=reference,
                condition=condition,
            )
        )
    return found


def _ranks(matrix: Array) -> Array:
    """Within each column, 1 for the highest. Ties share their mean rank."""
    higher, equal = (matrix[:, None] > matrix).sum(axis=0), (matrix[:, None] == matrix).sum(axis=0)
    return np.asarray(higher + (equal + 1) / 2)


def _friedman_p(ranks: Array) -> float | None:
    """Friedman's test, in the form that allows for ties. A row is a selector."""
    if (selectors := len(ranks)) < 3:
        return None
    centred = ranks - (selectors + 1) / 2
    statistic = (selectors - 1) * np.sum(centred.sum(axis=1) ** 2) / (np.sum(centred**2) or 1)
    return float(special.chdtrc(selectors - 1, statistic))


def _cliques(order: list[str], beats: dict[str, list[str]]) -> list[list[str]]:
    cliques, reached = [], 0
    for first in range(len(order)):
        end = first + 1
        while end < len(order) and all(
            name not in beats[order[end]] and order[end] not in beats[name]
            for name in order[first:end]
        ):
            end += 1
        if end > max(reached, first + 1):
            cliques.append(order[first:end])
            reached = end
    return cliques
