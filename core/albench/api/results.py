"""The results of a study."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from albench.analysis.summary import Summary, Trouble, summarize
from albench.contracts.chart import Chart
from albench.contracts.types import Array
from albench.errors import ContractError, InputError
from albench.experiment.records import Run
from albench.experiment.store import Store
from albench.report import charts, page, rows, sheets

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Plot = Literal["curves", "differences", "time", "picks"]


class Results:
    """What ``compare`` returns. It shows as a table in a notebook."""

    def __init__(self, run: Run, folder: Path | None = None) -> None:
        self.run = run
        self.folder = folder
        """Where the study is stored, if anywhere."""

    @classmethod
    def load(cls, folder: str | Path, run: int | None = None) -> "Results":
        """Open a stored study: its latest run, or the one with this number."""
        with Store(Path(folder), create=False) as store:
            return cls(store.load(run), Path(folder))

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.run)

    @property
    def verdict(self) -> str:
        """The conclusions, in plain sentences."""
        return self.summary.verdict

    @property
    def failures(self) -> list[Trouble]:
        """Cells that raised, timed out, died or have not run, grouped by selector."""
        return [each for each in self.summary.troubles if each.status != "skipped"]

    def to_frame(self) -> "pd.DataFrame":
        """Every score: dataset, selector, evaluator, repeat, budget, metric, value."""
        return _frame(rows.curves(self.run))

    def scores(
        self, selector: str, dataset: str | None = None, evaluator: str | None = None
    ) -> Array:
        """One selector's curves in the verdict's metric; shape (repeats, budgets).

        A missing cell is NaN. By default, on the first data set and evaluator.
        """
        for table in self.summary.tables:
            curves = table.curves
            if dataset in (None, curves.dataset.name) and evaluator in (None, curves.evaluator):
                if selector in curves.scores:
                    return curves.scores[selector]
                break
        raise ContractError(f"{selector} has no results on {dataset or 'the first data set'}.")

    def picks(self) -> "pd.DataFrame":
        """Every pick: dataset, selector, evaluator, repeat, budget, rank, row."""
        return _frame(rows.picks(self.run))

    def timings(self) -> "pd.DataFrame":
        """Selection times: dataset, selector, evaluator, repeat, budget, seconds."""
        return _frame(rows.timings(self.run))

    def charts(self, kind: Plot = "curves") -> list[Chart]:
        """The panels that ``plot`` draws."""
        tables = [table for table in self.summary.tables if table.standings]
        if kind == "picks":
            return [chart for table in tables for chart in charts.pick_maps(table, self.run)]
        makers = {
            "curves": charts.learning_curves,
            "differences": charts.differences,
            "time": charts.cost,
        }
        if kind not in makers:
            raise InputError(f"Unknown plot '{kind}'. Choose from: {', '.join(makers)}, picks.")
        return [
            replace(makers[kind](table, self.run), title=sheets.heading(table)) for table in tables
        ]

    def plot(self, kind: Plot = "curves") -> "Figure":
        """A Matplotlib figure with a panel for each data set and evaluator."""
        from albench.report import static

        if not (panels := self.charts(kind)):
            raise InputError("There is nothing to plot: no cell has finished.")
        return static.draw(panels)

    def __repr__(self) -> str:
        tables = [sheets.markdown(sheets.against_random(each)) for each in self.summary.tables]
        return "\n".join([*tables, self.verdict, *map(str, self.summary.troubles)])

    def _repr_html_(self) -> str:
        return page.fragment(self.summary)


def _frame(table: Iterator[rows.Row]) -> "pd.DataFrame":
    import pandas as pd

    header = next(table)
    return pd.DataFrame(table, columns=header)
