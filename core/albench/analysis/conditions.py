"""How each selector's gain over the reference holds up from one condition to another."""

from dataclasses import dataclass
from functools import partial

from albench.analysis.curves import Curves, without_missing
from albench.analysis.paired import Difference, Test, holm, t_test
from albench.analysis.standings import Comparison


@dataclass(frozen=True)
class GainUnderCondition:
    selector: str
    condition: str
    gain: Difference
    """Over the reference under the same condition."""
    change: Difference | None
    """This gain minus the gain under the first condition, repeat by repeat."""


@dataclass(frozen=True, eq=False)
class Robustness:
    """The gains on one data set with one evaluator, by selector and then by condition."""

    first: Curves
    """The curves under the first condition."""
    gains: list[GainUnderCondition]


def across_conditions(comparisons: list[Comparison]) -> list[Robustness]:
    """Nothing, unless the study has several conditions."""
    alike: dict[tuple[str, str], list[Comparison]] = {}
    for each in comparisons:
        alike.setdefault((each.curves.dataset.name, each.curves.evaluator), []).append(each)
    found = [_robustness(group) for group in alike.values() if len(group) > 1]
    return [each for each in found if each.gains]


def _robustness(comparisons: list[Comparison]) -> Robustness:
    first = comparisons[0].curves
    gains: dict[str, dict[Curves, Difference]] = {}
    for comparison in comparisons:
        for each in comparison.standings:
            if each.gain:
                gains.setdefault(each.selector, {})[comparison.curves] = each.gain
    changes = holm(
        {
            (selector, curves): test
            for selector, own in gains.items()
            for curves in own
            if first in own and curves is not first and (test := _change(selector, first, curves))
        }
    )
    return Robustness(
        first,
        [
            GainUnderCondition(selector, curves.condition, gain, changes.get((selector, curves)))
            for selector, own in gains.items()
            for curves, gain in own.items()
        ],
    )


def _change(selector: str, first: Curves, other: Curves) -> Test | None:
    changes = without_missing(
        other.gains(selector, first.reference) - first.gains(selector, first.reference)
    )
    correlation = max(
        each.overlap.correlation(selector, first.reference) for each in (first, other)
    )
    return partial(t_test, changes, correlation=correlation) if len(changes) else None
