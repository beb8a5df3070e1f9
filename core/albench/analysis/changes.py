"""What changed between two runs of a study, as before and after an edit."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from msgspec import structs

from albench.analysis.curves import Curves, collect, without_missing
from albench.analysis.paired import Difference, holm, t_test
from albench.analysis.units import Units
from albench.contracts.types import Array
from albench.errors import InputError
from albench.experiment.pairing import same_data
from albench.experiment.records import Run

_AXES = {"datasets", "conditions"}
"""Settings that may differ, since cells are paired by them."""
_SCORE = Units("the score", percent=True, decimals=1, sign=1)


@dataclass(frozen=True)
class Change:
    where: str
    """The data set, evaluator and condition."""
    selector: str
    units: Units
    before: float
    newly_failed: int
    """The repeats that gave a result before, and now end without one."""
    after: float | None = None
    """The mean areas. None if the selector was asked for and no longer gives a result."""
    gain: Difference | None = None
    slowdown: float | None = None

    @property
    def is_regression(self) -> bool:
        return self.newly_failed > 0 or (self.gain is not None and self.gain.finding == "worse")


def changes(before: Run, after: Run) -> list[Change]:
    """Pair the cells that both runs have, in the first run's metric.

    The question is whether an edit changed the scores on these very rows, so the test makes no
    allowance for rows that repeats share. Times are shown but never judged: machines differ.
    """
    for name in (before.settings | after.settings).keys() - _AXES:
        if before.settings.get(name) != after.settings.get(name):
            raise InputError(f"The studies differ in {name}, so their repeats do not pair up.")
    earlier, later = (
        {(each.dataset.name, each.condition, each.evaluator): each for each in collect(run)}
        for run in (before, _in_metrics_of(before, after))
    )
    failed = Counter(
        (where, cell.selector)
        for cell in after.cells
        if cell.outcome and cell.outcome.status != "ok"
        if (old := earlier.get(where := (cell.dataset, cell.condition, cell.evaluator)))
        if cell.repeat in old.outcomes.get(cell.selector or "", ())
    )
    found = [
        _change(old, later[where], selector, failed[where, selector])
        for where, old in earlier.items()
        if where in later
        for selector in old.scores
        if selector in after.selectors
    ]
    if not found:
        raise InputError(
            "The studies share no result for one data set, condition, evaluator and selector."
        )
    found += _taken_together(found)
    gains = (without_missing(each) for _, each in found)
    tests = holm({k: partial(t_test, each) for k, each in enumerate(gains) if len(each)})
    return [replace(change, gain=tests.get(k)) for k, (change, _) in enumerate(found)]


def _in_metrics_of(before: Run, after: Run) -> Run:
    metrics, datasets = {info.name: info.metric for info in before.datasets}, []
    for info in after.datasets:
        if (metric := metrics.get(info.name, info.metric)) not in info.metrics:
            raise InputError(f"The studies differ in metric: the second did not record {metric}.")
        datasets.append(structs.replace(info, metric=metric))
    return structs.replace(after, datasets=datasets)


def _change(old: Curves, new: Curves, selector: str, failed: int) -> tuple[Change, Array]:
    """The change, as yet untested, and the gain by repeat; NaN unless both runs finished it."""
    if old.dataset.budgets != new.dataset.budgets or not same_data(old.dataset, new.dataset):
        name = old.dataset.name
        raise InputError(f"{name} is not the same data in both studies, so repeats do not pair up.")
    was = old.areas(selector)
    change = Change(old.name, selector, old.units, float(without_missing(was).mean()), failed)
    gains = np.full(len(was), np.nan)
    if not (both := sorted(old.outcomes[selector].keys() & new.outcomes.get(selector, {}).keys())):
        return change, gains
    was, now = was[both], new.areas(selector)[both]
    slowdown = new.seconds(selector) / old.seconds(selector) if old.seconds(selector) else None
    change = replace(change, before=was.mean(), after=now.mean(), slowdown=slowdown)
    gains[both] = old.units.sign * (now - was)
    return change, gains


def _taken_together(found: list[tuple[Change, Array]]) -> list[tuple[Change, Array]]:
    """Each selector's mean over its comparisons, which shows a loss that is small in every one."""
    by_selector = defaultdict(list)
    for change, gains in found:
        if change.units.percent and change.units.sign > 0 and change.after is not None:
            by_selector[change.selector].append(((change.before, change.after), gains))
    means = []
    for selector, group in by_selector.items():
        if len(group) > 1:
            areas, gains = (np.mean(each, axis=0) for each in zip(*group, strict=True))
            means.append((Change("All together", selector, _SCORE, areas[0], 0, areas[1]), gains))
    return means
