"""The keys under which cells are stored."""

import uuid
from collections.abc import Iterable

from albench.experiment import fingerprint
from albench.experiment.job import Job


class Keys:
    """Code that cannot be fingerprinted gets a key that never recurs."""

    def __init__(self) -> None:
        self._fingerprints = fingerprint.Fingerprints()
        self._known: dict[int, tuple[object, str]] = {}

    def of(self, job: Job, data_digest: str) -> str:
        condition, scoring = job.condition, job.scoring
        selection = (
            self._marks([job.selector, job.query_model, *job.stops.values()]),
            (list(job.stops), job.budgets, condition.initial, condition.batch),
        )
        curve = fingerprint.digest(
            fingerprint.core_digest(),
            self._marks([job.protocol, job.evaluator, scoring.goal]),
            self._marks([condition.oracle.plugin, *condition.scenario.plugin]),
            (data_digest, job.scale, scoring.target.positive, job.draw),
            None if job.selector is None else selection,  # the full-data model selects nothing
        )
        metrics = [*(metric.name for metric in scoring.metrics), *self._marks(scoring.functions)]
        return "\n".join([curve, *sorted(metrics)])

    def _marks(self, plugins: Iterable[object]) -> list[str]:
        return [self._mark(plugin) for plugin in plugins]

    def _mark(self, plugin: object) -> str:
        if id(plugin) not in self._known:
            try:
                mark = fingerprint.digest(self._fingerprints.of(plugin))
            except (fingerprint.Unfingerprintable, RecursionError):
                mark = uuid.uuid4().hex
            self._known[id(plugin)] = plugin, mark  # held, so that the id stays its own
        return self._known[id(plugin)][1]
