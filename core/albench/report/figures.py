"""The kinds of figure, and the part of a study that they show."""

from dataclasses import replace
from typing import Literal, get_args

from albench.analysis.curves import short_names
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
    """One kind of chart for the whole study, each titled with what tells it from the others."""
    if kind not in get_args(Plot):
        raise InputError(f"Unknown plot '{kind}'. Choose from: {', '.join(get_args(Plot))}.")
    if kind == "ranks" or (kind == "sensitivity" and summary.rankings):
        return [chart for each in summary.rankings for chart in of_ranking(summary, each, kind)]
    drawn = {
        each.curves: found
        for each in summary.comparisons
        if (found := of_comparison(summary, each, kind))
    }
    if kind == "picks" and len(drawn) == 1:
        return next(iter(drawn.values()))
    return [
        replace(chart, title=f"{chart.title} ({name})" if kind == "picks" else name)
        for name, found in zip(short_names(list(drawn)), drawn.values(), strict=True)
        for chart in found
    ]


def of_comparison(summary: Summary, comparison: Comparison, kind: Plot) -> list[Chart]:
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
            return charts.sensitivity(comparison, summary)
    return []


def of_ranking(summary: Summary, ranking: Ranking, kind: Plot) -> list[Chart]:
    if kind == "ranks":
        found = [charts.critical_differences(ranking, summary.run)]
    else:
        found = charts.sensitivity_across(ranking, summary)
    under = f", under {ranking.condition}" * bool(ranking.condition)
    return [replace(chart, title=chart.title + under) for chart in found]
