"""Describing one data set of a study, and refusing what its splits make impossible."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from albench.contracts.protocol import Draw
from albench.contracts.types import Scale
from albench.errors import InputError, plugin_errors
from albench.experiment import fingerprint
from albench.experiment.answering import Panel
from albench.experiment.budgets import Limits
from albench.experiment.conditions import Chain, Condition
from albench.experiment.job import Scoring
from albench.experiment.levelling import longer_budgets
from albench.experiment.metrics import ONE_CLASS
from albench.experiment.records import DatasetInfo, MetricInfo
from albench.experiment.repeat import Repeat, checked_split
from albench.experiment.scoring import baselines, check_classes
from albench.experiment.study import EVERY_DATASET, Study
from albench.preparation.sources import Source
from albench.registry.resolve import Choice


def describe_dataset(study: Study, source: Source, scale: Scale, scoring: Scoring) -> DatasetInfo:
    """Draws every repeat's split, to refuse now whatever one of them makes impossible."""
    evaluators, limits, sizes = study.evaluators[source.task], [], []
    baseline_by_classes: dict[bytes, dict[str, float]] = {}
    counts_cost = set()
    for repeat, condition in _repeats(study, source, scale):
        scenario = condition.scenario
        check_classes(scoring, repeat, scenario.label if scenario.plugin else "")
        with plugin_errors(f"On {source.name}, the oracle {condition.oracle.label}"):
            panel = Panel(condition.oracle.plugin, repeat.truth, repeat.pool_rows, repeat.draw)
        counts_cost.add(panel.counts_cost)
        limits.append(_limits(repeat, panel, condition, scoring))
        sizes.append((len(repeat.pool_rows), repeat.y_test))
        tested = repeat.truth.y if repeat.y_test is None else repeat.y_test
        # Whether a metric can be measured depends on the classes that the test rows hold.
        held = np.unique(tested).tobytes() if source.classes else b""
        if held not in baseline_by_classes:
            baseline_by_classes[held] = baselines(scoring, repeat, evaluators)
    if len(counts_cost) > 1:
        raise InputError("Some of these oracles count questions and others cost: no budget fits.")
    pool_rows, y_test = min(sizes[: len(study.conditions)], key=lambda size: size[0])
    baseline = next(iter(baseline_by_classes.values())) if scoring.goal.scores_model else {}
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
        budgets=_budgets(study, source, scale, limits),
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
        counts_cost=counts_cost.pop(),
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


def _limits(repeat: Repeat, panel: Panel, condition: Condition, scoring: Scoring) -> Limits:
    prices = panel.costs.mean(axis=1)[
        np.broadcast_to(panel.capacity, panel.costs.shape).any(axis=1)
    ]
    if not len(prices):
        raise InputError(f"{condition.oracle.label} has no answer about {repeat.source.name}.")
    start = panel.costs[repeat.start(condition.initial)].max(axis=1).sum()
    total = prices.sum()
    if repeat.test_rows is None and scoring.goal.scores_model:
        total -= prices.max()  # one row must be left to score on
    return Limits(repeat.source.name, total, start, prices.mean(), condition.batch)


def _budgets(study: Study, source: Source, scale: Scale, limits: list[Limits]) -> list[int]:
    """Defaults and shares follow the first repeat, so that adding repeats changes none."""
    first, every = _tightest(limits[: len(study.conditions)]), _tightest(limits)
    if given := study.budgets.get(source.name) or study.budgets.get(EVERY_DATASET):
        every.check_reach(max(given.amounts, default=0))
        budgets = given.for_pool(first.total)
    else:
        # Starting labels may cost more in a later repeat, so allow for the dearest.
        first = first if first.price == 1 else replace(first, start=every.start)
        budgets = first.default(len(source.classes), study.goal.plugin.budgets)
        # The time is known only for the default plugins, and for rounds from budget to budget.
        if study.recommends and first.price == 1 and not (first.batch or study.goal.plugin.budgets):
            budgets = longer_budgets(budgets, study, source, scale, first)
    replace(every, price=first.price).check_steps(budgets)
    return budgets


def _tightest(limits: list[Limits]) -> Limits:
    return replace(
        min(limits, key=lambda each: each.total),
        start=max(each.start for each in limits),
        batch=max(each.batch or 0 for each in limits) or None,
    )
