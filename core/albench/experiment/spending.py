"""Spending a budget: a campaign's rounds, with an oracle in the person's place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from albench.contracts.types import Rows
from albench.experiment.answering import Panel
from albench.experiment.campaign import BaseCampaign
from albench.feedback import Collector, listening

_ROUNDING = 1e-9


@dataclass
class Replay:
    """The questions that a selector put. If it used no model, other evaluators reuse them."""

    rounds: list[tuple[Rows, Rows, float]] = field(default_factory=list)
    """The rows, the annotators, and the seconds that choosing them took."""
    notes: Collector = field(default_factory=Collector)


class Spender:
    """Questions that do not fit a budget wait for the next, so no budget is ever passed."""

    def __init__(
        self,
        campaign: BaseCampaign,
        panel: Panel,
        batch: Callable[[int], int | None],
        replay: Replay,
    ) -> None:
        self._campaign, self._panel, self._batch, self._replay = campaign, panel, batch, replay
        self._chosen = 0
        self.spent = 0.0
        self.seconds = 0.0
        """All the time that selection has taken."""

    def start(self, rows: Rows) -> None:
        """Begin, or begin again, with the answers about these rows."""
        self._campaign.restart()
        self.spent, self._waiting = 0.0, (rows[:0], rows[:0])
        rows = rows[self._campaign.problem.askable[rows]]
        self._answer(rows, self._campaign.next_annotators(rows))

    def rounds(self, budget: float, limit: float) -> Iterator[None]:
        """Yield after each round, until ``budget`` is spent. Later budgets end at ``limit``."""
        budget, limit = budget * (1 + _ROUNDING), limit * (1 + _ROUNDING)
        while len(self._waiting[0]) or self._choose(budget - self.spent, limit - self.spent):
            rows, annotators = self._waiting
            totals = self.spent + self._panel.costs[rows, annotators].cumsum()
            if fit := int(totals.searchsorted(budget, "right")):
                self._waiting = rows[fit:], annotators[fit:]
                self._answer(rows[:fit], annotators[:fit])
                yield
            elif totals[0] <= limit:
                return
            else:  # no budget will ever pay for it
                self._waiting = rows[1:], annotators[1:]

    def _choose(self, left: float, left_in_all: float) -> bool:
        """Have the selector fill the queue, unless nothing more can be bought."""
        pool, affordable, n = self._campaign.pool, None, int(left)
        candidates = pool.candidates
        if self._panel.counts_cost:
            prices = np.where(pool.available, pool.costs, np.inf)[candidates].min(axis=1)
            candidates = affordable = candidates[prices <= left_in_all]
            if not (prices <= left).any():
                return False
            n = max(1, int(left / prices[prices <= left_in_all].mean()))
        if not (n := min(n, len(candidates), self._batch(len(pool.answers)) or n)):
            return False
        if self._chosen == len(self._replay.rounds):
            began = self._campaign.account.cache.clock()
            with listening(self._replay.notes):
                questions = self._campaign.questions(n, affordable)
            self._replay.rounds.append((*questions, self._campaign.account.cache.clock() - began))
        rows, annotators, seconds = self._replay.rounds[self._chosen]
        self._campaign.hold(rows)
        self._waiting, self._chosen = (rows, annotators), self._chosen + 1
        self.seconds += seconds
        return True

    def _answer(self, rows: Rows, annotators: Rows) -> None:
        labels = self._panel.answer(rows, annotators, self._campaign.times_asked(rows, annotators))
        self._campaign.record(rows, annotators, labels)
        self.spent += float(self._panel.costs[rows, annotators].sum())
