"""The kinds of figure, and the part of a study that they show."""

from dataclasses import replace
from typing import Literal, get_args

from albench.analysis.ranks import Ranking
from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.contracts.chart import Chart
from albench.errors import InputError
from albench.report import charts

Plot = Literal["curves", "differences", "time", "picks", "ranks", "sensitivity"]
WIDTHS = {"column": 3.3, "page": 6.8}
"""In inches; these fit the usual two-column styles."""


def inches(width: str | float | None) -> float | None:
    if width is None:
        return None
    try:
        if 2 <= (number := float(WIDTHS.get(str(width), width))) <= 50:
            return number
    except (TypeError, ValueError):
        pass
    raise InputError(f"The width must be column, page, or 2 to 50 inches; not '{width}'.")


def panels(summary: Summary, kind: Plot) -> list[Chart]:
    """One kind of chart for the whole study, each titled with where it is from."""
    if kind not in get_args(Plot):
        raise InputError(f"Unknown plot '{kind}'. Choose from: {', '.join(get_args(Plot))}.")
    if kind == "ranks" or (kind == "sensitivity" and summary.rankings):
        return [chart for each in summary.rankings for chart in across(summary, each, kind)]
    found = [(each, chart) for each in summary.comparisons for chart in within(each, kind)]
    if kind == "picks":
        return [chart for _, chart in found]
    return [replace(chart, title=each.curves.name) for each, chart in found]


def within(comparison: Comparison, kind: Plot) -> list[Chart]:
    if not comparison.standings:
        return []
    match kind:
        case "curves":
            return [charts.learning_curves(comparison)]
        case "differences":
            return [charts.differences(comparison)]
        case "time":
            return [charts.selection_time(comparison)]
        case "picks":
            return charts.pick_maps(comparison)
        case "sensitivity":
            return charts.sensitivity(comparison)
    return []


def across(summary: Summary, ranking: Ranking, kind: Plot) -> list[Chart]:
    found = charts.sensitivity_across(ranking, summary.run)
    if kind == "ranks":
        found = [charts.critical_differences(ranking, summary.run)]
    under = f", under {ranking.condition}" * bool(ranking.condition)
    return [replace(chart, title=chart.title + under) for chart in found]
