"""A report for the terminal. Everything is printed as ``Text``, so that no name is markup."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import plotille
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.contracts.sheet import Sheet
from albench.report import captions, charts, headlines, overview, sheets
from albench.report.layout import lay_out
from albench.report.text import for_terminal, shortened

_STYLES = {"better": "blue", "worse": "red"}
_CURVE_COLOURS = ("blue", "yellow", "cyan", "magenta")
_NAME_WIDTH = 24
_GAP = 2
_MOST_DRAWN = 2
"""A study with more comparisons than this opens with its summary, and draws no curves."""
_MOST_DETAILED = 8
"""With more, on several data sets, the summary is all."""
_MOST_LISTED = 32
"""With more, their scores would push the verdicts far off the screen."""


def say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(for_terminal(text), style))


def show(console: Console, summary: Summary) -> None:
    """The summary of a large study, then the details of a small one, then the recommendation."""
    is_large = bool(summary.rankings) or len(summary.main_comparisons) > _MOST_DRAWN
    datasets = {each.curves.dataset.name for each in summary.main_comparisons}
    if is_large:
        _show_summary(console, summary)
    if len(summary.main_comparisons) <= _MOST_DETAILED or len(datasets) == 1:
        _show_details(console, summary, draw=not is_large)
    else:
        say(console, "For one data set, see the page, or run: albench report DIR -d NAME\n")
    say(console, " ".join([captions.INTERVALS, *summary.caveats]), "dim")
    if headline := headlines.recommendation(summary):
        console.print()
        if 1 < len(summary.recommendations) <= _MOST_LISTED:
            show_sheet(console, sheets.recommended(summary.recommendations))
        say(console, headline.text, "bold")


def _show_summary(console: Console, summary: Summary) -> None:
    for ranking in summary.rankings:
        say(console, f"{summary.verdict_on(ranking)}\n", "bold")
    for ranking in summary.rankings:
        show_sheet(console, overview.ranks(ranking, summary, brief=True))
    if len(summary.main_comparisons) <= _MOST_LISTED or not summary.rankings:
        for sheet in overview.tables(summary, "scores"):
            show_sheet(console, sheet)


def _show_details(console: Console, summary: Summary, draw: bool) -> None:
    for name, comparisons in groupby(
        summary.main_comparisons, lambda each: each.curves.dataset.name
    ):
        for number, comparison in enumerate(comparisons):
            say(console, comparison.curves.name, "bold underline")
            if number == 0:
                say(console, captions.method(comparison.curves))
            if comparison.standings:
                _show_comparison(console, comparison, draw)
            say(console, f"{summary.verdict_on(comparison)}\n", "bold")
        for each in summary.robustness:
            if each.first.dataset.name == name:
                show_sheet(console, sheets.across_conditions(each))


def _show_comparison(console: Console, comparison: Comparison, draw: bool) -> None:
    console.print()
    if draw and len(comparison.curves.dataset.budgets) > 1:
        _draw(console, comparison)
    tables = (sheets.by_budget(comparison, count) for count in range(13, 0, -1))
    fitting = (each for each in tables if len(_blocks(each, console.width)) == 1)
    for sheet in (next(fitting), *sheets.findings(comparison, brief=True)):
        show_sheet(console, sheet)


def show_sheet(console: Console, sheet: Sheet) -> None:
    """Numbers are never cut: words give way, and columns that do not fit go on below."""
    say(console, sheet.title)
    widths = _widths(sheet, console.width)
    for number, columns in enumerate(_blocks(sheet, console.width)):
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for k in columns:
            name = Text(for_terminal(sheet.header[k]))
            if k < sheet.text_columns:
                grid.add_column(name, overflow="fold")
            else:
                grid.add_column(name, justify="right", overflow="fold", width=widths[k])
        for row in range(len(sheet.rows)):
            grid.add_row(*(_entry(sheet, row, k) for k in columns))
        console.print(*[""] * (number > 0), grid)
    if sheet.note:
        say(console, sheet.note, "dim")
    console.print()


def _entry(sheet: Sheet, row: int, column: int) -> Text:
    text = sheet.rows[row][column]
    style = _STYLES.get(sheets.tone(text), "") + " bold underline" * ((row, column) in sheet.bold)
    return Text.assemble((for_terminal(text), style.strip()))


def _widths(sheet: Sheet, width: int) -> list[int]:
    """The least for each column. Headers break between words if that keeps the table whole."""
    whole = _widths_under(sheet, sheet.header)
    longest_words = [max(name.split(), key=cell_len, default="") for name in sheet.header]
    broken = _widths_under(sheet, longest_words)
    room = width - _GAP * (len(whole) - 1)
    return broken if sum(broken) <= room < sum(whole) else whole


def _widths_under(sheet: Sheet, header: Sequence[str]) -> list[int]:
    """Long names, and long headers, take several lines."""
    found = []
    for k, (name, *entries) in enumerate(zip(header, *sheet.rows, strict=True)):
        longest = max(map(cell_len, entries), default=0)
        widest = max(longest, min(cell_len(name), _NAME_WIDTH))
        found.append(min(widest, _NAME_WIDTH) if k < sheet.text_columns else widest)
    return found


def _blocks(sheet: Sheet, width: int) -> list[list[int]]:
    """The columns in groups that fit. Each begins with the columns of words."""
    widths, words = _widths(sheet, width), list(range(sheet.text_columns))
    blocks = [words.copy()]
    for column in range(len(words), len(widths)):
        needed = sum(widths[k] + _GAP for k in blocks[-1]) + widths[column]
        if needed > width and blocks[-1] != words:
            blocks.append(words.copy())
        blocks[-1].append(column)
    return blocks


def _draw(console: Console, comparison: Comparison) -> None:
    """The reference and the best curves: as many as colours tell apart, or one without colours."""
    chart, reference = charts.learning_curves(comparison), comparison.curves.reference
    coloured = console.color_system is not None and not console.no_color
    curves = [replace(series, band=()) for series in chart.series if series.style == "curve"]
    rivals = [series for series in curves if series.name != reference][: 4 if coloured else 1]
    shown = [*zip(rivals, _CURVE_COLOURS, strict=False)]
    shown += [(series, "white") for series in curves if series.name == reference]
    layout = lay_out(replace(chart, series=[series for series, _ in shown]))
    x, y, width, height = layout.x, layout.y, max(20, min(console.width, 80) - 10), 10
    canvas = plotille.Canvas(width, height)
    for series, colour in reversed(shown):
        across, up, ink = x.share(series.x), y.share(series.y), colour if coloured else None
        if series.name == reference:  # dotted, so that it is told apart without colours too
            for at in np.linspace(across[0], across[-1], width // 2):
                canvas.point(at, np.interp(at, across, up), color=ink)
        else:
            for start, end in pairwise(zip(across, up, strict=True)):
                canvas.line(*start, *end, color=ink)
    key = [
        Text(f"{'···' if each.name == reference else '━━'} ", colour)
        + for_terminal(shortened(each.name, _NAME_WIDTH))
        for each, colour in shown
    ]
    console.print(Text("  ").join([Text(for_terminal(y.label)), *key]))
    rows = (height * (1 - y.share([*y.ticks]))).astype(int).tolist()
    names = dict(zip(rows, y.ticks.values(), strict=True))
    for row, line in enumerate(canvas.plot().splitlines()):
        console.print(Text(f"{names.get(row, ''):>8}│") + Text.from_ansi(line), no_wrap=True)
    ticks = ""
    for share, name in zip(x.share([*x.ticks]), x.ticks.values(), strict=True):
        ticks = f"{ticks} ".ljust(9 + min(int(width * share) - len(name) // 2, width - len(name)))
        ticks += name
    say(console, f"{'':8}└{'─' * width}\n{ticks}\n{'':9}{x.label:^{width}}\n")
