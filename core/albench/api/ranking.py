"""``rank``: how good is a selector, beside the results that ship with a suite?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from albench.analysis.leaderboard import MAX_DRIFT, Split, complete_part, drift
from albench.analysis.units import counted
from albench.api.arguments import as_list, checked
from albench.api.leaderboard import Leaderboard
from albench.api.suite_study import (
    SuiteStudy,
    failures,
    references_of,
    stored_identity,
)
from albench.contracts.suite import Suite
from albench.errors import ContractError, InputError
from albench.experiment.executor import Execution, execute
from albench.experiment.fingerprint import digest
from albench.experiment.identity import Identity
from albench.experiment.records import REFERENCE
from albench.experiment.shipped import Key, Result, read_results
from albench.experiment.study import members_of
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice, resolve, resolve_one
from albench.report.files import check_writable
from albench.report.folder import slug
from albench.report.leaderboard import HERE

_INSTEAD = "To run the rivals here as well, use compare --suite."


def rank(
    selectors: Any = None,
    *,
    suite: Any = "quick",
    datasets: str | Sequence[str] | None = None,
    repeats: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path | None = None,
) -> Leaderboard:
    """Run selectors on a suite's splits, and place them among its shipped results.

    Args:
        selectors: As for ``compare``. With none, nothing is run and the shipped ones are ranked.
        suite: A spec or a ``Suite`` that ships results. ``quick`` needs no download.
        datasets: Some of its members. Default: all that have results.
        repeats: Use only the first so many of the shipped repeats.
        jobs: Processes to use. Default: all cores, once the work repays their start.
        scheduler: The address of a Dask scheduler to run on instead.
        timeout: Seconds after which a cell is stopped.
        out: A folder in which to store and resume the run. Default: write nothing.

    Examples:
        >>> ranks = rank("coreset", datasets="iris").ranks
        >>> ranks["coreset (here)"] == ranks["coreset"]
        True
    """
    how = Execution(checked("jobs", jobs), scheduler, checked("timeout", timeout))
    return run_ranking(as_list(selectors), suite, as_list(datasets), repeats, how, out)


def run_ranking(
    selectors: Sequence[Any],
    suite: Any,
    datasets: Sequence[str],
    repeats: int | None,
    how: Execution,
    out: str | Path | None,
    command: str = "albench.rank(...)",
    default_parent: Path | None = None,
) -> Leaderboard:
    """``rank``, with the few things that the command line does differently."""
    registry = Registry.installed()
    chosen: Choice[Suite] = resolve_one(registry, "suites", suite)
    labels = {each.label for given in selectors for each in resolve(registry, "selectors", given)}
    identity = stored_identity(chosen)
    board, splits = _shipped(chosen, identity, datasets, repeats)
    if not selectors:
        return board
    if out or default_parent:
        check_writable(Path(out or default_parent or ""))

    count = 1 + max(repeat for _, repeat in splits)
    study = SuiteStudy(registry, chosen, selectors, list(board.sets), count, command)
    study.require_same(identity, _INSTEAD)
    _require_comparable(study, board.results)
    study.keep(
        lambda key: (
            (key.dataset, key.repeat) in splits
            and (key.selector != REFERENCE or REFERENCE in labels)
        )
    )
    if out is None and default_parent:
        out = default_parent / f"rank-{slug(chosen.label)}-{digest(study.run.settings)[:6]}"
    study.run_all(how, folder := None if out is None else Path(out))

    taken = {key.selector for key in board.results}
    names = {label: label + HERE * (label in taken) for label in study.run.selectors}
    own = {
        key._replace(selector=names[key.selector]): result
        for key, result in study.results(study.run.cells).items()
    }
    if not any(result.scores for result in own.values()):
        raise ContractError(
            " ".join(["Nothing can be ranked.", *study.refusals(), *failures(study.run.cells)])
        )
    return replace(
        board,
        results={**board.results, **own},
        own=list(names.values()),
        remarks=[*board.remarks, *study.refusals(), "Shipped times are from another machine."],
        failures=failures(study.run.cells),
        folder=folder,
    )


def _shipped(
    suite: Choice[Suite], identity: Identity, datasets: Sequence[str], repeats: int | None
) -> tuple[Leaderboard, set[Split]]:
    """The largest complete part of the results on these data sets, and its splits."""
    members = members_of(suite.plugin, datasets)
    limit = float("inf") if repeats is None else checked("repeats", repeats)
    found = {
        key: result
        for key, result in read_results(references_of(suite).folder).items()
        if key.dataset in members and key.dataset in identity.datasets and key.repeat < limit
    }
    complete, splits = complete_part(found, len(identity.evaluators) * len(identity.initial))
    if not splits:
        where = f"{', '.join(members)} in " if datasets else ""
        raise InputError(f"No results ship for {where}the suite {suite.label}. {_INSTEAD}")
    per_set = Counter(name for name, _ in splits)
    fewest, most = min(per_set.values()), max(per_set.values())
    remarks = [
        f"Suite {suite.label}, version {identity.version}: {counted(len(complete), 'selector')} "
        f"with shipped results on {counted(len(per_set), 'data set')}, "
        f"{f'{fewest} to ' * (fewest < most)}{counted(most, 'repeat')}."
    ]
    if partial := sorted({key.selector for key in found} - set(complete)):
        remarks.append(
            f"Left out, since their results cover only a part of that: {', '.join(partial)}. "
            "-d and --repeats choose a part."
        )
    if lacking := [name for name in members if name not in per_set]:
        remarks.append(f"Left out for lack of shipped results: {', '.join(lacking)}.")
    results = {
        key: result
        for key, result in found.items()
        if key.selector in complete and (key.dataset, key.repeat) in splits
    }
    sets = {name: identity.datasets[name] for name in members if name in per_set}
    return Leaderboard(results, sets, remarks=remarks), splits


def _require_comparable(study: SuiteStudy, shipped: Mapping[Key, Result]) -> None:
    """Rerun ``random`` for one repeat, on the smallest data set of each kind."""
    largest_first = sorted(study.sets, key=lambda name: -study.sets[name].pool_rows)
    for name in {study.sets[name].kind: name for name in largest_first}.values():
        repeat = min(key.repeat for key in shipped if key.dataset == name)
        jobs = [
            job
            for job in study.jobs
            if (job.cell.selector, job.cell.dataset, job.cell.repeat) == (REFERENCE, name, repeat)
        ]
        execute(jobs, study.sources, Execution(jobs=1), lambda _: None)
        if problems := failures([job.cell for job in jobs]):
            raise ContractError(problems[0])
        here = study.results(job.cell for job in jobs)
        gap = mean(drift(here[key], shipped[key], study.sets[name]) for key in here)
        if gap > MAX_DRIFT:
            raise InputError(
                f"This machine's results do not compare with the shipped ones: on {name}, the "
                f"scores of random differ from them by {100 * gap:.1f} points. {_INSTEAD}"
            )
        for job in jobs:
            job.cell.outcome = None
