"""The figures of a report."""

import math
from dataclasses import replace

import numpy as np

from albench.analysis.curves import Curves
from albench.analysis.paired import MIN_FOR_INTERVAL, Difference, margin_of_error
from albench.analysis.ranks import Ranking
from albench.analysis.recommendation import Recommendation
from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.analysis.sweeps import Sweep
from albench.analysis.units import POINTS, Units, budget_name
from albench.contracts.chart import Chart, Series
from albench.contracts.types import Array
from albench.experiment.records import Run

_BAND = "95% interval"
_MOST_CLASSES = 8
"""With more classes, a map shows the pool in one colour."""
_MOST_DOTS = 10_000
"""In all the maps of a comparison together. Beyond that, they show a sample of the pool."""
_MOST_PICKS = 50
"""A map shows early picks. Later on, the picks cover the pool whoever chose them."""


def learning_curves(comparison: Comparison) -> Chart:
    curves, units = comparison.curves, comparison.curves.units
    scores = {name: curves.paired(name, name)[0] for name in comparison.by_selector}
    series = [_curve(curves, name, each) for name, each in scores.items()]
    if curves.full_data is not None:
        series.append(_level(curves, "full data", units.factor * curves.full_data))
    least = 0 if all(each.min() >= 0 for each in scores.values()) else -math.inf
    most = units.factor if units.percent or curves.dataset.metric == "r2" else math.inf
    title = "Learning curves" if curves.run.scores_model else "Progress"
    return replace(_by_budget(curves, title, units.title, series), y_bounds=(least, most))


def recommended(found: Recommendation) -> Chart:
    return replace(
        learning_curves(found.comparison), title="What the learner and the picks each add"
    )


def differences(comparison: Comparison) -> Chart:
    """Signed as in the tables: above zero is better, whichever way the metric points."""
    curves, units = comparison.curves, comparison.curves.units
    series = [
        _curve(curves, name, units.sign * np.subtract(*curves.paired(name, curves.reference)))
        for name in (each.selector for each in comparison.standings if each.gain)
    ]
    series.append(_level(curves, curves.reference, 0))
    title = f"Gain over {curves.reference} on the same splits; up is better"
    return _by_budget(curves, title, _gain_label(units), series)


def selection_time(comparison: Comparison) -> Chart:
    run, units = comparison.curves.run, comparison.curves.units
    series = [
        Series(name, [each.seconds], [units.factor * each.area], "points", palette_place(run, name))
        for name, each in comparison.by_selector.items()
    ]
    title = f"Mean {units.name} against selection time"
    return Chart(title, "seconds for one curve", units.title, series, log_x=True)


def pick_maps(comparison: Comparison) -> list[Chart]:
    """For each selector, its picks in the first repeat under the first condition."""
    curves, info, run = comparison.curves, comparison.curves.dataset, comparison.curves.run
    if info.map is None or curves.condition != run.conditions[0]:
        return []
    x, y, labels = np.array(info.map.x), np.array(info.map.y), np.array(info.map.labels)
    sample = np.random.default_rng(0).permutation(len(x)) < _MOST_DOTS / len(curves.outcomes)
    groups = {"pool": sample}
    if 0 < len(info.classes) <= _MOST_CLASSES:
        groups = {f"class {name}": sample & (labels == k) for k, name in enumerate(info.classes)}
    clouds = [
        Series(name, x[rows].tolist(), y[rows].tolist(), "cloud", k)
        for k, (name, rows) in enumerate(groups.items())
    ]
    steps = max(1, sum(budget <= min(_MOST_PICKS, info.pool_rows / 4) for budget in info.budgets))
    name = f"picks at a budget of {info.budgets[steps - 1]:,}"
    found = []
    for selector, repeats in curves.outcomes.items():
        if selector in comparison.by_selector and (first := repeats.get(0)):
            picks = first.picks[steps - 1 if selector in run.afresh else 0 : steps]
            shown = np.isin(info.map.rows, [row for new in picks for row in new])
            points = Series(name, x[shown].tolist(), y[shown].tolist(), "points")
            found.append(Chart(selector, "", "", [*clouds, points]))
    return found


def critical_differences(ranking: Ranking, run: Run) -> Chart:
    """A row for each selector. A bar at the right joins those that cannot be told apart."""
    count = len(ranking.wins)  # of all that were ranked, shown or not
    rows = {name: -row for row, name in enumerate(ranking.mean_ranks)}
    series = [
        Series(name, [rank], [rows[name]], "points", palette_place(run, name))
        for name, rank in ranking.mean_ranks.items()
    ]
    gap = 0.06 * count
    for level, clique in enumerate(ranking.cliques, 1):
        ends = [rows[clique[0]] + 0.2, rows[clique[-1]] - 0.2]
        series.append(Series("not told apart", [count + gap * level] * 2, ends, "bar"))
    return Chart(
        "Mean ranks and critical differences",
        "mean rank (1 is best)",
        "",
        series,
        x_range=(1 - gap, count + gap * (len(ranking.cliques) + 1)),
        x_ticks=range(1, count + 1, 1 + count // 9),
        y_names=list(rows),
        legend=False,
        note="A bar joins selectors that Wilcoxon's test with Holm's correction cannot tell apart.",
    )


def sensitivity(comparison: Comparison, summary: Summary) -> list[Chart]:
    """For each swept parameter, the gain at each of its values."""
    units = comparison.curves.units
    gains = {each.selector: each.gain for each in comparison.standings if each.gain}
    return [
        _sweep(comparison.curves.reference, each, gains, units, _gain_label(units))
        for each in summary.sweeps_among(gains)
    ]


def sensitivity_across(ranking: Ranking, summary: Summary) -> list[Chart]:
    """The same for the typical gain across data sets. Its interval is uneven, so has no band."""
    gains = {
        name: replace(gain, mean=gain.typical or 0, high=None)
        for name, gain in ranking.gains.items()
    }
    label = "typical gain (points)"
    return [
        _sweep(ranking.reference, each, gains, POINTS, label)
        for each in summary.sweeps_among(gains)
    ]


def _sweep(
    reference: str, sweep: Sweep, gains: dict[str, Difference], units: Units, label: str
) -> Chart:
    """The values stand at even steps, since they may be words, or 0 among powers of ten."""
    series, last = [], len(sweep.values) - 1
    for colour, (name, line) in enumerate(sweep.lines.items()):
        found = {x: gains[line[value]] for x, value in enumerate(sweep.values) if value in line}
        y = [units.factor * gain.mean for gain in found.values()]
        margins = [gain.margin for gain in found.values()]
        band = [] if None in margins else [units.factor * (each or 0) for each in margins]
        series.append(Series(name, list(found), y, "curve", colour, band))
    series.append(Series(reference, [0, last], [0, 0], "guide"))
    ticks = range(0, last + 1, 1 + last // 8)
    return Chart(
        f"Sensitivity of {sweep.name} to {sweep.parameter}; up is better",
        sweep.parameter,
        label,
        series,
        x_ticks=ticks,
        x_names=[sweep.values[tick] for tick in ticks],
        band_name=_BAND,
    )


def palette_place(run: Run, selector: str) -> int | None:
    """A selector's place in the palette, the same in every figure."""
    rivals = [name for name in run.selectors if name != run.reference]
    return rivals.index(selector) if selector in rivals else None


def _by_budget(curves: Curves, title: str, y_label: str, series: list[Series]) -> Chart:
    """Budgets that grow by factors get a logarithmic axis."""
    budgets = curves.dataset.budgets
    log_x = len(budgets) > 2 and 4 * float(np.median(budgets)) < budgets[-1]
    return Chart(title, budget_name(curves.dataset), y_label, series, log_x, band_name=_BAND)


def _gain_label(units: Units) -> str:
    return f"{'gain' if units.sign > 0 else 'drop'} in {units.name}" + " (points)" * units.percent


def _curve(curves: Curves, selector: str, scores: Array) -> Series:
    scores, colour = curves.units.factor * scores, palette_place(curves.run, selector)
    band = margin_of_error(scores).tolist() if len(scores) >= MIN_FOR_INTERVAL else []
    mean = scores.mean(axis=0).tolist()
    return Series(selector, curves.dataset.budgets, mean, "curve", colour, band)


def _level(curves: Curves, name: str, value: float) -> Series:
    """With one budget, the line reaches a little to either side of it."""
    first, last = curves.dataset.budgets[0], curves.dataset.budgets[-1]
    ends = [first, last] if first < last else [first - 1, last + 1]
    return Series(name, ends, [value, value], "guide")
