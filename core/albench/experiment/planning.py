"""Checking a whole study, and listing its cells. No cell runs."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, product
from typing import Any

import numpy as np

from albench.contracts.protocol import Draw
from albench.contracts.types import Scale
from albench.errors import InputError, plugin_errors
from albench.experiment import fingerprint
from albench.experiment.answering import Panel
from albench.experiment.budgets import Room
from albench.experiment.code_digest import portable_digest
from albench.experiment.conditions import Chain, Condition
from albench.experiment.job import Job, Scoring
from albench.experiment.keys import Keys
from albench.experiment.levelling import lengthened
from albench.experiment.metrics import ONE_CLASS
from albench.experiment.records import Cell, DatasetInfo, MetricInfo, Run
from albench.experiment.repeat import Repeat, checked_split
from albench.experiment.scoring import baselines, check_classes, check_rule, choose_scoring
from albench.experiment.study import EVERY_DATASET, Study
from albench.preparation.scaling import resolve_scale
from albench.preparation.sources import Source
from albench.registry.origins import foreign_modules
from albench.registry.resolve import Choice

MAX_CELLS = 1_000_000
_SMALL_POOL = 2_000


def plan(study: Study, command: str) -> tuple[Run, list[Job]]:
    axes = (study.sources, study.selectors, study.conditions, study.evaluators["regression"])
    if np.prod([float(len(axis)) for axis in axes]) * study.repeats > MAX_CELLS:
        raise InputError(f"This study has more than {MAX_CELLS:,} cells. Lower --repeats.")
    keys, infos, jobs = Keys(), [], []
    for source in study.sources:
        scale = resolve_scale(study.scale, source.data.X, source.data.kind)
        with plugin_errors(f"On {source.name}, the goal {study.goal.label}"):
            scoring = choose_scoring(source, study.goal.plugin, study.metrics, study.positive)
        for rule in study.stops:
            check_rule(rule, scoring)
        infos.append(info := _describe(study, source, scale, scoring))
        for job in _jobs(study, info, scale, scoring):
            job.cell.key = keys.of(job, info.digest)
            jobs.append(job)
    run = Run(
        datasets=infos,
        selectors=[choice.label for choice in study.selectors],
        afresh=[choice.label for choice in study.selectors if choice.plugin.afresh],
        protocol=study.protocol.label,
        repeats=study.repeats,
        seed=study.seed,
        settings=study.settings(),
        command=command,
        versions=fingerprint.versions(),
        cells=[job.cell for job in jobs],
        conditions=[condition.name for condition in study.conditions],
        goal=study.goal.label,
        scores_model=study.goal.plugin.scores_model,
        stops=[rule.label for rule in study.stops],
        reference=study.reference,
        code=_own_code(study),
    )
    return run, jobs


def _own_code(study: Study) -> dict[str, str]:
    choices: Iterable[Choice[Any]] = chain(study.selectors, *study.evaluators.values())
    digests = {choice.label: portable_digest(foreign_modules(choice.plugin)) for choice in choices}
    return {label: digest for label, digest in digests.items() if digest}


def _jobs(study: Study, info: DatasetInfo, scale: Scale, scoring: Scoring) -> Iterator[Job]:
    stops = {rule.label: rule.plugin for rule in study.stops}
    with_full_data = _full_data_repeats(info, study.repeats) if scoring.goal.scores_model else 0
    for repeat, condition, model, selector in product(
        range(study.repeats),
        study.conditions,
        study.evaluators[info.task],
        [*study.selectors, None],
    ):
        label = selector.label if selector else None
        if not study.has_cells(model.label, label) or (not selector and repeat >= with_full_data):
            continue
        yield Job(
            Cell(info.name, model.label, label, repeat, "", condition.name),
            Draw(study.seed, repeat),
            study.protocol.plugin,
            scale,
            condition,
            selector.plugin if selector else None,
            model.plugin,
            study.query_model.plugin if study.query_model else None,
            info.budgets,
            scoring,
            stops,
        )


def _full_data_repeats(info: DatasetInfo, repeats: int) -> int:
    """On a large pool the full-data model costs more than the curves, and varies little."""
    if info.test_rows is None:
        return 0
    if info.pool_rows <= _SMALL_POOL:
        return repeats
    return math.ceil(10 * _SMALL_POOL / info.pool_rows)


def _describe(study: Study, source: Source, scale: Scale, scoring: Scoring) -> DatasetInfo:
    """Draws every repeat's split, to refuse now whatever one of them makes impossible."""
    evaluators, rooms, sizes = study.evaluators[source.task], [], []
    constant: dict[bytes, dict[str, float]] = {}  # by the classes that the test rows hold
    units = set()
    for repeat, condition in _repeats(study, source, scale):
        scenario = condition.scenario
        check_classes(scoring, repeat, scenario.label if scenario.plugin else "")
        with plugin_errors(f"On {source.name}, the oracle {condition.oracle.label}"):
            panel = Panel(condition.oracle.plugin, repeat.truth, repeat.pool_rows, repeat.draw)
        units.add(panel.counts_cost)
        rooms.append(_room(repeat, panel, condition, scoring))
        sizes.append((len(repeat.pool_rows), repeat.y_test))
        tested = repeat.truth.y if repeat.y_test is None else repeat.y_test
        if (held := np.unique(tested).tobytes() if source.classes else b"") not in constant:
            constant[held] = baselines(scoring, repeat, evaluators)
    if len(units) > 1:
        raise InputError("Some of these oracles count questions and others cost: no budget fits.")
    pool_rows, y_test = min(sizes[: len(study.conditions)], key=lambda size: size[0])
    baseline = next(iter(constant.values())) if scoring.goal.scores_model else {}
    has_positive = scoring.goal.seeks_positive or any(
        metric.name in ONE_CLASS or scoring.functions for metric in scoring.metrics
    )
    positive = scoring.target.positive if has_positive else None
    return DatasetInfo(
        name=source.name,
        digest=fingerprint.data_digest(source.data, source.rows),
        task=source.task,
        rows=source.data.X.shape[0],
        columns=source.data.X.shape[1],
        classes=source.classes,
        pool_rows=pool_rows,
        test_rows=None if y_test is None else len(y_test),
        scale=scale,
        budgets=_budgets(study, source, scale, rooms),
        metric=scoring.metrics[0].name,
        evaluators=[choice.label for choice in evaluators],
        metrics={
            each.name: MetricInfo(
                each.higher_is_better, each.percent, each.title, baseline.get(each.name)
            )
            for each in scoring.metrics
        },
        totals={
            each.name: MetricInfo(each.higher_is_better, each.percent, each.title)
            for each in scoring.totals
        },
        positive=None if positive is None else source.classes[positive],
        counts_cost=units.pop(),
        family=source.family,
        test_overlap=_test_overlap(study, source),
        groups=_groups(source),
        notes=source.notes,
    )


def _test_overlap(study: Study, source: Source) -> float:
    first, second = (
        checked_split(study.protocol.plugin, source, Draw(study.seed, number)).test
        for number in range(2)
    )
    if first is None or second is None or not study.goal.plugin.scores_model:
        return 1.0
    return float(np.isin(first, second).mean())


def _groups(source: Source) -> list[int]:
    if source.data.groups is None:
        return []
    groups = np.zeros(source.rows.max() + 1, int)
    groups[source.rows] = source.data.groups
    return list(groups.tolist())


def _repeats(study: Study, source: Source, scale: Scale) -> Iterator[tuple[Repeat, Condition]]:
    for number in range(study.repeats):
        for _, group in groupby(study.conditions, lambda each: each.scenario.label):
            conditions = list(group)
            scenario, draw = conditions[0].scenario, Draw(study.seed, number)
            with plugin_errors(f"On {source.name}, the protocol or a scenario"):
                repeat = Repeat(source, study.protocol.plugin, scenario.plugin, scale, draw)
            if repeat.test_rows is None and study.goal.plugin.scores_model:
                _require_scorable_pool(repeat, scenario, study.protocol.label)
            _require_options_honoured(study, repeat)
            yield from ((repeat, condition) for condition in conditions)


def _require_options_honoured(study: Study, repeat: Repeat) -> None:
    """A protocol has the last word on test and starting rows, but must not overrule in silence."""
    protocol, test = study.protocol.label, repeat.source.data.test
    if (
        study.options.test is not None
        and test is not None
        and np.isin(repeat.pool_rows, test).any()
    ):
        raise InputError(
            f"The protocol {protocol} puts the rows of --test in the pool. Leave --test out, or "
            "use --protocol holdout."
        )
    initials = {condition.initial for condition in study.conditions}
    if initials != {0} and any(len(repeat.start(each)) != each for each in initials):
        raise InputError(f"The protocol {protocol} sets the starting labels. Leave --initial out.")


def _require_scorable_pool(repeat: Repeat, scenario: Choice[Chain], protocol: str) -> None:
    """A model that is scored on the rest of the pool needs it clean, and free of its own rows."""
    if scenario.plugin:
        raise InputError(
            f"The scenario {scenario.label} changes the pool, on which {protocol} scores. "
            "Use --protocol holdout."
        )
    groups = repeat.source.data.groups
    if groups is not None and len(np.unique(groups[repeat.pool_rows])) < len(repeat.pool_rows):
        raise InputError(
            f"{protocol} scores on the pool itself, in which {repeat.source.name} has copies or "
            "groups. Use --protocol holdout."
        )


def _room(repeat: Repeat, panel: Panel, condition: Condition, scoring: Scoring) -> Room:
    prices = panel.costs.mean(axis=1)[
        np.broadcast_to(panel.capacity, panel.costs.shape).any(axis=1)
    ]
    if not len(prices):
        raise InputError(f"{condition.oracle.label} has no answer about {repeat.source.name}.")
    start = panel.costs[repeat.start(condition.initial)].max(axis=1).sum()
    total = prices.sum()
    if repeat.test_rows is None and scoring.goal.scores_model:
        total -= prices.max()  # one row must be left to score on
    return Room(repeat.source.name, total, start, prices.mean(), condition.batch)


def _budgets(study: Study, source: Source, scale: Scale, rooms: list[Room]) -> list[int]:
    """Defaults and shares follow the first repeat, so that adding repeats changes none."""
    first, every = _tightest(rooms[: len(study.conditions)]), _tightest(rooms)
    if given := study.budgets.get(source.name) or study.budgets.get(EVERY_DATASET):
        every.check_reach(max(given.amounts, default=0))
        budgets = given.within(first.total)
    else:
        # Starting labels may cost more in a later repeat, so allow for the dearest.
        first = first if first.price == 1 else replace(first, start=every.start)
        budgets = first.default(len(source.classes), study.goal.plugin.budgets)
        # The time is known only for the default plugins, and for rounds from budget to budget.
        if study.recommends and first.price == 1 and not (first.batch or study.goal.plugin.budgets):
            budgets = lengthened(budgets, study, source, scale, first)
    replace(every, price=first.price).check_steps(budgets)
    return budgets


def _tightest(rooms: list[Room]) -> Room:
    return replace(
        min(rooms, key=lambda room: room.total),
        start=max(room.start for room in rooms),
        batch=max(room.batch or 0 for room in rooms) or None,
    )
