"""Learning curves, and the two numbers read off them: area and labels saved."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from albench.contracts.types import Array
from albench.experiment.metrics import direction
from albench.experiment.records import DatasetInfo, Run

_RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Curves:
    """All selectors' curves for one data set and evaluator, in the metric of the verdict."""

    dataset: DatasetInfo
    evaluator: str
    scores: dict[str, Array]
    """For each selector with a finished cell: shape (repeats, budgets), NaN where missing."""
    seconds: dict[str, float]
    """Mean selection time for a whole curve."""
    full_data: float | None
    """Mean score of the model trained on the whole pool."""

    @property
    def sign(self) -> int:
        return direction(self.dataset.metric)

    def areas(self, selector: str) -> Array:
        """The area under each repeat's curve; NaN where missing."""
        return area(self.scores[selector], self.dataset.budgets)

    def paired(self, one: str, other: str) -> tuple[Array, Array]:
        """Two selectors' curves, for the repeats that both finished."""
        both = ~np.isnan(self.scores[one][:, 0] + self.scores[other][:, 0])
        return self.scores[one][both], self.scores[other][both]


def collect(run: Run) -> list[Curves]:
    finished = defaultdict(list)
    for cell in run.cells:
        if cell.outcome and cell.outcome.status == "ok":
            finished[cell.dataset, cell.evaluator, cell.selector].append(
                (cell.repeat, cell.outcome)
            )
    found = []
    for info in run.datasets:
        for evaluator in info.evaluators:
            scores, seconds = {}, {}
            for selector in run.selectors:
                if cells := finished[info.name, evaluator, selector]:
                    scores[selector] = np.full((run.repeats, len(info.budgets)), np.nan)
                    for repeat, outcome in cells:
                        scores[selector][repeat] = outcome.scores[info.metric]
                    seconds[selector] = float(np.mean([sum(each.seconds) for _, each in cells]))
            full = [each.scores[info.metric][0] for _, each in finished[info.name, evaluator, None]]
            found.append(
                Curves(info, evaluator, scores, seconds, float(np.mean(full)) if full else None)
            )
    return found


def area(scores: Array, budgets: list[int]) -> Array:
    """The mean height of curves along their last axis, so that a flat curve at a scores a."""
    if len(budgets) == 1:
        return scores[..., 0]
    return np.asarray(np.trapezoid(scores, budgets) / (budgets[-1] - budgets[0]))


@dataclass(frozen=True)
class Saving:
    """How many times fewer labels a selector needs to reach random's final score."""

    labels: float | None
    """None if the score is not reached."""
    factor: float | None
    low: float | None
    """The ends of the factor's 95% interval; None where the score is not reached."""
    high: float | None


def labels_saved(scores: Array, reference: Array, budgets: list[int]) -> Saving:
    """Read off the mean curves, higher being better, with a paired bootstrap over repeats.

    Crossings of single repeats would reward noise: random would save labels against itself.
    """
    n = len(scores)
    resampled = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _RESAMPLES)
    weights = np.vstack([np.ones(n), resampled]) / n
    ours, theirs = (np.maximum.accumulate(weights @ each, axis=1) for each in (scores, reference))
    needed = _first_reaching(ours, theirs[:, -1], budgets)
    factors = _first_reaching(theirs, theirs[:, -1], budgets) / needed
    low, high = np.quantile(factors[1:], [0.025, 0.975], method="nearest")
    labels = float(needed[0]) if factors[0] else None
    return Saving(labels, float(factors[0]) or None, float(low) or None, float(high) or None)


def _first_reaching(curves: Array, targets: Array, budgets: list[int]) -> Array:
    """Where each rising curve first meets its target, interpolated; infinite if never."""
    x, each = np.asarray(budgets), np.arange(len(curves))
    met = curves >= (targets - 1e-12 * np.abs(targets))[:, None]
    after = met.argmax(axis=1)
    before = np.maximum(after - 1, 0)
    rise = curves[each, after] - curves[each, before]
    share = np.minimum((targets - curves[each, before]) / np.where(rise > 0, rise, np.inf), 1)
    return np.where(met[:, -1], x[before] + share * (x[after] - x[before]), np.inf)
