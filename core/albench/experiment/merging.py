"""Joining runs that were made apart, as if one command had made them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from albench.errors import InputError
from albench.experiment import pairing
from albench.experiment.aliases import Aliases
from albench.experiment.pickmap import add_pick_maps
from albench.experiment.records import REFERENCE, Cell, DatasetInfo, Run
from albench.feedback import note

_Series = tuple[str, str, str, str | None]
"""A data set, condition, evaluator and selector: the cells that differ only in their repeat."""


def merge_runs(folders: dict[str, list[Run]], command: str) -> Run:
    """All that these folders hold. Each comes with its runs, oldest first."""
    union = _MergedRuns()
    for folder, runs in folders.items():
        for run in _current(folder, runs):
            union.add(folder, run)
    run = union.as_run(command)
    add_pick_maps(run)
    return run


def _current(folder: str, runs: list[Run]) -> list[Run]:
    """A folder's latest run, after what each earlier one adds to the later ones."""
    union, kept = _MergedRuns(), [runs[-1]]
    union.add(folder, runs[-1])
    for number, run in reversed(list(enumerate(runs[:-1], 1))):
        if new := [cell for cell in run.cells if _is_ok(cell) and not union.has(cell)]:
            try:
                union.add(f"its run {number}", run)
            except InputError as reason:
                note(f"Left out run {number} of {folder}, since {reason}")
            else:
                kept.insert(0, replace(run, cells=new))
    return kept


@dataclass
class _MergedRuns:
    """Runs that pair with each other. Of two results for one cell, the first is kept."""

    runs: list[tuple[str, Run]] = field(default_factory=list)
    """Each with its folder."""
    datasets: dict[str, tuple[str, DatasetInfo]] = field(default_factory=dict)
    """By name, each with the first folder that has it."""
    cells: dict[_Series, dict[int, tuple[str, Cell]]] = field(default_factory=dict)
    """By series and repeat, each with its folder."""
    repeats: dict[_Series, int] = field(default_factory=dict)
    """The most repeats that a run asked for."""
    aliases: Aliases = field(default_factory=Aliases)

    def has(self, cell: Cell) -> bool:
        held = self.cells.get(_series(cell), {}).get(cell.repeat)
        return held is not None and _is_ok(held[1])

    def add(self, folder: str, run: Run) -> None:
        """Take a run in, or refuse the whole of it."""
        run = self.aliases.apply(run)
        for other, cause in self._differences(run):
            raise InputError(f"{other} and {folder} do not pair ({cause}).")
        for info in run.datasets:
            first, known = self.datasets.get(info.name, (folder, info))
            self.datasets[info.name] = first, _joined(known, info)
        for cell in run.cells:
            series = _series(cell)
            self.repeats[series] = max(self.repeats.get(series, 0), run.repeats)
            held = self.cells.setdefault(series, {}).get(cell.repeat)
            if not held or not held[1].outcome or (_is_ok(cell) and not _is_ok(held[1])):
                self.cells[series][cell.repeat] = folder, cell
        self.runs.append((folder, run))

    def as_run(self, command: str) -> Run:
        runs = [run for _, run in self.runs]
        first = runs[0]
        settings = {
            name: value
            for name, value in first.settings.items()
            if all(run.settings.get(name) == value for run in runs)
        }
        merged = replace(
            first,
            datasets=[info for _, info in self.datasets.values()],
            selectors=_each_once(run.selectors for run in runs),
            afresh=_each_once(run.afresh for run in runs),
            conditions=_each_once(run.conditions for run in runs),
            stops=[rule for rule in first.stops if all(rule in run.stops for run in runs)],
            repeats=max(run.repeats for run in runs),
            settings=settings | {"datasets": ", ".join(sorted(self.datasets))},
            command="\n".join([*_each_once([run.command] for run in runs), command]),
            versions=_versions(runs),
            code={name: code for run in reversed(runs) for name, code in run.code.items()},
            exploratory=any(
                run.exploratory or any(pairing.changes_repeats(run, other) for other in runs[:k])
                for k, run in enumerate(runs)
            ),
        )
        if dropped := set(_each_once(run.stops for run in runs)) - set(merged.stops):
            note(f"Left out stopping rules that some folders lack: {', '.join(sorted(dropped))}.")
        held = (cell for series in self.cells.values() for _, cell in series.values())
        merged.cells = _in_order(merged, [*held, *self._missing()])
        return merged

    def _differences(self, run: Run) -> Iterator[tuple[str, str]]:
        """Each reason why this run does not pair with an earlier folder, after that folder."""
        for folder, other in self.runs:
            if cause := pairing.difference(other, run):
                yield folder, cause
        for info in run.datasets:
            folder, known = self.datasets.get(info.name, ("", info))
            yield from ((folder, cause) for cause in pairing.dataset_differences(known, info))
        twins, metrics = (
            self._finished_twice(run),
            {info.name: info.metrics for info in run.datasets},
        )
        for (folder, series), pairs in twins.items():
            if cause := pairing.result_difference(pairs, metrics[series[0]]):
                yield folder, cause + pairing.other_versions(dict(self.runs)[folder], run)
        for folder, other in self.runs:
            # Equal results show that an edit to a plugin's file did not touch this plugin.
            agreed = {name for where, series in twins if where == folder for name in series[2:]}
            for name in sorted((other.code.keys() & run.code.keys()) - agreed):
                if other.code[name] != run.code[name]:
                    yield folder, f"the code of {name} differs"

    def _finished_twice(self, run: Run) -> dict[tuple[str, _Series], list[tuple[Cell, Cell]]]:
        """Each finished cell that an earlier folder has finished too, after that folder's."""
        found = defaultdict(list)
        for cell in run.cells:
            if _is_ok(cell) and self.has(cell):
                folder, held = self.cells[_series(cell)][cell.repeat]
                found[folder, _series(cell)].append((held, cell))
        return found

    def _missing(self) -> Iterator[Cell]:
        """A cell without an outcome wherever a share was left out, so that the report says so."""
        wanted = dict(self.repeats)
        for name in self.datasets.keys() - {series[0] for series in wanted}:
            run = next(run for _, run in self.runs if name in (each.name for each in run.datasets))
            evaluator = self.datasets[name][1].evaluators[0]
            wanted[name, run.conditions[0], evaluator, REFERENCE] = run.repeats
        for series, repeats in wanted.items():
            dataset, condition, evaluator, selector = series
            for repeat in range(repeats if selector else 0):
                if repeat not in self.cells.get(series, ()):
                    yield Cell(dataset, evaluator, selector, repeat, "missing", condition)


def _joined(one: DatasetInfo, other: DatasetInfo) -> DatasetInfo:
    metrics = {name: each for name, each in one.metrics.items() if name in other.metrics}
    return replace(
        one,
        evaluators=_each_once([one.evaluators, other.evaluators]),
        metrics=metrics,
        metric=next(name for name in (one.metric, other.metric, *metrics) if name in metrics),
        pool_rows=min(one.pool_rows, other.pool_rows),
        map=one.map if one.map == other.map else None,  # it would lack the other's picks
    )


def _versions(runs: list[Run]) -> dict[str, str]:
    return {
        name: " and ".join(
            _each_once(run.versions[name].split(" and ") for run in runs if name in run.versions)
        )
        for name in _each_once(run.versions for run in runs)
    }


def _in_order(run: Run, cells: list[Cell]) -> list[Cell]:
    """As a single run lists them."""
    datasets = {info.name: (place, info.evaluators) for place, info in enumerate(run.datasets)}
    selectors = {name: place for place, name in enumerate([*run.selectors, None])}

    def position(cell: Cell) -> tuple[int, ...]:
        dataset, evaluators = datasets[cell.dataset]
        within = run.conditions.index(cell.condition), evaluators.index(cell.evaluator)
        return dataset, cell.repeat, *within, selectors[cell.selector]

    return sorted(cells, key=position)


def _each_once(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def _series(cell: Cell) -> _Series:
    return cell.dataset, cell.condition, cell.evaluator, cell.selector


def _is_ok(cell: Cell) -> bool:
    return cell.outcome is not None and cell.outcome.status == "ok"
