"""What changed between two runs of a study, as before and after an edit."""

from dataclasses import dataclass, replace

import numpy as np

from albench.analysis.curves import Curves, collect
from albench.analysis.paired import Difference, holm, t_test
from albench.analysis.units import Units
from albench.errors import InputError
from albench.experiment.records import Run


@dataclass(frozen=True)
class Change:
    dataset: str
    evaluator: str
    selector: str
    units: Units
    before: float
    after: float | None
    """The mean areas. None if the selector was asked for and no longer gives a result."""
    gain: Difference | None
    slowdown: float | None
    newly_failed: int

    @property
    def is_regression(self) -> bool:
        return self.newly_failed > 0 or (self.gain is not None and self.gain.finding == "worse")


def changes(before: Run, after: Run) -> list[Change]:
    """Pair the cells that both runs have. Times are shown but never judged: machines differ."""
    for name in (before.settings | after.settings).keys() - {"datasets"}:
        if before.settings.get(name) != after.settings.get(name):
            raise InputError(f"The studies differ in {name}, so their repeats do not pair up.")
    later = {(curves.dataset.name, curves.evaluator): curves for curves in collect(after)}
    found = [
        _change(old, new, selector, after)
        for old in collect(before)
        if (new := later.get((old.dataset.name, old.evaluator)))
        for selector in old.scores
        if selector in after.selectors
    ]
    if not found:
        raise InputError("The studies share no data set, evaluator and selector.")
    judged = iter(holm([change.gain for change in found if change.gain]))
    return [replace(change, gain=next(judged)) if change.gain else change for change in found]


def _change(old: Curves, new: Curves, selector: str, after: Run) -> Change:
    name = old.dataset.name
    if (old.dataset.digest, old.dataset.budgets) != (new.dataset.digest, new.dataset.budgets):
        raise InputError(f"{name} is not the same data in both studies, so repeats do not pair up.")
    was = old.areas(selector)
    failed = sum(
        (cell.dataset, cell.evaluator, cell.selector) == (name, old.evaluator, selector)
        and not np.isnan(was[cell.repeat : cell.repeat + 1]).all()
        for cell in after.failures
    )
    units = Units.of(old.dataset.metric, mean := float(np.nanmean(was)))
    change = Change(name, old.evaluator, selector, units, mean, None, None, None, failed)
    now = new.areas(selector) if selector in new.scores else was[:0]
    was, now = was[: len(now)], now[: len(was)]
    if not (both := ~np.isnan(was + now)).any():
        return change
    return replace(
        change,
        before=was[both].mean(),
        after=now[both].mean(),
        gain=t_test(old.sign * (now - was)[both]),
        slowdown=new.seconds[selector] / old.seconds[selector],
    )
