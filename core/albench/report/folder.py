"""The files of a run folder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from albench.analysis.summary import Summary
from albench.contracts.chart import Chart
from albench.errors import InputError
from albench.experiment import store
from albench.report import charts, figures, markup, overview, page, rows
from albench.report.files import as_csv, check_writable, write_atomically

_OUTPUTS = (
    "curves.csv",
    "picks.csv",
    "answers.csv",
    "timings.csv",
    "report.html",
    "tables.md",
    "tables.tex",
    "figures",
)


def claim(folder: Path) -> None:
    """Create the folder, unless that would put somebody else's files in the way."""
    check_writable(folder)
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
    """The CSV files keep the specs, whatever the display names."""
    run, tables = summary.stored, overview.all_sheets(summary)
    write_atomically(folder / "curves.csv", as_csv(rows.curves(run)))
    write_atomically(folder / "picks.csv", as_csv(rows.picks(run)))
    write_atomically(folder / "answers.csv", as_csv(rows.answers(run)))
    write_atomically(folder / "timings.csv", as_csv(rows.timings(run)))
    write_atomically(folder / "tables.md", "\n".join(map(markup.markdown, tables)))
    write_atomically(folder / "tables.tex", markup.latex_tables(tables))
    write_atomically(folder / "report.html", page.page(summary))


def write_figure(
    folder: Path,
    name: str,
    panels: Sequence[Chart],
    suffixes: Sequence[str],
    width: float | None = None,
) -> None:
    from albench.report import plotting  # Matplotlib is slow to load

    check_writable(folder / "figures")
    (folder / "figures").mkdir(exist_ok=True)
    figure = plotting.draw(panels, width)
    for suffix in suffixes:
        write_atomically(folder / "figures" / f"{name}.{suffix}", plotting.render(figure, suffix))


def named_figures(whole: Summary, part: Summary) -> Iterator[tuple[str, list[Chart]]]:
    """Every figure of a part of a study, with the name that its file has in the whole."""
    conditions = whole.run.conditions
    for ranking in part.rankings:
        number = f"-{conditions.index(ranking.condition) + 1}" * (len(conditions) > 1)
        yield f"critical-differences{number}", figures.of_ranking(part, ranking, "ranks")
        if panels := figures.of_ranking(part, ranking, "sensitivity"):
            yield f"sensitivity{number}", panels
    for count, found in enumerate(whole.recommendations, 1):
        if found in part.recommendations:
            yield f"recommendation-{count}-{slug(found.where)}", [charts.recommended(found)]
    numbers = {each.curves: number for number, each in enumerate(whole.comparisons, 1)}
    for comparison in part.comparisons:
        curves = comparison.curves
        names = filter(None, (curves.dataset.name, curves.evaluator, curves.condition))
        stem = "-".join([str(numbers[curves]), *map(slug, names)])
        for kind in get_args(figures.Plot):
            if panels := figures.of_comparison(part, comparison, kind):
                yield f"{stem}-{kind}", panels


def slug(name: str) -> str:
    """A name that is safe in a path."""
    return re.sub(r"\W+", "-", Path(name).name)[:40].strip("-") or "data"
