"""``record``: making the reference results that ship with a suite."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from pathlib import Path
from time import monotonic

from albench.analysis.units import counted
from albench.api.arguments import checked
from albench.api.suite_study import SuiteStudy, failures, references_of, stored_identity
from albench.contracts.suite import Suite
from albench.experiment import shipped
from albench.experiment.executor import Execution
from albench.experiment.records import REFERENCE
from albench.experiment.shipped import Key, Result
from albench.experiment.study import members_of
from albench.feedback import note
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice, resolve, resolve_one
from albench.report.files import check_writable, write_atomically

_SAVE_EVERY = 3.0
"""Seconds. Saving after each short cell would take longer than running it."""


def record(
    spec: object,
    selectors: Sequence[str],
    datasets: Sequence[str],
    repeats: int | None,
    how: Execution,
    discard: bool = False,
) -> list[str]:
    """Run the cells that the suite's folder lacks, and say which of them failed."""
    registry = Registry.installed()
    suite: Choice[Suite] = resolve_one(registry, "suites", spec)
    references = references_of(suite)
    folder = references.folder
    repeats = references.repeats if repeats is None else int(checked("repeats", repeats))
    specs = selectors or [REFERENCE, *references.selectors]
    labels = [each.label for given in specs for each in resolve(registry, "selectors", given)]
    names = list(members_of(suite.plugin, datasets))
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    identity = stored_identity(suite)
    if discard:  # without -s, also the results of selectors that the suite no longer lists
        every = {key.selector for key in shipped.read_results(folder)}
        _discard(folder, labels if selectors else every, names)
    stored = shipped.read_results(folder)
    wanted = product(
        [REFERENCE, *labels], names, identity.evaluators, identity.initial, range(repeats)
    )
    missing = {Key(*each) for each in wanted} - stored.keys()
    if not missing:
        note(f"Nothing is missing in {folder}.")
        return []

    lacking = {key.dataset for key in missing}
    study = SuiteStudy(registry, suite, labels, [n for n in names if n in lacking], repeats)
    identity = stored_identity(suite)  # another run may have added data sets meanwhile
    for name in lacking - {key.dataset for key in stored}:
        identity.datasets.pop(name, None)
    study.require_same(identity, "To replace its results, add --discard and leave out -s.")
    for name, now in study.sets.items():
        both = identity.datasets.get(name, now), now
        identity.datasets[name] = max(both, key=lambda each: len(each.splits))
    write_atomically(folder / shipped.IDENTITY, shipped.identity_as_text(identity))

    study.keep(missing.__contains__)
    # Repeat by repeat, so that a run that is stopped leaves whole ones.
    parts = [[job for job in study.jobs if job.cell.repeat == each] for each in range(repeats)]
    saver = _Saver(folder)
    try:
        study.carry_out(parts, how, None, lambda cell: saver.add(study.results([cell], True)))
    finally:
        saver.save()
        note(f"Added {counted(saver.count, 'curve')} to {folder}.")
    return failures(study.run.cells)


class _Saver:
    """Adds results to the folder every few seconds."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._saved = folder, monotonic()
        self._waiting: dict[str, dict[Key, Result]] = defaultdict(dict)
        self.count = 0

    def add(self, results: dict[Key, Result]) -> None:
        for key, result in results.items():
            self._waiting[key.selector][key] = result
            self.count += 1
        if monotonic() - self._saved > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        for selector, new in self._waiting.items():
            path = self._folder / shipped.file_name(selector)
            # Read anew, to keep what another run has added since.
            _write(path, shipped.read_results(self._folder, path.name) | new)
        self._waiting.clear()
        self._saved = monotonic()


def _discard(folder: Path, selectors: Collection[str], datasets: Sequence[str]) -> None:
    for name in map(shipped.file_name, selectors):
        kept = {
            key: result
            for key, result in shipped.read_results(folder, name).items()
            if key.selector not in selectors or key.dataset not in datasets
        }
        _write(folder / name, kept)


def _write(path: Path, results: dict[Key, Result]) -> None:
    if results:
        write_atomically(path, shipped.results_as_text(results))
    else:
        path.unlink(missing_ok=True)
