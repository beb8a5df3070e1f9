"""How each selector stands against the reference and the others, on one data set."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from albench.analysis.curves import Curves, area, without_missing
from albench.analysis.paired import Difference, Test, holm, t_test, who_beats_whom
from albench.analysis.savings import RECALL, WORTH_SAYING, Saving, labels_saved


@dataclass(frozen=True)
class Total:
    """One of the goal's figures for a whole curve, over the repeats in which it is defined."""

    mean: float
    spread: float
    repeats: int


@dataclass(frozen=True)
class Target:
    """The score that savings are measured at, and the labels that the reference needs for it."""

    score: float
    reference_labels: float


@dataclass(frozen=True)
class Standing:
    selector: str
    repeats: int
    mean: list[float]
    """By budget, as is the standard deviation."""
    spread: list[float]
    area: float
    seconds: float
    gain: Difference | None
    """Of the area over the reference's, on complete pairs."""
    saving: Saving | None
    totals: dict[str, Total]

    @property
    def is_better(self) -> bool:
        return self.gain is not None and self.gain.finding == "better"

    @property
    def proven_saving(self) -> Saving | None:
        """The saving, if both its interval and the verdict bear it out."""
        if self.is_better and (saving := self.saving) and saving.clear:
            return saving if saving.share <= WORTH_SAYING else None
        return None


@dataclass(frozen=True, eq=False)
class Comparison:
    """The standings for one data set, condition and evaluator, best first."""

    curves: Curves
    standings: list[Standing]

    @cached_property
    def by_selector(self) -> dict[str, Standing]:
        return {each.selector: each for each in self.standings}

    @property
    def winner(self) -> Standing | None:
        """The best of those that beat the reference."""
        return next((each for each in self.standings if each.is_better), None)

    @property
    def target(self) -> Target | None:
        """If some repeats are missing, as seen by the selector that has the most."""
        fullest_first = sorted(self.standings, key=lambda each: -each.repeats)
        saving = next((each.saving for each in fullest_first if each.saving), None)
        return Target(saving.target, saving.reference_labels) if saving else None

    @cached_property
    def beats(self) -> dict[str, list[str]]:
        """The selectors that each is significantly better than.

        A pair with the reference keeps its verdict. The other pairs are corrected together,
        even those of selectors that a subset leaves out.
        """
        curves = self.curves
        pairs = combinations([name for name in curves.scores if name != curves.reference], 2)
        tests = holm({pair: test for pair in pairs if (test := paired_test(curves, *pair))})
        tests |= {
            (each.selector, curves.reference): each.gain for each in self.standings if each.gain
        }
        return who_beats_whom(curves.scores, tests)

    @cached_property
    def wins(self) -> dict[str, dict[str, int]]:
        """In how many repeats the first selector does better than the second."""
        areas = {
            name: self.curves.units.sign * self.curves.areas(name) for name in self.by_selector
        }
        return {
            one: {other: int(np.count_nonzero(ours > theirs)) for other, theirs in areas.items()}
            for one, ours in areas.items()
        }


def compare_with_reference(one_dataset: list[Curves]) -> list[Comparison]:
    """The tests on one data set are corrected together, whatever the condition and evaluator."""
    gains = holm(
        {
            (curves, selector): test
            for curves in one_dataset
            if curves.reference in curves.scores
            for selector in curves.scores
            if selector != curves.reference
            and (test := paired_test(curves, selector, curves.reference))
        }
    )
    found = []
    for curves in one_dataset:
        standings = [_standing(curves, name, gains.get((curves, name))) for name in curves.scores]
        # By the paired gain, since areas over different repeats do not compare.
        standings.sort(
            key=lambda each: (-(each.gain.mean if each.gain else 0), -curves.units.sign * each.area)
        )
        found.append(Comparison(curves, standings))
    return found


def paired_test(curves: Curves, one: str, other: str) -> Test | None:
    """None if no repeat has a result for both."""
    if not len(gains := without_missing(curves.gains(one, other))):
        return None
    return partial(t_test, gains, correlation=curves.overlap.correlation(one, other))


def _standing(curves: Curves, selector: str, gain: Difference | None) -> Standing:
    scores, budgets = curves.paired(selector, selector)[0], curves.dataset.budgets
    saving, sign = None, curves.units.sign
    if gain and len(budgets) > 1:
        ours, theirs = (sign * each for each in curves.paired(selector, curves.reference))
        saving = labels_saved(
            ours,
            theirs,
            budgets,
            gain.level,
            correlation=curves.overlap.correlation(selector, curves.reference),
            at_most=RECALL if curves.is_search else np.inf,
        )
        saving = replace(saving, target=sign * saving.target)
    return Standing(
        selector,
        repeats=len(scores),
        mean=scores.mean(axis=0).tolist(),
        spread=scores.std(axis=0, ddof=min(1, len(scores) - 1)).tolist(),
        area=float(area(scores, budgets).mean()),
        seconds=curves.seconds(selector),
        gain=gain,
        saving=saving,
        totals=_totals(curves, selector),
    )


def _totals(curves: Curves, selector: str) -> dict[str, Total]:
    found, outcomes = {}, curves.outcomes[selector].values()
    for name in curves.dataset.totals:
        if values := [each.totals[name] for each in outcomes if name in each.totals]:
            spread = np.std(values, ddof=min(1, len(values) - 1))
            found[name] = Total(float(np.mean(values)), float(spread), len(values))
    return found
