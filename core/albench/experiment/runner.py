"""Running jobs in this process, so that no cell can change another's numbers."""

import copy
import traceback
from collections.abc import Hashable
from dataclasses import dataclass, field
from time import perf_counter, process_time

from albench.errors import ContractError, Skip, describe
from albench.experiment.answering import Panel
from albench.experiment.asking import controlled
from albench.experiment.cache import Cache
from albench.experiment.curve import Curve
from albench.experiment.job import Job
from albench.experiment.records import REFERENCE, Outcome
from albench.experiment.repeat import Repeat
from albench.experiment.seal import Seal
from albench.experiment.spending import Script
from albench.feedback import Collector, listening
from albench.preparation.sources import Source


@dataclass
class _Shared:
    """What the cells of one data set, repeat and scenario have in common."""

    name: Hashable
    repeat: Repeat
    panels: dict[str, Panel] = field(default_factory=dict)
    """By oracle."""
    scripts: dict[Hashable, Script] = field(default_factory=dict)
    """By condition and selector."""


class Runner:
    """Runs one study's jobs, and keeps what the latest repeat's cells share for the next job."""

    def __init__(self) -> None:
        self._shared: _Shared | None = None

    def run(self, source: Source, job: Job) -> Outcome:
        # A pool can reach the cache's seal, so labels and test rows get one of their own.
        collector, data_seal, cache_seal = Collector(), Seal(), Seal()
        is_foreign = bool(job.foreign_modules())
        try:
            with listening(Collector()), controlled(job.draw):
                shared = self._shared_by(source, job)
                repeat = shared.repeat
                arrays = repeat.problem.X, repeat.X_test, repeat.truth.y, repeat.y_test
            data_seal.add(arrays if is_foreign else ())
            cache = repeat.cache.for_next_selector(cache_seal if is_foreign else None)
            began, cpu_before = perf_counter(), process_time()
            with listening(collector), controlled(job.draw):
                outcome = _curve(copy.deepcopy(job), shared, cache)
            outcome.cpu_share = min(1.0, (process_time() - cpu_before) / (perf_counter() - began))
            outcome.notes = collector.notes
        except Skip as reason:
            outcome = Outcome("skipped", str(reason))
        except (Exception, SystemExit) as error:
            outcome = failure(error)
        if data_seal.is_intact() and cache_seal.is_intact():
            return outcome
        self._shared = None
        return failure(
            ContractError("a plugin wrote to a read-only array, as overwrite_a=True does")
        )

    def _shared_by(self, source: Source, job: Job) -> _Shared:
        scenario = job.condition.scenario
        name = source.name, job.draw, scenario.label
        if self._shared is None or self._shared.name != name:
            self._shared = None  # free the old one first
            repeat = Repeat(source, job.protocol, scenario.plugin, job.scale, job.draw)
            self._shared = _Shared(name, repeat)
        return self._shared


def _curve(job: Job, shared: _Shared, cache: Cache) -> Outcome:
    oracle, repeat = job.condition.oracle, shared.repeat
    if oracle.label not in shared.panels:
        shared.panels[oracle.label] = Panel(oracle.plugin, repeat.truth, repeat.pool_rows, job.draw)
    curve = Curve(job, repeat, shared.panels[oracle.label], cache)
    if job.selector is None:
        return curve.of_full_data()
    name = job.cell.condition, job.cell.selector
    script = shared.scripts.get(name) or Script()
    outcome = curve.of_selector(job.selector, script)
    if not curve.campaign.account.used_model:  # then its picks serve for every evaluator
        shared.scripts[name] = script
    if job.draw.repeat == 0:
        outcome.map = repeat.projection.place(outcome.picks, job.cell.selector == REFERENCE)
    return outcome


def failure(error: BaseException) -> Outcome:
    return Outcome("failed", describe(error), "".join(traceback.format_exception(error)))
