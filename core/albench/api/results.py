"""The results of a study."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from albench.analysis.curves import Curves, collect
from albench.analysis.metrics import with_metric
from albench.analysis.names import Names, check_names
from albench.analysis.subset import Wanted, subset
from albench.analysis.summary import Problem, Summary, summarize
from albench.contracts.chart import Chart
from albench.contracts.types import Array
from albench.errors import ContractError, InputError, suggest
from albench.experiment.records import Run
from albench.experiment.store import Store
from albench.report import figures, markup, overview, page, rows
from albench.report.figures import Plot
from albench.report.overview import Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_WHY_EMPTY = {
    "ranks": "ranks need results on two data sets, and span all data sets and evaluators",
    "sensitivity": "it needs a sweep, such as 'alnr[mu=0.5|1|2]'",
    "picks": "picks are mapped for the first repeat under the first condition",
}


class Results:
    """What ``compare`` returns. It shows as a table in a notebook."""

    def __init__(self, run: Run, folder: Path | None = None, names: Names | None = None) -> None:
        self.run = run
        self.folder = folder
        """Where the study is stored, if anywhere."""
        self._names = names or Names()

    @classmethod
    def load(cls, folder: str | Path, run: int | None = None) -> "Results":
        """Open a stored study: its latest run, or the one with this number."""
        with Store(Path(folder), create=False) as store:
            return cls(store.load(run), Path(folder))

    @cached_property
    def summary(self) -> Summary:
        """The statistics behind the verdict and the tables."""
        return summarize(self.run, self._names)

    @cached_property
    def _curves(self) -> list[Curves]:
        return collect(self.run)

    @property
    def verdict(self) -> str:
        """The conclusions, in plain sentences."""
        return self.summary.verdict

    @property
    def failures(self) -> list[Problem]:
        """Cells that raised, timed out, died or have not run, grouped by selector."""
        return [each for each in self.summary.problems if each.status != "skipped"]

    def with_metric(self, name: str) -> "Results":
        """The same results, with verdicts that rest on another recorded metric. Nothing is run."""
        return Results(with_metric(self.run, name), self.folder, self._names)

    def with_reference(self, selector: str) -> "Results":
        """The same results, with every selector judged against this one. Nothing is run."""
        if selector not in self.run.selectors:
            hint = suggest(selector, self.run.selectors)
            raise InputError(f"The reference '{selector}' did not run in this study. {hint}")
        return Results(structs.replace(self.run, reference=selector), self.folder, self._names)

    def with_names(self, names: Mapping[str, str]) -> "Results":
        """The same results, with other names in verdicts, tables and figures.

        The keys are specs of selectors, evaluators, data sets or conditions. A name for ``alnr``
        also serves ``alnr[mu=2]``. Scores and DataFrames keep the specs.
        """
        check_names(self.run, merged := Names({**self._names.given, **names}))
        return Results(self.run, self.folder, merged)

    def to_frame(self) -> "pd.DataFrame":
        """Every score: dataset, selector, evaluator, repeat, budget, metric, value, condition."""
        return _frame(rows.curves(self.run))

    def scores(
        self,
        selector: str,
        dataset: str | None = None,
        evaluator: str | None = None,
        condition: str | None = None,
    ) -> Array:
        """One selector's curves in the verdict's metric; shape (repeats, budgets).

        A missing cell is NaN. By default, on the first data set, evaluator and condition.
        """
        if condition is not None and condition not in self.run.conditions:
            raise InputError(f"'{condition}' is none of the conditions {self.run.conditions}.")
        for curves in self._curves:
            if (
                dataset in (None, curves.dataset.name)
                and evaluator in (None, curves.evaluator)
                and condition in (None, curves.condition)
            ):
                if selector in curves.scores:
                    return curves.scores[selector]
                break
        raise ContractError(f"{selector} has no results on {dataset or 'the first data set'}.")

    def picks(self) -> "pd.DataFrame":
        """Every pick: dataset, selector, evaluator, repeat, budget, rank, row, condition."""
        return _frame(rows.picks(self.run))

    def answers(self) -> "pd.DataFrame":
        """The log, with a missing label where the annotator abstained.

        Columns: dataset, selector, evaluator, repeat, budget, round, row, annotator, label, cost,
        condition.
        """
        return _frame(rows.answers(self.run))

    def timings(self) -> "pd.DataFrame":
        """Selection times: dataset, selector, evaluator, repeat, budget, seconds, condition."""
        return _frame(rows.timings(self.run))

    def charts(self, kind: Plot = "curves", **part: Wanted) -> list[Chart]:
        """The panels that ``plot`` draws."""
        return figures.panels(subset(self.summary, **part), kind)

    def plot(
        self, kind: Plot = "curves", *, width: str | float | None = None, **part: Wanted
    ) -> "Figure":
        """A Matplotlib figure with a panel for each data set, condition and evaluator.

        Args:
            kind: ``curves``, ``differences``, ``time``, ``picks``, ``ranks`` or ``sensitivity``.
            width: ``column``, ``page`` or inches: the size in print, with text of 8 points.
            **part: The ``selectors``, ``datasets``, ``evaluators`` or ``conditions`` to show.
                Colours and statistics stay those of the whole study.
        """
        from albench.report import plotting

        if not (panels := self.charts(kind, **part)):
            why = _WHY_EMPTY.get(kind, "no cell has finished")
            raise InputError(f"There is nothing to plot: {why}.")
        return plotting.draw(panels, figures.inches(width))

    def latex(self, kind: Table = "scores", **part: Wanted) -> str:
        """Tables for a paper, in the style of ``booktabs``.

        Args:
            kind: ``scores`` (data sets by selectors, the best in bold), ``ranks``, ``wins``,
                ``gains`` or ``budgets``.
            **part: As for ``plot``.
        """
        if not (tables := overview.tables(subset(self.summary, **part), kind)):
            raise InputError(f"There is no table: {_WHY_EMPTY.get(kind, 'no cell has finished')}.")
        return markup.latex_tables(tables)

    def __repr__(self) -> str:
        tables = map(markup.markdown, overview.all_sheets(self.summary, with_budgets=False))
        return "\n".join([*tables, self.verdict, *self.summary.problems_in_brief])

    def _repr_html_(self) -> str:
        return page.fragment(self.summary)


def _frame(table: Iterator[rows.Row]) -> "pd.DataFrame":
    import pandas as pd

    header = next(table)
    return pd.DataFrame(table, columns=header)
