"""Default budgets that reach where the curve levels off, as far as about a minute allows.

They follow from the data and the seed alone. The time is estimated from the data's size, and the
curve comes from a pilot that labels at random and never leaves the first repeat's pool.
"""

from contextlib import closing
from dataclasses import dataclass

import numpy as np

from albench.contracts.dataset import Data
from albench.contracts.protocol import Draw, Protocol, Split
from albench.contracts.types import Array, Scale
from albench.experiment.budgets import Limits
from albench.experiment.job import Job
from albench.experiment.lanes import InlineLane
from albench.experiment.records import REFERENCE, Cell
from albench.experiment.repeat import checked_split
from albench.experiment.scoring import choose_scoring
from albench.experiment.study import Study
from albench.feedback import track
from albench.preparation.sources import Source

LADDER = (10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
LEVEL = 0.02
"""A curve has levelled off once it is within this share of its last score."""


def longer_budgets(
    budgets: list[int], study: Study, source: Source, scale: Scale, limits: Limits
) -> list[int]:
    """A longer ladder in place of these budgets, unless the curve is level by their end."""
    start, classes = int(limits.start), len(source.classes)
    most = min(limits.total / 2, start + affordable_labels(source, int(limits.total)))
    ladder = [start + step for step in LADDER if classes <= 2 * step and start + step <= most]
    if not (further := [budget for budget in ladder if budget > budgets[-1]]):
        return budgets
    tried = [budgets[-1], *further]
    scores = _pilot(study, source, scale, tried)
    last = tried[np.argmax(scores >= scores[-1] - LEVEL * abs(scores[-1]))] if len(scores) else most
    return [budget for budget in ladder if budget <= last] if last > budgets[-1] else budgets


def affordable_labels(source: Source, pool_rows: int) -> float:
    """The labels at which ten repeats of the default study take about a minute on two cores."""
    return 500 if pool_rows <= 5000 else 300


def _pilot(study: Study, source: Source, scale: Scale, budgets: list[int]) -> Array:
    """The best evaluator's score at each budget, higher being better; empty if none has any."""
    scoring = choose_scoring(source, study.goal.plugin, [], study.positive)
    metric, draw, curves = scoring.metrics[0], Draw(study.seed, 0), []
    halves = _Halves(checked_split(study.protocol.plugin, source, draw))
    random = next(choice.plugin for choice in study.selectors if choice.label == REFERENCE)
    with closing(InlineLane()) as lane:
        lane.start()
        for evaluator in track(study.evaluators[source.task], "Choosing budgets"):
            job = Job(
                Cell(source.name, evaluator.label, REFERENCE, draw.repeat, key=""),
                draw,
                halves,
                scale,
                study.plain_condition,
                random,
                evaluator.plugin,
                query_model=None,
                budgets=budgets,
                scoring=scoring,
                stops={},
            )
            if scores := lane.run(source, job).scores.get(metric.name):
                curves.append(np.array(scores) * (1 if metric.higher_is_better else -1))
    return np.max(curves, axis=0) if curves else np.empty(0)


@dataclass
class _Halves(Protocol):
    """Half of a split's pool is labelled, and the other half is scored on. Groups stay whole."""

    outer: Split

    def split(self, data: Data, draw: Draw) -> Split:
        pool = self.outer.pool
        names = pool if data.groups is None else data.groups[pool]
        groups = np.unique(names, return_inverse=True)[1]
        held = draw.rng().permutation(groups.max() + 1)[groups] % 2 == 1
        return Split(pool[~held], pool[held])
