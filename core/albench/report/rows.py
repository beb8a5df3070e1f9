"""A run as flat rows, for CSV files, DataFrames and JSON. Each table starts with its header."""

from collections.abc import Iterator
from typing import Any

from albench.analysis.standings import Comparison
from albench.analysis.stops import stoppings
from albench.analysis.summary import Summary
from albench.experiment.records import Cell, Outcome, Run

Row = tuple[str | int | float | None, ...]
_STEP = ("dataset", "selector", "evaluator", "repeat", "budget")


def curves(run: Run) -> Iterator[Row]:
    """One row for each score."""
    yield (*_STEP, "metric", "value", "condition")
    for cell, outcome, steps in _finished(run):
        for k, step in enumerate(steps):
            for metric, values in outcome.scores.items():
                yield (*step, metric, values[k], cell.condition)


def picks(run: Run) -> Iterator[Row]:
    """The rows that were added at each budget; all of them for a selector that solves afresh."""
    yield (*_STEP, "rank", "row", "condition")
    for cell, outcome, steps in _finished(run):
        earlier = 0
        for step, rows in zip(steps, outcome.picks, strict=True):
            for rank, row in enumerate(rows, earlier + 1):
                yield (*step, rank, row, cell.condition)
            earlier = 0 if cell.selector in run.afresh else earlier + len(rows)


def answers(run: Run) -> Iterator[Row]:
    """What came back for each pick. Results from store format 1 have no answers."""
    yield (*_STEP, "round", "row", "annotator", "label", "cost", "condition")
    classes = {info.name: info.classes for info in run.datasets}
    for cell, outcome, steps in _finished(run):
        names = classes[cell.dataset]
        for step, part in zip(steps, outcome.log, strict=True):
            labels = (names[int(y)] if names and y is not None else y for y in part.labels)
            columns = part.rounds, part.rows, part.annotators, labels, part.costs
            for answer in zip(*columns, strict=False):
                yield (*step, *answer, cell.condition)


def timings(run: Run) -> Iterator[Row]:
    yield (*_STEP, "seconds", "condition")
    for cell, outcome, steps in _finished(run):
        for step, seconds in zip(steps, outcome.seconds, strict=True):
            yield (*step, seconds, cell.condition)


def _finished(run: Run) -> Iterator[tuple[Cell, Outcome, list[Row]]]:
    """Each selector's finished cells, with the columns that begin a row at each budget."""
    budgets = {info.name: info.budgets for info in run.datasets}
    for cell in run.cells:
        if cell.selector and cell.outcome and cell.outcome.status == "ok":
            names = cell.dataset, cell.selector, cell.evaluator, cell.repeat
            yield cell, cell.outcome, [(*names, budget) for budget in budgets[cell.dataset]]


def document(summary: Summary) -> dict[str, Any]:
    """What ``--json`` prints."""
    return {
        "verdict": summary.verdict,
        "exploratory": summary.run.exploratory,
        "caveats": summary.caveats,
        "goal": summary.run.goal,
        "reference": summary.run.reference,
        "recommendations": [
            {
                "dataset": each.comparison.curves.dataset.name,
                "condition": each.comparison.curves.condition,
                "verdict": summary.verdict_on(each),
                "learner": each.learner,
                "pair": each.pair,
                "rival": each.rival,
            }
            for each in summary.recommendations
        ],
        "tables": [_table(each, summary.verdict_on(each)) for each in summary.comparisons],
        "conditions": [
            {
                "dataset": each.first.dataset.name,
                "evaluator": each.first.evaluator,
                "gains": each.gains,
            }
            for each in summary.robustness
        ],
        "ranking": summary.ranking,
        "rankings": summary.rankings,
        "troubles": summary.problems,
        "notes": summary.notes,
    }


def _table(comparison: Comparison, verdict: str) -> dict[str, Any]:
    info = comparison.curves.dataset
    return {
        "dataset": info.name,
        "evaluator": comparison.curves.evaluator,
        "condition": comparison.curves.condition,
        "metric": info.metric,
        "higher_is_better": info.metrics[info.metric].higher_is_better,
        "positive": info.positive,
        "baseline": info.metrics[info.metric].baseline,
        "budgets": info.budgets,
        "counts_cost": info.counts_cost,
        "full_data": comparison.curves.full_data,
        "verdict": verdict,
        "selectors": comparison.standings,
        "stops": stoppings(comparison.curves),
    }
