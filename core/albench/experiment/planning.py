"""Listing a study's cells, each with its job and its key."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Any

import numpy as np

from albench.contracts.protocol import Draw
from albench.contracts.types import Scale
from albench.errors import InputError, plugin_errors
from albench.experiment import fingerprint
from albench.experiment.code_digest import portable_digest
from albench.experiment.describing import describe_dataset
from albench.experiment.job import Job, Scoring
from albench.experiment.keys import Keys
from albench.experiment.records import Cell, DatasetInfo, Run
from albench.experiment.scoring import check_rule, choose_scoring
from albench.experiment.study import Study
from albench.preparation.scaling import resolve_scale
from albench.registry.origins import foreign_modules
from albench.registry.resolve import Choice

MAX_CELLS = 1_000_000
_SMALL_POOL = 2_000


def plan(study: Study, command: str) -> tuple[Run, list[Job]]:
    """The run, with no outcome yet, and a job for each cell. What is impossible is refused."""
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
        infos.append(info := describe_dataset(study, source, scale, scoring))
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
        code=_users_code(study),
    )
    return run, jobs


def _users_code(study: Study) -> dict[str, str]:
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
