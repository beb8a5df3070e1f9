"""A study under the fixed settings of a suite's reference results."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from albench.analysis.units import counted
from albench.api.comparison import study_of
from albench.contracts.evaluator import Evaluator
from albench.contracts.suite import References, Suite
from albench.errors import InputError
from albench.experiment.executor import Execution, execute
from albench.experiment.identity import Identity, SetIdentity, identify
from albench.experiment.job import Job
from albench.experiment.keys import Keys
from albench.experiment.planning import plan
from albench.experiment.records import Cell
from albench.experiment.shipped import Key, Result, read_identity, rounded
from albench.experiment.store import Store
from albench.experiment.study import members_of
from albench.feedback import current_listener
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice
from albench.report import folder as run_folder
from albench.report import rows
from albench.report.files import as_csv, write_atomically


def references_of(suite: Choice[Suite]) -> References:
    if suite.plugin.references is None:
        raise InputError(f"The suite {suite.label} ships no results. Use compare --suite instead.")
    return suite.plugin.references


def stored_identity(suite: Choice[Suite]) -> Identity:
    """Refuses results that were made under other settings than the suite has now."""
    references = references_of(suite)
    now = Identity(references.version, list(references.evaluators), list(suite.plugin.initial))
    stored = read_identity(references.folder)
    if stored is None or not stored.datasets:
        return now
    for name in ("version", "evaluators", "initial"):
        if (old := getattr(stored, name)) != (new := getattr(now, name)):
            raise InputError(
                f"The results in {references.folder} are stale ({name}: {old}, not {new}). "
                "Delete that folder, and make them again with albench record."
            )
    return stored


class SuiteStudy:
    """Loads the data and plans the cells. ``random`` is always among the selectors."""

    def __init__(
        self,
        registry: Registry,
        suite: Choice[Suite],
        selectors: Sequence[Any],
        datasets: Sequence[str],
        repeats: int,
        command: str = "",
        budgets: Sequence[int] | None = None,
    ) -> None:
        arguments = {
            "suite": suite.plugin,
            "datasets": datasets,
            "selectors": selectors,
            "evaluators": list(references_of(suite).evaluators),
            "repeats": repeats,
            "budgets": budgets,
        }
        study = study_of(arguments, registry)
        self.sources = study.sources
        self.run, self.jobs = plan(study, command)
        members = members_of(suite.plugin, datasets)
        self.sets: dict[str, SetIdentity] = {
            info.name: identify(study, source, info, members[info.name])
            for source, info in zip(study.sources, self.run.datasets, strict=True)
        }
        self._initial = {condition.name: condition.initial for condition in study.conditions}
        self._cpu_shares: dict[float, float] = {}
        self.keep(lambda key: bool(key.selector))  # nothing here needs the model of the full data
        self._add_fallback(study.evaluators["classification"][0])

    def keep(self, is_wanted: Callable[[Key], bool]) -> None:
        self.jobs = [job for job in self.jobs if is_wanted(self.key(job.cell))]
        self.run.cells = [job.cell for job in self.jobs]
        self.run.selectors = list(dict.fromkeys(cell.selector or "" for cell in self.run.cells))

    def require_same(self, stored: Identity, advice: str) -> None:
        for name in sorted(self.sets.keys() & stored.datasets.keys()):
            if fields := self.sets[name].differences(stored.datasets[name]):
                raise InputError(
                    f"{name} differs here from what the reference results were made on, in: "
                    f"{', '.join(fields)}. {advice}"
                )

    def key(self, cell: Cell) -> Key:
        initial = self._initial[cell.condition]
        return Key(cell.selector or "", cell.dataset, cell.evaluator, initial, cell.repeat)

    def results(self, cells: Iterable[Cell], if_idle: bool = False) -> dict[Key, Result]:
        """Failed cells have none. ``if_idle`` leaves out the time spent waiting for a core."""
        found = {}
        for cell in cells:
            if (outcome := cell.outcome) and not outcome.failed:
                identity = self.sets[cell.dataset]
                scores = map(rounded, outcome.scores.get(identity.metric, []))
                seconds = sum(outcome.seconds)
                if if_idle:  # a cell that reuses another's picks has that one's time too
                    seconds *= self._cpu_shares.setdefault(seconds, outcome.cpu_share)
                curve = dict(zip(identity.budgets, scores, strict=False))
                found[self.key(cell)] = Result(rounded(seconds, 2), curve)
        return found

    def refusals(self) -> list[str]:
        return _problems(cell for cell in self.run.cells if _is_refused(cell))

    def run_all(self, how: Execution, folder: Path | None) -> None:
        """With a folder, the cells are stored and resumed as those of ``compare`` are."""
        if folder:
            run_folder.claim(folder)
        with Store(folder, create=True) if folder else nullcontext() as store:
            self.carry_out([self.jobs], how, store)
        if folder:
            write_atomically(folder / "curves.csv", as_csv(rows.curves(self.run)))

    def carry_out(
        self,
        parts: Sequence[list[Job]],
        how: Execution,
        store: Store | None = None,
        finished: Callable[[Cell], None] = lambda _: None,
    ) -> None:
        """Run one part after the other. ``finished`` gets each cell once its outcome is final."""
        listener, done, total = current_listener(), count(), sum(map(len, parts))
        listener.progress("Running", next(done), total)

        def ended(cell: Cell) -> None:
            finished(cell)
            listener.progress("Running", next(done), total)

        def ran(cell: Cell) -> None:
            if store:
                store.save(cell)
            ended(cell)

        if store:
            store.begin(self.run)
            store.fill(self.run.cells)
        for jobs in parts:
            todo = []
            for job in jobs:
                if job.cell.outcome and not job.cell.outcome.failed:
                    ended(job.cell)
                else:
                    todo.append(job)
            execute(todo, self.sources, how, ran)

    def _add_fallback(self, first: Choice[Evaluator]) -> None:
        """A selector may refuse a later evaluator, as an SVM for its lack of probabilities."""
        digests, keys = {info.name: info.digest for info in self.run.datasets}, Keys()
        for place, job in enumerate(self.jobs):
            if job.cell.evaluator != first.label:
                self.jobs[place] = replace(job, fallback=first)
                job.cell.key = keys.of(self.jobs[place], digests[job.cell.dataset])


def failures(cells: Iterable[Cell]) -> list[str]:
    return _problems(cell for cell in cells if cell.outcome and cell.outcome.failed)


def _is_refused(cell: Cell) -> bool:
    return cell.outcome is not None and cell.outcome.status == "skipped"


def _problems(cells: Iterable[Cell]) -> list[str]:
    """A sentence for each selector and way of ending, with the first such cell's message."""
    groups = defaultdict(list)
    for cell in cells:
        if cell.outcome:
            groups[cell.selector, cell.outcome.status].append((cell.dataset, cell.outcome.message))
    found = []
    for (selector, status), group in groups.items():
        ending = {"skipped": "refused", "timeout": "timed out in"}.get(status, f"{status} in")
        names = ", ".join(dict.fromkeys(name for name, _ in group))
        found.append(f"{selector} {ending} {counted(len(group), 'cell')} of {names}: {group[0][1]}")
    return found
