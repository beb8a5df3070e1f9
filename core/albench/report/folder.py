"""The files of a run folder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from albench.analysis.summary import Summary
from albench.contracts.chart import Chart
from albench.errors import InputError
from albench.experiment import store
from albench.report import charts, page, rows, sheets
from albench.report.files import as_csv, write_atomically

_OUTPUTS = (
    "curves.csv",
    "picks.csv",
    "timings.csv",
    "report.html",
    "tables.md",
    "tables.tex",
    "figures",
)


def claim(folder: Path) -> None:
    """Create the folder, unless that would put somebody else's files in the way."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder: {error.strerror}.") from error
    taken = [name for name in _OUTPUTS if (folder / name).exists()]
    if taken and not (folder / store.FILE_NAME).exists():
        raise InputError(
            f"{folder / taken[0]} belongs to no stored study and would be overwritten. "
            "Choose another --out."
        )


def write(folder: Path, summary: Summary) -> None:
    run, tables = summary.run, sheets.all_sheets(summary)
    write_atomically(folder / "curves.csv", as_csv(rows.curves(run)))
    write_atomically(folder / "picks.csv", as_csv(rows.picks(run)))
    write_atomically(folder / "timings.csv", as_csv(rows.timings(run)))
    write_atomically(folder / "tables.md", "\n".join(map(sheets.markdown, tables)))
    write_atomically(folder / "tables.tex", "\n".join(map(sheets.latex, tables)))
    write_atomically(folder / "report.html", page.page(summary))


def write_figure(folder: Path, name: str, panels: Sequence[Chart], suffixes: Sequence[str]) -> None:
    from albench.report import static  # Matplotlib is slow to load

    (folder / "figures").mkdir(exist_ok=True)
    figure = static.draw(panels)
    for suffix in suffixes:
        write_atomically(folder / "figures" / f"{name}.{suffix}", static.render(figure, suffix))


def figures(summary: Summary) -> Iterator[tuple[str, list[Chart]]]:
    """Every figure of the report, with a name for its file."""
    run = summary.run
    if summary.ranking:
        yield "critical-differences", [charts.critical_differences(summary.ranking, run)]
    for number, table in enumerate(summary.tables, 1):
        stem = f"{number}-{slug(table.curves.dataset.name)}-{slug(table.curves.evaluator)}"
        if table.standings:
            yield f"{stem}-curves", [charts.learning_curves(table, run)]
            yield f"{stem}-differences", [charts.differences(table, run)]
            yield f"{stem}-time", [charts.cost(table, run)]
        if maps := charts.pick_maps(table, run):
            yield f"{stem}-picks", maps


def slug(name: str) -> str:
    """A name that is safe in a path."""
    return re.sub(r"\W+", "-", Path(name).name)[:40].strip("-") or "data"
