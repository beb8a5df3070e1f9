"""Learning curves of a selector and an evaluator on the standard suite's sets.

Unlike a study, this fits no model of all labels and tests nothing. So it suits quick trials.
"""

import time
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from sklearn import metrics

from albench import Draw
from albench.analysis.savings import first_reaching
from albench.experiment.answering import Panel
from albench.experiment.campaign import BaseCampaign
from albench.experiment.repeat import Repeat
from albench.preparation.options import ReadOptions
from albench.preparation.scaling import resolve_scale
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve_one
from albench_plugins.goals import SKEWED
from albench_plugins.protocols import Holdout
from albench_plugins.suites import POOL_ROWS, Standard

MEMBERS = {each.name: each for each in Standard(embed=True).members()}


@dataclass(frozen=True)
class Setting:
    seed: int = 0
    repeat: int = 0
    initial: int = 0
    labels: int = 1000
    oracle: str = "exact"
    scenario: str = ""
    rows: int = POOL_ROWS
    test_rows: int = POOL_ROWS


class Smaller(Holdout):
    def __init__(self, rows, test_rows):
        self.rows, self.test_rows = rows, test_rows

    def split(self, data, draw):
        split = super().split(data, draw)
        test = draw.rng().permutation(split.test)[: self.test_rows]
        return replace(split, pool=split.pool[: self.rows], test=test)


def plugin(kind, spec):
    return resolve_one(Registry.installed(), kind, spec).fresh()


@lru_cache(maxsize=1)
def source(name):
    options = ReadOptions(embed=MEMBERS[name].embed)
    return load_sources(Registry.installed(), MEMBERS[name].dataset, options)[0]


def prepared(name, setting):
    return _prepared(name, replace(setting, initial=0, labels=0, oracle=""))


@lru_cache(maxsize=1)
def _prepared(name, setting):
    data = source(name).data
    chain = (plugin("scenarios", setting.scenario),) if setting.scenario else ()
    protocol, draw = Smaller(setting.rows, setting.test_rows), Draw(setting.seed, setting.repeat)
    return Repeat(source(name), protocol, chain, resolve_scale("auto", data.X, data.kind), draw)


def campaign_on(repeat, selector, evaluator, capacity=np.inf):
    plugins = plugin("selectors", selector), plugin("evaluators", evaluator)
    problem = replace(repeat.problem, capacity=capacity)
    return BaseCampaign(problem, *plugins, repeat.draw, repeat.cache)


def score(repeat, campaign, evaluator):
    """By the metric on which a study's verdict rests; higher is better."""
    X = repeat.test_with_terms if plugin("evaluators", evaluator).uses_terms else None
    X, y, model = repeat.X_test if X is None else X, repeat.y_test, campaign.learn()
    if repeat.problem.task == "regression":
        return -metrics.root_mean_squared_error(y, model.predict(X))
    counts = np.bincount(repeat.source.data.y)
    if counts.max() < SKEWED * counts.sum():
        return 100 * metrics.accuracy_score(y, model.predict(X))
    if len(counts) > 2:
        return 100 * metrics.balanced_accuracy_score(y, model.predict(X))
    if hasattr(model, "decision_function"):
        for_second = model.decision_function(X)
    else:
        for_second = model.predict_proba(X)[:, -1]
    rare = counts.argmin()
    return 100 * metrics.average_precision_score(y == rare, for_second if rare else -for_second)


def curve(pair, name, setting):
    """The score at each of the suite's budgets, the rows asked, and the CPU seconds of it all."""
    repeat = prepared(name, setting)
    selector, evaluator = pair.partition("#")[0].split("/")
    panel = Panel(plugin("oracles", setting.oracle), repeat.truth, repeat.pool_rows, repeat.draw)

    def answer(campaign, asked, annotators):
        times = campaign.times_asked(asked, annotators)
        campaign.record(asked, annotators, panel.answer(asked, annotators, times))

    began, scores, afresh = time.process_time(), {}, plugin("selectors", selector).afresh
    most = min(setting.labels, 0.75 * len(repeat.pool_rows))
    for budget in (each for each in Standard.budgets if each <= most):
        if afresh or not scores:
            campaign = campaign_on(repeat, selector, evaluator, panel.capacity)
            if len(first := repeat.start(setting.initial)):
                answer(campaign, first, campaign.next_annotators(first))
        if budget > len(campaign.answers):
            answer(campaign, *campaign.questions(budget - len(campaign.answers)))
        scores[budget] = score(repeat, campaign, evaluator)
    return pd.Series(scores), campaign.answers.rows, time.process_time() - began


def curve_on(rows, budgets, evaluator, name, setting):
    """Another evaluator's scores on the first of these rows."""
    repeat, scores = prepared(name, setting), {}
    for budget in budgets:
        campaign, first = campaign_on(repeat, "random", evaluator), rows[:budget]
        campaign.record(first, 0 * first, repeat.truth.y[first])
        scores[budget] = score(repeat, campaign, evaluator)
    return pd.Series(scores)


def labels_needed(scores, reference):
    """To reach the reference's last score; infinite if the curve never does."""
    target = reference.to_numpy()[-1:]
    return first_reaching(scores.to_numpy()[None], target, scores.index.tolist())[0]
