"""Everything that a report says about a run."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby

from albench.analysis import verdict
from albench.analysis.conditions import Robustness, across_conditions
from albench.analysis.curves import collect
from albench.analysis.names import Names, renamed
from albench.analysis.ranks import Ranking, rank_by_condition
from albench.analysis.recommendation import Recommendation, recommend
from albench.analysis.standings import Comparison, compare_with_reference
from albench.analysis.sweeps import Sweep, sweeps
from albench.analysis.units import counted
from albench.experiment.records import AUTO, Cell, Run

SCOPE = "A verdict on a data set is about random splits of these very rows, not about new data."
EXPLORATORY = (
    "Exploratory: the number of repeats was changed after results could be seen. "
    "Confirm it with a new --seed."
)

_MOST_ALIKE = 3
"""More problems than this with one cause are told as one."""

Part = Ranking | Comparison | Recommendation
"""What a verdict can be about."""


@dataclass(frozen=True)
class Problem:
    """Cells of one selector that gave no result, for the same kind of reason."""

    dataset: str
    evaluator: str
    selector: str
    status: str
    message: str
    repeats: list[int]
    traceback: str
    condition: str

    def __str__(self) -> str:
        under = f" under {self.condition}" if self.condition else ""
        where = f"on {self.dataset} with {self.evaluator}{under}"
        count = counted(len(self.repeats), "repeat")
        return self.sentence(where, count)

    def sentence(self, where: str, count: str) -> str:
        ending = {"timeout": "timed out", "unfinished": "has not run"}.get(self.status, self.status)
        return f"{self.selector} {ending} {where} ({count}): {self.message}"


@dataclass(frozen=True, eq=False)
class Summary:
    stored: Run
    names: Names
    run: Run
    """The stored run under its display names, as is all that follows."""
    comparisons: list[Comparison]
    main_comparisons: list[Comparison]
    """Without those that were run only for a recommendation."""
    recommendations: list[Recommendation]
    robustness: list[Robustness]
    rankings: list[Ranking]
    """Across data sets, one for each condition."""
    caveats: list[str]
    notes: list[str]
    problems: list[Problem]

    @property
    def ranking(self) -> Ranking | None:
        """Under the first condition, which most studies have alone."""
        return next(iter(self.rankings), None)

    @property
    def remarks(self) -> list[str]:
        return [*self.notes, *self.problems_in_brief]

    @property
    def problems_in_brief(self) -> dict[str, str]:
        """A sentence for each problem, or for many with one cause; with a traceback, if any."""
        by_cause = defaultdict(list)
        for each in self.problems:
            by_cause[each.selector, each.status, each.message].append(each)
        found: dict[str, str] = {}
        for alike in by_cause.values():
            if len(alike) <= _MOST_ALIKE:
                found |= {str(each): each.traceback for each in alike}
            else:
                datasets = verdict.listed(list(dict.fromkeys(each.dataset for each in alike)))
                count = counted(sum(len(each.repeats) for each in alike), "cell")
                found[alike[0].sentence(f"on {datasets}", count)] = alike[0].traceback
        return found

    def sweeps_among(self, selectors: Container[str]) -> list[Sweep]:
        specs = (spec for spec in self.stored.selectors if self.names(spec) in selectors)
        return sweeps(specs, self.names)

    @property
    def verdict(self) -> str:
        """All verdicts as one text: across data sets, on each, and then the recommendations."""
        parts: list[Part] = [*self.rankings, *self.comparisons, *self.recommendations]
        return "\n".join(map(self.verdict_on, parts))

    def verdict_on(self, part: Part) -> str:
        if isinstance(part, Ranking):
            curves, with_families = self.comparisons[0].curves, bool(_shared_families(self.run))
            return self.marked(verdict.across_datasets(part, curves, with_families))
        if isinstance(part, Recommendation):
            return self.marked(verdict.recommendation(part))
        return self.marked(verdict.on_dataset(part))

    def marked(self, text: str) -> str:
        return "(Exploratory) " * self.run.exploratory + text


def summarize(stored: Run, names: Names | None = None) -> Summary:
    names = names or Names()
    run = renamed(stored, names)
    by_dataset = groupby(collect(run), lambda curves: curves.dataset.name)
    found = [each for _, group in by_dataset for each in compare_with_reference(list(group))]
    main_comparisons, problems = _main_comparisons(run, found, names(AUTO)), _problems(run.cells)
    return Summary(
        stored,
        names,
        run,
        comparisons=found,
        main_comparisons=main_comparisons,
        recommendations=recommend(found, names),
        robustness=across_conditions(found),
        rankings=rank_by_condition(main_comparisons),
        caveats=_caveats(run, problems),
        notes=_notes(run),
        problems=problems,
    )


def _main_comparisons(run: Run, comparisons: list[Comparison], auto: str) -> list[Comparison]:
    """Without the evaluator ``auto``, if it was run only for the recommendation."""
    with_auto = {cell.selector for cell in run.cells if cell.evaluator == auto}
    with_others = {cell.selector for cell in run.cells if cell.evaluator != auto}
    is_added = with_auto - {None} < with_others - {None}
    return [each for each in comparisons if not (is_added and each.curves.evaluator == auto)]


def _caveats(run: Run, problems: list[Problem]) -> list[str]:
    caveats = [SCOPE]
    for family, size in _shared_families(run).items():
        caveats.append(f"The {size} data sets of the family {family} count as one.")
    if run.exploratory:
        caveats.append(EXPLORATORY)
    if run.scores_model and any(info.test_rows is None for info in run.datasets):
        caveats.append(
            "Scores are on the rows left unselected, which flatters a selector that removes "
            "hard rows from its own test set."
        )
    if missing := sum(len(each.repeats) for each in problems if each.status != "skipped"):
        share = f"{missing:,} of {len(run.cells):,} cells"
        caveats.append(f"{share} are missing; statistics use complete pairs only.")
    return caveats


def _shared_families(run: Run) -> dict[str, int]:
    """The families that have several data sets in this run, and how many."""
    sizes = Counter(info.family or info.name for info in run.datasets)
    return {family: size for family, size in sizes.items() if size > 1}


def _notes(run: Run) -> list[str]:
    """Each note once, with the selectors that it applies to."""
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for selector in run.afresh:
        said["solves each budget afresh, so its picks need not nest"][selector] = None
    for cell in run.cells:
        for text in cell.outcome.notes if cell.outcome else ():
            said[text][_name(cell)] = None
    return [f"{', '.join(selectors)}: {text}" for text, selectors in said.items()]


def _problems(cells: list[Cell]) -> list[Problem]:
    found: dict[tuple[str, ...], Problem] = {}
    for cell in cells:
        status, message, traceback = "unfinished", "repeat the command to finish the study", ""
        if outcome := cell.outcome:
            status, message, traceback = outcome.status, outcome.message, outcome.traceback
        if status != "ok":
            who = cell.dataset, cell.evaluator, _name(cell), status
            problem = Problem(*who, message, [], traceback, cell.condition)
            found.setdefault((*who, cell.condition), problem).repeats.append(cell.repeat)
    return list(found.values())


def _name(cell: Cell) -> str:
    return cell.selector or "the full-data model"
