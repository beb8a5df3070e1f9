"""Running jobs in this process, so that no cell can change another's numbers."""

import copy
import traceback
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from time import perf_counter, process_time

from albench.errors import ContractError, Skip, describe
from albench.experiment.answering import Panel
from albench.experiment.asking import controlled
from albench.experiment.cache import Cache
from albench.experiment.checksums import Checksums
from albench.experiment.curve import Curve
from albench.experiment.job import Job
from albench.experiment.records import REFERENCE, Outcome
from albench.experiment.repeat import Repeat
from albench.experiment.spending import Replay
from albench.feedback import Collector, listening
from albench.preparation.sources import Source


@dataclass
class _RepeatState:
    """What the cells of one data set, repeat and scenario have in common."""

    name: Hashable
    repeat: Repeat
    panels: dict[str, Panel] = field(default_factory=dict)
    """By oracle."""
    replays: dict[Hashable, Replay] = field(default_factory=dict)
    """By condition, selector and the evaluator that it queried; None if any would do."""


class Runner:
    """Runs one study's jobs, and keeps what the latest repeat's cells share for the next job."""

    def __init__(self) -> None:
        self._state: _RepeatState | None = None

    def run(self, source: Source, job: Job) -> Outcome:
        outcome = self._run(source, job, None if job.query_model else job.cell.evaluator)
        if outcome.status == "skipped" and job.fallback:
            again = replace(job, query_model=job.fallback.plugin)
            return self._run(source, again, job.fallback.label)
        return outcome

    def _run(self, source: Source, job: Job, queried: str | None) -> Outcome:
        # Checksums hold their arrays, and a pool can reach the cache's. So the hidden labels and
        # the test rows are watched apart.
        collector, of_data, of_cache = Collector(), Checksums(), Checksums()
        is_foreign = bool(job.foreign_modules())
        try:
            with listening(Collector()), controlled(job.draw):
                state = self._state_for(source, job)
                repeat = state.repeat
                arrays = repeat.problem.X, repeat.X_test, repeat.truth.y, repeat.y_test
            of_data.add(arrays if is_foreign else ())
            cache = repeat.cache.for_next_selector(of_cache if is_foreign else None)
            began, cpu_before = perf_counter(), process_time()
            with listening(collector), controlled(job.draw):
                outcome = _curve(copy.deepcopy(job), state, cache, queried)
            outcome.cpu_share = min(1.0, (process_time() - cpu_before) / (perf_counter() - began))
            outcome.notes = collector.notes
        except Skip as reason:
            outcome = Outcome("skipped", str(reason))
        except (Exception, SystemExit) as error:
            outcome = failure(error)
        if of_data.are_unchanged() and of_cache.are_unchanged():
            return outcome
        self._state = None
        return failure(
            ContractError("a plugin wrote to a read-only array, as overwrite_a=True does")
        )

    def _state_for(self, source: Source, job: Job) -> _RepeatState:
        scenario = job.condition.scenario
        name = source.name, job.draw, scenario.label
        if self._state is None or self._state.name != name:
            self._state = None  # free the old one first
            repeat = Repeat(source, job.protocol, scenario.plugin, job.scale, job.draw)
            self._state = _RepeatState(name, repeat)
        return self._state


def _curve(job: Job, state: _RepeatState, cache: Cache, queried: str | None) -> Outcome:
    oracle, repeat = job.condition.oracle, state.repeat
    if oracle.label not in state.panels:
        state.panels[oracle.label] = Panel(oracle.plugin, repeat.truth, repeat.pool_rows, job.draw)
    curve = Curve(job, repeat, state.panels[oracle.label], cache)
    if job.selector is None:
        return curve.of_full_data()
    name = job.cell.condition, job.cell.selector
    known = state.replays.get((name, None)) or state.replays.get((name, queried))
    outcome = curve.of_selector(job.selector, replay := known or Replay())
    if not known:  # a selector that never saw a model takes the same rows under every evaluator
        state.replays[name, queried if curve.campaign.account.used_model else None] = replay
    if job.draw.repeat == 0:
        outcome.map = repeat.projection.place(outcome.picks, job.cell.selector == REFERENCE)
    return outcome


def failure(error: BaseException) -> Outcome:
    return Outcome("failed", describe(error), "".join(traceback.format_exception(error)))
