"""One cell's learning curve: a campaign, scored at each budget."""

import math
from dataclasses import replace

import numpy as np

from albench.contracts.answers import Answers
from albench.contracts.goal import Checkpoint
from albench.contracts.pool import Pool
from albench.contracts.selector import Selector
from albench.errors import ColdStart, Skip
from albench.experiment.answering import Panel
from albench.experiment.asking import check_traits
from albench.experiment.cache import Cache
from albench.experiment.campaign import BaseCampaign
from albench.experiment.job import Job
from albench.experiment.records import FULL_DATA_LABELS, LogPart, Outcome, Stop
from albench.experiment.repeat import Repeat
from albench.experiment.spending import Replay, Spender
from albench.feedback import note


class Curve:
    def __init__(self, job: Job, repeat: Repeat, panel: Panel, cache: Cache) -> None:
        self._job, self._repeat, self._panel = job, repeat, panel
        goal, target = job.scoring.goal, job.scoring.target
        problem = replace(
            repeat.problem,
            positive=target.positive if goal.seeks_positive else None,
            capacity=panel.capacity,
            costs=panel.costs,
        )
        self.campaign = BaseCampaign(
            problem, job.selector, job.evaluator, job.draw, cache, job.query_model
        )
        self._outcome = Outcome("ok")
        self._rules = {
            name: (rule, self.campaign.open_account("stop", name))
            for name, rule in job.stops.items()
        }

    def of_full_data(self) -> Outcome:
        """One point, after one answer about every row."""
        rows = self.campaign.pool.by_priority(self.campaign.pool.candidates)[:FULL_DATA_LABELS]
        Spender(self.campaign, self._panel, lambda _: None, Replay()).start(rows)
        self._outcome.scores = {name: [value] for name, value in self._scores().items()}
        return self._outcome

    def of_selector(self, selector: Selector, replay: Replay) -> Outcome:
        job, outcome = self._job, self._outcome
        check_traits(selector, self.campaign.pool)
        if job.scoring.goal.scores_model:
            job.evaluator.build(self._repeat.source.task, 0)  # may raise Skip, so do it first

        def batch(answered: int) -> int | None:
            chosen = job.condition.batch or job.scoring.goal.batch(answered)
            return None if selector.afresh else chosen

        spender = Spender(self.campaign, self._panel, batch, replay)
        start, reported = self._repeat.start(job.condition.initial), 0
        for place, budget in enumerate(job.budgets):
            if selector.afresh or place == 0:
                spender.start(start)
                reported = 0
            before = spender.seconds
            for _ in spender.rounds(budget, budget if selector.afresh else job.budgets[-1]):
                self._consult_rules(spender.spent)
            outcome.seconds.append(spender.seconds - before)
            outcome.log.append(self._as_record(self.campaign.answers[reported:]))
            reported = len(self.campaign.answers)
            for name, value in self._scores().items():
                outcome.scores.setdefault(name, []).append(value)
        totals = {each.name: float(each.measure(self._checkpoint())) for each in job.scoring.totals}
        outcome.totals = {name: value for name, value in totals.items() if math.isfinite(value)}
        for text in replay.notes.notes:
            note(text)
        return outcome

    def _consult_rules(self, spent: float) -> None:
        for name, (rule, account) in list(self._rules.items()):
            try:
                if rule.should_stop(self.campaign.pool_for(account)):
                    self._outcome.stops[name] = Stop(spent, self._scores())
                    del self._rules[name]
            except ColdStart:
                continue
            except Skip as reason:
                note(f"the stopping rule {name} is skipped: {reason}")
                del self._rules[name]

    def _scores(self) -> dict[str, float]:
        at = self._checkpoint()
        scores = {each.name: float(each.measure(at)) for each in self._job.scoring.metrics}
        for name, value in scores.items():
            if not math.isfinite(value):
                raise ValueError(f"the model's {name} is {value}")
        return scores

    def _checkpoint(self) -> Checkpoint:
        campaign, scoring = self.campaign, self._job.scoring
        evaluator, truth, y = self._job.evaluator, self._repeat.truth.y, self._repeat.y_test
        wide = self._repeat.test_with_terms if evaluator.uses_terms else None
        X = self._repeat.X_test if wide is None else wide
        if y is None:
            unasked = np.full(len(truth), scoring.goal.scores_model)
            unasked[campaign.answers.rows] = False
            X = campaign.inputs.of(evaluator) if unasked.any() else campaign.problem.X
            X, y = X[np.flatnonzero(unasked)], truth[unasked]
        return Checkpoint(truth, X, y, scoring.target, self._goals_pool, campaign.learn)

    def _goals_pool(self) -> Pool:
        return self.campaign.pool_for(self.campaign.open_account("goal"))

    def _as_record(self, answers: Answers) -> LogPart:
        rows = self._repeat.source.rows[self._repeat.pool_rows[answers.rows]]
        labels = [None if math.isnan(label) else label for label in answers.labels.tolist()]
        return LogPart(
            rows.tolist(),
            answers.rounds.tolist(),
            answers.annotators.tolist(),
            labels,
            answers.costs.tolist(),
        )
