"""Whether two runs belong to one study, so that their cells may stand side by side.

Paths, platforms and library versions do not matter here, though they are in the cells' keys.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import numpy as np

from albench.experiment.records import REFERENCE, Cell, DatasetInfo, Run
from albench.preparation.options import ReadOptions

TOLERANCE = 0.0025
"""The share of their size by which two folders' scores for the same cells may differ on average."""


def difference(first: Run, second: Run) -> str | None:
    """The first setting that makes these two different studies, with both its values.

    Each data set may have its own budgets, positive class and reading options. A change in these
    counts only if it changes a data set that both runs have.
    """
    if first.settings == second.settings:
        return None
    earlier = {info.name: info for info in first.datasets}
    shared = [(earlier[info.name], info) for info in second.datasets if info.name in earlier]
    data_differs = not all(same_data(*pair) for pair in shared)
    matters = {option.name: data_differs for option in fields(ReadOptions)} | {
        "datasets": False,
        "budgets": any(one.budgets != other.budgets for one, other in shared),
        "positive": bool(shared),
    }
    for name in first.settings | second.settings:
        one, other = (run.settings.get(name, "not set") for run in (first, second))
        if one != other and matters.get(name, True):
            return f"{name}: {one}, not {other}"
    return None


def same_data(one: DatasetInfo, other: DatasetInfo) -> bool:
    """Store format 1 made its digests in another way, so against it only the outline counts."""
    if _is_format_1(one) == _is_format_1(other):
        return one.digest == other.digest
    return (one.rows, one.task, one.classes) == (other.rows, other.task, other.classes)


def changes_repeats(first: Run, second: Run) -> bool:
    """Whether a data set of the first run has another number of repeats in the second."""
    if first.repeats == second.repeats:
        return False
    return bool({info.name for info in first.datasets} & {info.name for info in second.datasets})


def dataset_differences(one: DatasetInfo, other: DatasetInfo) -> Iterator[str]:
    """Why curves on these two cannot stand in one table."""
    if not same_data(one, other):
        yield f"{one.name} is not the same data in both"
    if one.budgets != other.budgets:
        first, second = (",".join(map(str, info.budgets)) for info in (one, other))
        yield f"the budgets of {one.name}: {first}, not {second}; give both the same --budgets"
    if one.counts_cost != other.counts_cost:
        yield f"the budgets of {one.name} count cost in one, and questions in the other"
    if not one.metrics.keys() & other.metrics.keys():
        yield f"they recorded no metric in common on {one.name}"


def result_difference(twins: list[tuple[Cell, Cell]], metrics: Iterable[str]) -> str | None:
    """How two runs disagree on the repeats of one selector that both have finished.

    Random is in every run, so it shows whether two machines split and score alike.
    """
    dataset, evaluator, selector = twins[0][0].dataset, twins[0][0].evaluator, twins[0][0].selector
    pairs = [(one.outcome, other.outcome) for one, other in twins if one.outcome and other.outcome]
    if selector == REFERENCE and any(one.picks != other.picks for one, other in pairs):
        return f"random took other rows of {dataset}, so the splits differ"
    metric = next(name for name in metrics if all(name in one.scores for one, _ in pairs))
    first = np.array([one.scores[metric] for one, _ in pairs])
    second = np.array([other.scores[metric] for _, other in pairs])
    if (gap := np.abs(first - second).mean()) <= TOLERANCE * np.abs(first).mean():
        return None
    who = f"{selector or 'the full-data model'} on {dataset} with {evaluator}"
    return f"both ran {who}, and its {metric} differs by {gap:.2g} on average"


def other_versions(first: Run, second: Run) -> str:
    """What differs between the two installations, as the end of a message."""
    if _is_format_1(first.datasets[0]) != _is_format_1(second.datasets[0]):
        return "; an earlier albench wrote one of them"
    return "".join(
        f"; {name} {version}, not {second.versions[name]}"
        for name, version in first.versions.items()
        if second.versions.get(name, version) != version
    )


def _is_format_1(info: DatasetInfo) -> bool:
    return info.test_overlap is None
