"""Everything that a report says about a run."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from albench.analysis import verdict
from albench.analysis.curves import collect
from albench.analysis.ranks import Ranking, rank_tables
from albench.analysis.standings import Table, tables
from albench.experiment.records import Cell, Run

SCOPE = "A verdict on a data set is about random splits of these very rows, not about new data."
EXPLORATORY = (
    "Exploratory: the number of repeats was changed after results could be seen. "
    "Confirm it with a new --seed."
)


@dataclass(frozen=True)
class Trouble:
    """Cells of one selector that ended in the same way, other than well."""

    dataset: str
    evaluator: str
    selector: str
    status: str
    message: str
    repeats: list[int]
    traceback: str

    def __str__(self) -> str:
        count = f"{len(self.repeats)} repeat{'s' * (len(self.repeats) > 1)}"
        ending = {"timeout": "timed out", "unfinished": "has not run"}.get(self.status, self.status)
        where = f"on {self.dataset} with {self.evaluator} ({count})"
        return f"{self.selector} {ending} {where}: {self.message}"


@dataclass(frozen=True, eq=False)
class Summary:
    run: Run
    tables: list[Table]
    ranking: Ranking | None
    verdicts: list[str]
    """One for each table."""
    overall: str | None
    """The verdict across data sets."""
    caveats: list[str]
    notes: list[str]
    troubles: list[Trouble]

    @property
    def remarks(self) -> list[str]:
        return [*self.notes, *map(str, self.troubles)]

    @property
    def verdict(self) -> str:
        """All verdicts as one text."""
        return "\n".join(filter(None, [self.overall, *self.verdicts]))


def summarize(run: Run) -> Summary:
    by_dataset = groupby(collect(run), lambda curves: curves.dataset.name)
    found = [table for _, group in by_dataset for table in tables(list(group))]
    ranking, troubles = rank_tables(found), _troubles(run.cells)
    mark = "(Exploratory) " if run.exploratory else ""
    caveats = [SCOPE]
    if run.exploratory:
        caveats.append(EXPLORATORY)
    if any(info.test_rows is None for info in run.datasets):
        caveats.append(
            "Scores are on the rows left unselected, which flatters a selector that removes "
            "hard rows from its own test set."
        )
    if missing := sum(len(each.repeats) for each in troubles if each.status != "skipped"):
        caveats.append(
            f"{missing} of {len(run.cells)} cells are missing; statistics use complete pairs only."
        )
    return Summary(
        run,
        found,
        ranking,
        verdicts=[mark + verdict.on_dataset(table) for table in found],
        overall=mark + verdict.across_datasets(ranking) if ranking else None,
        caveats=caveats,
        notes=_notes(run),
        troubles=troubles,
    )


def _notes(run: Run) -> list[str]:
    """Each note once, with the selectors that it applies to."""
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for selector in run.afresh:
        said["solves each budget afresh, so its picks need not nest"][selector] = None
    for cell in run.cells:
        for text in cell.outcome.notes if cell.outcome else ():
            said[text][_name(cell)] = None
    return [f"{', '.join(selectors)}: {text}" for text, selectors in said.items()]


def _troubles(cells: list[Cell]) -> list[Trouble]:
    found: dict[tuple[str, ...], Trouble] = {}
    for cell in cells:
        status, message, traceback = "unfinished", "repeat the command to finish the study", ""
        if cell.outcome:
            status, message, traceback = (
                cell.outcome.status,
                cell.outcome.message,
                cell.outcome.traceback,
            )
        if status != "ok":
            key = cell.dataset, cell.evaluator, _name(cell), status
            found.setdefault(key, Trouble(*key, message, [], traceback)).repeats.append(cell.repeat)
    return list(found.values())


def _name(cell: Cell) -> str:
    return cell.selector or "the full-data model"
