"""The tables of a report, and their Markdown and LaTeX forms."""

from itertools import groupby

from albench.analysis.changes import Change
from albench.analysis.curves import Saving
from albench.analysis.paired import Difference
from albench.analysis.ranks import Ranking
from albench.analysis.standings import Standing, Table
from albench.analysis.summary import Summary
from albench.analysis.units import Units
from albench.analysis.verdict import units_of
from albench.contracts.sheet import Sheet
from albench.experiment.loop import REFERENCE_LABELS
from albench.experiment.records import DatasetInfo, Run
from albench.preparation.scaling import DESCRIPTIONS
from albench.report.text import for_latex, for_markdown


def heading(table: Table) -> str:
    return f"{table.curves.dataset.name} with {table.curves.evaluator}"


def method(info: DatasetInfo, run: Run) -> str:
    """What was done, for a newcomer."""
    target = f"{len(info.classes)} classes" if info.classes else "a regression target"
    scored = (
        "the rest of the pool" if info.test_rows is None else f"{info.test_rows:,} held-out rows"
    )
    first, last = info.budgets[0], info.budgets[-1]
    span = f"{first:,} to {last:,}" if first < last else f"{last:,}"
    return (
        f"{info.rows:,} rows, {info.columns:,} columns, {target}; scale {info.scale} "
        f"({DESCRIPTIONS[info.scale]}). In each of {run.repeats} repeats ({run.protocol}), every "
        f"selector chose {span} of {info.pool_rows:,} pool rows to label, and a model trained on "
        f"those was scored on {scored}."
    )


def full_data(table: Table) -> str | None:
    if table.curves.full_data is None:
        return None
    units, pool = units_of(table), table.curves.dataset.pool_rows
    labels = f"all {pool:,}" if pool <= REFERENCE_LABELS else f"{REFERENCE_LABELS:,}"
    return f"Full data, {labels} labels: {units.value(table.curves.full_data)}"


def by_budget(table: Table, at_most: int = 12) -> Sheet:
    """Mean ± standard deviation at evenly spaced budgets."""
    units, budgets = units_of(table), table.curves.dataset.budgets
    count, last = min(at_most, len(budgets)), len(budgets) - 1
    shown = [last - last * k // max(count - 1, 1) for k in reversed(range(count))]
    return Sheet(
        f"Mean {units.title} ± standard deviation, by number of labels",
        ["selector", *(f"{budgets[k]:,}" for k in shown)],
        [
            [
                each.selector,
                *(f"{units.value(each.mean[k])}±{units.value(each.spread[k])}" for k in shown),
            ]
            for each in table.standings
        ],
    )


def against_random(table: Table, brief: bool = False) -> Sheet:
    units = units_of(table)
    header = ["selector", "area", "gain (95% interval)", "verdict", "labels saved", "time"]
    rows = [_standing(each, units, brief) for each in table.standings]
    if not brief:
        header += ["p (Holm)", "pairs"]
    return Sheet("Area under the curve, gain over random, and selection time", header, rows)


def _standing(each: Standing, units: Units, brief: bool) -> list[str]:
    gain, tested = each.gain, ["", ""]
    row = [each.selector, units.value(each.area), "", "", "", duration(each.seconds)]
    if gain:
        finding = "unclear" if brief and gain.finding == "inconclusive" else gain.finding
        row[2:5] = [with_interval(gain, units), finding, _saving(each.saving, brief)]
        tested = [f"{gain.p:.2g}", str(gain.pairs)]
    return row if brief else row + tested


def with_interval(gain: Difference, units: Units) -> str:
    if gain.high is None:
        return units.change(gain.mean)
    return f"{units.change(gain.mean)} ± {units.value(gain.high - gain.mean)}"


def _saving(saving: Saving | None, brief: bool) -> str:
    if saving is None:
        return ""
    if saving.factor is None:
        return "not reached"
    if brief:
        return f"{saving.factor:.1f}x at {saving.labels:,.0f}"
    low, high = (f"{end:.1f}" if end else "not reached" for end in (saving.low, saving.high))
    return f"{saving.factor:.1f}x ({low} to {high}) at {saving.labels:,.0f}"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{0 if seconds > 0.01 else 1}f} ms"
    return f"{seconds:,.1f} s"


def ranks(ranking: Ranking) -> Sheet:
    rows = []
    for name, mean_rank in ranking.mean_ranks.items():
        row = [name, f"{mean_rank:.2f}", "", "", ""]
        if gain := ranking.gains.get(name):
            row[2:] = [with_interval(gain, Units.of("accuracy")), gain.finding, f"{gain.p:.2g}"]
        rows.append(row)
    title = f"Mean rank over {ranking.datasets} data sets"
    if ranking.friedman_p is not None:
        title += f" (Friedman p = {ranking.friedman_p:.2g})"
    return Sheet(title, ["selector", "rank", "gain in points", "verdict", "Wilcoxon-Holm p"], rows)


def changes(found: list[Change]) -> list[Sheet]:
    """One table for each data set and evaluator."""
    header = ["selector", "before", "after", "gain (95% interval)", "verdict", "time"]
    groups = groupby(found, lambda change: f"{change.dataset} with {change.evaluator}")
    return [
        Sheet(f"{name}: area under the curve", header, list(map(_change, group)))
        for name, group in groups
    ]


def _change(change: Change) -> list[str]:
    units, gain = change.units, change.gain
    row = [change.selector, units.value(change.before), "", "", "no result", ""]
    if gain and change.after is not None:
        finding = "unchanged" if gain.mean == 0 and gain.p == 1 else gain.finding
        row[2:] = [
            units.value(change.after),
            with_interval(gain, units),
            finding,
            f"{change.slowdown:.1f}x",
        ]
    if change.newly_failed:
        row[4] = f"{change.newly_failed} failed"
    return row


def all_sheets(summary: Summary) -> list[Sheet]:
    """Every table, each with a title that stands by itself."""
    found = [ranks(summary.ranking)] if summary.ranking else []
    for table in summary.tables:
        for sheet in (by_budget(table), against_random(table)):
            found.append(Sheet(f"{heading(table)}: {sheet.title}", sheet.header, sheet.rows))
    return found


def markdown(sheet: Sheet) -> str:
    rule = [":--" if k < sheet.text_columns else "--:" for k in range(len(sheet.header))]
    header, *rows = ([for_markdown(cell) for cell in row] for row in (sheet.header, *sheet.rows))
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([for_markdown(sheet.title), "", *lines, ""])


def latex(sheet: Sheet) -> str:
    """A table in the style of the booktabs package."""
    header, *rows = (
        " & ".join(map(for_latex, row)) + r" \\" for row in (sheet.header, *sheet.rows)
    )
    alignment = ("l" * sheet.text_columns).ljust(len(sheet.header), "r")
    lines = [
        r"\begin{table}",
        rf"\caption{{{for_latex(sheet.title)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""])
