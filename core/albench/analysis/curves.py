"""The learning curves of a run, gathered for comparing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from albench.analysis.overlap import Overlap
from albench.analysis.units import Units
from albench.contracts.types import Array
from albench.experiment.records import DatasetInfo, Outcome, Run


@dataclass(frozen=True, eq=False)
class Curves:
    """All selectors' curves for one data set, condition and evaluator."""

    run: Run
    dataset: DatasetInfo
    condition: str
    evaluator: str
    outcomes: dict[str, dict[int, Outcome]]
    """By selector and repeat, for the cells that finished."""
    full_data: float | None
    """Mean score of the model trained on the whole pool."""

    @property
    def name(self) -> str:
        """As in "wine with ridge under noisy[rate=0.3]"."""
        return self.name_without_condition + (f" under {self.condition}" if self.condition else "")

    @property
    def name_without_condition(self) -> str:
        return self.dataset.name + (f" with {self.evaluator}" if self.run.scores_model else "")

    @property
    def reference(self) -> str:
        return self.run.reference

    @property
    def is_search(self) -> bool:
        """Whether the curves are the share of the positives found."""
        return not self.run.scores_model and self.dataset.metric == "found"

    @cached_property
    def scores(self) -> dict[str, Array]:
        """By selector, in the verdict's metric: shape (repeats, budgets), NaN where missing."""
        found = {}
        for selector, repeats in self.outcomes.items():
            found[selector] = np.full((self.run.repeats, len(self.dataset.budgets)), np.nan)
            for repeat, outcome in repeats.items():
                found[selector][repeat] = outcome.scores[self.dataset.metric]
        return found

    @cached_property
    def units(self) -> Units:
        sizes = [abs(float(np.nanmean(scores))) for scores in self.scores.values()]
        metric = self.dataset.metric
        return Units.for_metric(
            metric, self.dataset.metrics[metric], float(np.median(sizes or [1]))
        )

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.dataset, self.outcomes, self.run.afresh)

    def seconds(self, selector: str) -> float:
        """Mean selection time for a whole curve."""
        return float(np.mean([sum(each.seconds) for each in self.outcomes[selector].values()]))

    def areas(self, selector: str) -> Array:
        """The area under each repeat's curve; NaN where missing."""
        return area(self.scores[selector], self.dataset.budgets)

    def gains(self, one: str, other: str) -> Array:
        """How much better the first selector's area is in each repeat; NaN where missing."""
        return self.units.sign * area(self.scores[one] - self.scores[other], self.dataset.budgets)

    def paired(self, one: str, other: str) -> tuple[Array, Array]:
        """Two selectors' curves, for the repeats that both finished."""
        both = ~np.isnan(self.scores[one][:, 0] + self.scores[other][:, 0])
        return self.scores[one][both], self.scores[other][both]


def collect(run: Run) -> list[Curves]:
    """Ordered by data set, condition and evaluator; without those that have no cell at all."""
    asked = {(cell.dataset, cell.condition, cell.evaluator) for cell in run.cells}
    finished: dict[tuple[str | None, ...], dict[int, Outcome]] = defaultdict(dict)
    for cell in run.cells:
        if cell.outcome and cell.outcome.status == "ok":
            key = cell.dataset, cell.condition, cell.evaluator, cell.selector
            finished[key][cell.repeat] = cell.outcome
    found = []
    for info in run.datasets:
        for condition, evaluator in product(run.conditions, info.evaluators):
            if (where := (info.name, condition, evaluator)) not in asked:
                continue
            outcomes = {name: own for name in run.selectors if (own := finished[*where, name])}
            full = [each.scores[info.metric][0] for each in finished[*where, None].values()]
            full_data = float(np.mean(full)) if full else None
            found.append(Curves(run, info, condition, evaluator, outcomes, full_data))
    return found


def differing(several: Sequence[Curves]) -> dict[str, list[str]]:
    """What tells these apart: each one's data set, model and condition, unless all share it."""
    facts = {
        "data set": [each.dataset.name for each in several],
        "model": [each.evaluator for each in several],
        "condition": [each.condition or "default" for each in several],
    }
    return {kind: names for kind, names in facts.items() if len(set(names)) > 1}


def short_names(several: Sequence[Curves]) -> list[str]:
    """As in "wine, ridge": names that leave out what all share."""
    names = [", ".join(parts) for parts in zip(*differing(several).values(), strict=True)]
    return names or [each.name for each in several]


def area(scores: Array, budgets: list[int]) -> Array:
    """The mean height of curves along their last axis, so that a flat curve at a scores a."""
    if len(budgets) == 1:
        return scores[..., 0]
    return np.asarray(np.trapezoid(scores, budgets) / (budgets[-1] - budgets[0]))


def without_missing(values: Array) -> Array:
    """A repeat that is missing has NaN."""
    return np.asarray(values[~np.isnan(values)])
