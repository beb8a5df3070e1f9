"""The figures of a report."""

from dataclasses import replace

import numpy as np

from albench.analysis.paired import margin_of_error
from albench.analysis.ranks import Ranking
from albench.analysis.standings import Table
from albench.analysis.verdict import units_of
from albench.contracts.chart import Chart, Series
from albench.contracts.types import Array
from albench.experiment.records import REFERENCE, Run


def learning_curves(table: Table, run: Run) -> Chart:
    curves, units = table.curves, units_of(table)
    series = [
        _curve(table, run, each.selector, curves.paired(each.selector, each.selector)[0])
        for each in table.standings
    ]
    if curves.full_data is not None:
        series.append(_level(table, "full data", units.factor * curves.full_data))
    return Chart("Learning curves, with 95% bands", "labels", units.title, series)


def differences(table: Table, run: Run) -> Chart:
    series = [
        _curve(
            table, run, each.selector, np.subtract(*table.curves.paired(each.selector, REFERENCE))
        )
        for each in table.standings
        if each.gain
    ]
    series.append(_level(table, REFERENCE, 0))
    title = "Paired difference from random, with 95% bands"
    return Chart(title, "labels", f"difference in {units_of(table).title}", series)


def cost(table: Table, run: Run) -> Chart:
    units = units_of(table)
    series = [
        Series(
            each.selector,
            [each.seconds],
            [units.factor * each.area],
            "points",
            place(run, each.selector),
        )
        for each in table.standings
    ]
    title = f"Mean {units.name} against selection time"
    return Chart(title, "seconds for one curve", units.title, series, log_x=True)


def pick_maps(table: Table, run: Run) -> list[Chart]:
    """For each selector, its picks at the last budget of the first repeat."""
    info = table.curves.dataset
    if info.map is None:
        return []
    x, y, labels = np.array(info.map.x), np.array(info.map.y), np.array(info.map.labels)
    clouds = [Series("pool", x.tolist(), y.tolist(), "cloud")]
    if 0 < len(info.classes) <= 8:
        clouds = [
            Series(name, x[labels == k].tolist(), y[labels == k].tolist(), "cloud", k)
            for k, name in enumerate(info.classes)
        ]
    found, first = [], (info.name, table.curves.evaluator, 0)
    for cell in run.cells:
        wanted = (cell.dataset, cell.evaluator, cell.repeat) == first
        if wanted and cell.selector and cell.outcome and (picks := cell.outcome.picks):
            rows = picks[-1] if cell.selector in run.afresh else [r for new in picks for r in new]
            shown = np.isin(info.map.rows, rows)
            points = Series(
                "picks",
                x[shown].tolist(),
                y[shown].tolist(),
                "points",
                0 if len(clouds) == 1 else None,
            )
            found.append(Chart(cell.selector, "", "", [*clouds, points], legend=False))
    return found


def critical_differences(ranking: Ranking, run: Run) -> Chart:
    """Each selector hangs from its mean rank; a bar joins those that cannot be told apart."""
    count, series = len(ranking.mean_ranks), []
    for order, (name, mean_rank) in enumerate(ranking.mean_ranks.items()):
        left = order < count / 2
        height = 0.5 * len(ranking.cliques) + 1 + (order if left else count - 1 - order)
        x = [mean_rank, mean_rank, 1 - 0.03 * count if left else 1.03 * count]
        line = Series(
            f"{name} ({mean_rank:.1f})", x, [0, height, height], "guide", place(run, name)
        )
        series.append(replace(line, caption="left" if left else "right"))
    for level, clique in enumerate(ranking.cliques, 1):
        ends = [
            ranking.mean_ranks[clique[0]] - 0.01 * count,
            ranking.mean_ranks[clique[-1]] + 0.01 * count,
        ]
        series.append(Series("not significantly different", ends, [0.5 * level] * 2, "bar"))
    return Chart(
        "Critical differences: a bar joins selectors that Wilcoxon-Holm cannot tell apart",
        "mean rank (1 is best)",
        "",
        series,
        x_range=(1 - 0.45 * count, 1.45 * count),
        x_ticks=range(1, count + 1, 1 + count // 15),
        legend=False,
    )


def place(run: Run, selector: str) -> int | None:
    """A selector's place in the palette, the same in every figure."""
    rivals = [name for name in run.selectors if name != REFERENCE]
    return rivals.index(selector) if selector in rivals else None


def _curve(table: Table, run: Run, selector: str, scores: Array) -> Series:
    scores = units_of(table).factor * scores
    mean, band = scores.mean(axis=0).tolist(), margin_of_error(scores).tolist()
    return Series(selector, table.curves.dataset.budgets, mean, "curve", place(run, selector), band)


def _level(table: Table, name: str, value: float) -> Series:
    budgets = table.curves.dataset.budgets
    return Series(name, [budgets[0], budgets[-1]], [value, value], "guide")
