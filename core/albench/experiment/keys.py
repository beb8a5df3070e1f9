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
        fallback = [job.fallback.plugin] if job.fallback else []
        selection = (
            self._digests([job.selector, job.query_model, *fallback, *job.stops.values()]),
            (list(job.stops), job.budgets, condition.initial, condition.batch),
        )
        curve = fingerprint.digest(
            fingerprint.core_digest(),
            self._digests([job.protocol, job.evaluator, scoring.goal]),
            self._digests([condition.oracle.plugin, *condition.scenario.plugin]),
            (data_digest, job.scale, scoring.target.positive, job.draw),
            None if job.selector is None else selection,  # the full-data model selects nothing
        )
        metrics = [*(metric.name for metric in scoring.metrics), *self._digests(scoring.functions)]
        return "\n".join([curve, *sorted(metrics)])

    def _digests(self, plugins: Iterable[object]) -> list[str]:
        return [self._digest(plugin) for plugin in plugins]

    def _digest(self, plugin: object) -> str:
        if id(plugin) not in self._known:
            try:
                found = fingerprint.digest(self._fingerprints.of(plugin))
            except (fingerprint.Unfingerprintable, RecursionError):
                found = uuid.uuid4().hex
            self._known[id(plugin)] = plugin, found  # held, so that the id stays its own
        return self._known[id(plugin)][1]
