"""How each selector stands against random and against the others, on one data set."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from albench.analysis.curves import Curves, Saving, area, labels_saved
from albench.analysis.paired import Difference, holm, t_test
from albench.contracts.types import Array
from albench.experiment.records import REFERENCE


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
    """Of the area over random's, on complete pairs."""
    saving: Saving | None


@dataclass(frozen=True, eq=False)
class Table:
    """The standings for one data set and evaluator, best first."""

    curves: Curves
    standings: list[Standing]

    def duels(self) -> dict[tuple[str, str], tuple[float, Difference]]:
        """For each pair, better first: the share of repeats that it won, and the test."""
        pairs = combinations([standing.selector for standing in self.standings], 2)
        gains = {pair: gain for pair in pairs if len(gain := _gains(self.curves, *pair))}
        tests = holm([t_test(gain) for gain in gains.values()])
        shares = [float((np.sign(gain).mean() + 1) / 2) for gain in gains.values()]
        return dict(zip(gains, zip(shares, tests, strict=True), strict=True))


def tables(one_dataset: list[Curves]) -> list[Table]:
    """All comparisons with random on one data set form one family, whatever the evaluator."""
    gains = {
        (curves.evaluator, selector): gain
        for curves in one_dataset
        if REFERENCE in curves.scores
        for selector in curves.scores
        if selector != REFERENCE and len(gain := _gains(curves, selector, REFERENCE))
    }
    tests = dict(zip(gains, holm([t_test(gain) for gain in gains.values()]), strict=True))
    found = []
    for curves in one_dataset:
        standings = [
            _standing(curves, selector, tests.get((curves.evaluator, selector)))
            for selector in curves.scores
        ]
        # By the paired gain, since areas over different repeats do not compare.
        standings.sort(
            key=lambda each: (-(each.gain.mean if each.gain else 0), -curves.sign * each.area)
        )
        found.append(Table(curves, standings))
    return found


def _gains(curves: Curves, one: str, other: str) -> Array:
    ours, theirs = curves.paired(one, other)
    return curves.sign * area(ours - theirs, curves.dataset.budgets)


def _standing(curves: Curves, selector: str, gain: Difference | None) -> Standing:
    scores, budgets = curves.paired(selector, selector)[0], curves.dataset.budgets
    saving = None
    if gain and len(budgets) > 1:
        ours, theirs = curves.paired(selector, REFERENCE)
        saving = labels_saved(curves.sign * ours, curves.sign * theirs, budgets)
    return Standing(
        selector,
        repeats=len(scores),
        mean=scores.mean(axis=0).tolist(),
        spread=scores.std(axis=0, ddof=min(1, len(scores) - 1)).tolist(),
        area=float(area(scores, budgets).mean()),
        seconds=curves.seconds[selector],
        gain=gain,
        saving=saving,
    )
