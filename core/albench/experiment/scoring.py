"""Deciding what is measured on a data set, and refusing what cannot be before any cell runs."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from albench.contracts.evaluator import Evaluator
from albench.contracts.goal import Checkpoint, Goal, Metric, Target
from albench.contracts.stopping import StoppingRule
from albench.errors import InputError, Skip, describe
from albench.experiment.campaign import BaseCampaign, Problem
from albench.experiment.job import Scoring
from albench.experiment.learning import constant_model
from albench.experiment.metrics import ONE_CLASS, resolve_metric, standard_name
from albench.experiment.positives import find_class
from albench.experiment.repeat import Repeat
from albench.preparation.sources import Source
from albench.registry.importing import import_object
from albench.registry.resolve import Choice


def choose_scoring(source: Source, goal: Goal, wanted: Sequence[object], positive: Any) -> Scoring:
    """The user's metrics come first, so that the verdict rests on the first of them."""
    counts = np.bincount(source.data.y) if source.classes else np.empty(0, int)
    if positive is not None and not source.classes:
        raise InputError(f"--positive names a class, but {source.name} has a regression target.")
    chosen = goal.positive(counts) if positive is None else find_class(positive, source.classes)
    target = Target(source.task, counts, chosen)
    own = [resolve_metric(each, target) for each in goal.metrics(target)]
    by_name = {metric.name: metric for metric in own}
    metrics: dict[str, Metric] = {}
    functions = []
    for given in wanted:
        given = import_object(given) if isinstance(given, str) and ":" in given else given
        if isinstance(given, str):
            metric = by_name.get(standard_name(given)) or resolve_metric(given, target)
        else:
            metric = resolve_metric(given, target)
            functions.append(given.measure if isinstance(given, Metric) else given)
            if metric.name in metrics | by_name:
                raise InputError(f"Two metrics are called '{metric.name}'. Rename your function.")
        metrics.setdefault(metric.name, metric)
    every = [*metrics.values(), *(metric for metric in own if metric.name not in metrics)]
    return Scoring(goal, target, every, list(goal.totals(target)), functions)


def check_rule(rule: Choice[StoppingRule], scoring: Scoring) -> None:
    if rule.plugin.needs_positive and not scoring.goal.seeks_positive:
        raise InputError(f"The stopping rule {rule.label} needs --goal find.")
    if scoring.target.task == "regression" and not rule.plugin.regression:
        raise InputError(f"The stopping rule {rule.label} works on classes, not on regression.")


def check_classes(scoring: Scoring, repeat: Repeat, scenario: str) -> None:
    """Refuse a split on which every selector would score 0, for lack of the class that counts."""
    source, positive, metric = repeat.source, scoring.target.positive, scoring.metrics[0].name
    where = f"In repeat {repeat.draw.repeat} on {source.name}" + f" under {scenario}" * bool(
        scenario
    )
    if positive is not None:
        lacks = f"has no row of the positive class '{source.classes[positive]}'"
        if scoring.goal.seeks_positive and positive not in repeat.truth.y:
            raise InputError(f"{where}, the pool {lacks}, so there is nothing to find.")
        if metric in ONE_CLASS and repeat.y_test is not None and positive not in repeat.y_test:
            raise InputError(
                f"{where}, the test set {lacks}, which {metric} needs. Choose another --metric."
            )
    if len(repeat.truth.classes) == 1:
        raise InputError(f"{where}, all rows are of one class.")


def baselines(
    scoring: Scoring, repeat: Repeat, evaluators: Sequence[Choice[Evaluator]]
) -> dict[str, float]:
    """The scores of a constant model. A metric that fails on it is impossible on this split."""
    at, scores = _constant_checkpoint(scoring, repeat, evaluators[0].plugin), {}
    own = {getattr(each, "name", each) for each in scoring.goal.metrics(scoring.target)}
    for metric in scoring.metrics:
        where = f"The metric {metric.name} cannot be measured on {repeat.source.name}"
        if repeat.y_test is None and not scoring.goal.scores_model and metric.name not in own:
            raise InputError(f"{where}: this goal keeps no test set. Add --protocol holdout.")
        try:
            with warnings.catch_warnings(action="ignore"):
                scores[metric.name] = float(metric.measure(fresh := replace(at)))
        except Exception as error:
            raise InputError(f"{where}. {describe(error)}") from error
        if at.target.task == "classification" and not math.isfinite(scores[metric.name]):
            raise InputError(
                f"{where}: it is undefined for a model that knows one class, or because the test "
                f"rows of repeat {repeat.draw.repeat} lack a class."
            )
        if "proba" in vars(fresh):
            _require_probabilities(metric, evaluators)
    return {name: value for name, value in scores.items() if math.isfinite(value)}


def _require_probabilities(metric: Metric, evaluators: Sequence[Choice[Evaluator]]) -> None:
    for evaluator in evaluators:
        try:
            model = evaluator.plugin.build("classification", 0)
        except Skip:
            continue
        if not hasattr(model, "predict_proba"):
            raise InputError(
                f"The metric {metric.name} needs probabilities, which {evaluator.label} lacks."
            )


def _constant_checkpoint(scoring: Scoring, repeat: Repeat, evaluator: Evaluator) -> Checkpoint:
    """With every label known, and features that nothing looks at."""
    truth, goal = repeat.truth, scoring.goal
    positive = scoring.target.positive if goal.seeks_positive else None
    problem = Problem(np.zeros((len(truth.y), 1)), truth.task, positive=positive)
    campaign = BaseCampaign(problem, None, evaluator, repeat.draw)
    rows = np.flatnonzero(~truth.outsiders)
    campaign.record(rows, 0 * rows, truth.y[rows])
    y = truth.y[rows] if repeat.y_test is None else repeat.y_test
    model = partial(constant_model, truth.task, campaign.pool.labels)
    X = np.zeros((len(y), 1))
    return Checkpoint(truth.y, X, y, scoring.target, lambda: campaign.pool, model)
