"""A run as flat rows, for CSV files, DataFrames and JSON."""

from collections.abc import Iterator
from typing import Any

from albench.analysis.summary import Summary
from albench.experiment.records import Outcome, Run

Row = tuple[str | int | float, ...]
_CELL = ("dataset", "selector", "evaluator", "repeat", "budget")


def curves(run: Run) -> Iterator[Row]:
    """The header, then one row for each score."""
    yield (*_CELL, "metric", "value")
    for cell, outcome, k in _steps(run):
        for metric, values in outcome.scores.items():
            yield (*cell, metric, values[k])


def picks(run: Run) -> Iterator[Row]:
    """The rows that were added at each budget; all of them for a selector that solves afresh."""
    yield (*_CELL, "rank", "row")
    for cell, outcome, k in _steps(run):
        for rank, row in enumerate(outcome.picks[k], int(cell[-1]) - len(outcome.picks[k]) + 1):
            yield (*cell, rank, row)


def timings(run: Run) -> Iterator[Row]:
    yield (*_CELL, "seconds")
    for cell, outcome, k in _steps(run):
        yield (*cell, outcome.seconds[k])


def _steps(run: Run) -> Iterator[tuple[Row, Outcome, int]]:
    budgets = {info.name: info.budgets for info in run.datasets}
    for cell in run.cells:
        if cell.selector and cell.outcome and cell.outcome.status == "ok":
            for k, budget in enumerate(budgets[cell.dataset]):
                yield (
                    (cell.dataset, cell.selector, cell.evaluator, cell.repeat, budget),
                    cell.outcome,
                    k,
                )


def document(summary: Summary) -> dict[str, Any]:
    """What ``--json`` prints."""
    return {
        "verdict": summary.verdict,
        "exploratory": summary.run.exploratory,
        "caveats": summary.caveats,
        "tables": [
            {
                "dataset": table.curves.dataset.name,
                "evaluator": table.curves.evaluator,
                "metric": table.curves.dataset.metric,
                "budgets": table.curves.dataset.budgets,
                "full_data": table.curves.full_data,
                "verdict": verdict,
                "selectors": table.standings,
            }
            for table, verdict in zip(summary.tables, summary.verdicts, strict=True)
        ],
        "ranking": summary.ranking,
        "troubles": summary.troubles,
        "notes": summary.notes,
    }
