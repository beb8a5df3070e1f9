"""One repeat on one data set under one scenario: the rows and features that its cells share."""

import copy
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from albench.contracts.arrays import freeze, take
from albench.contracts.dataset import Data
from albench.contracts.oracle import Truth
from albench.contracts.protocol import Draw, Protocol, Split
from albench.contracts.scenario import Part, Scenario
from albench.contracts.seeds import stream
from albench.contracts.types import Array, Matrix, Rows, Scale
from albench.errors import ContractError, InputError
from albench.experiment.cache import Cache
from albench.experiment.campaign import Problem
from albench.experiment.conditions import Chain
from albench.experiment.pickmap import Projection
from albench.preparation.features import Preparation
from albench.preparation.sources import Source
from albench.registry.origins import is_own_module


class Repeat:
    """Features are prepared on first use, so that a study can be checked cheaply."""

    def __init__(
        self, source: Source, protocol: Protocol, chain: Chain, scale: Scale, draw: Draw
    ) -> None:
        self.source, self.draw = source, draw
        self.cache = Cache.of(draw)
        self._preparation = Preparation(source.data.kind, scale)
        self._split = split = checked_split(protocol, source, draw)
        self.pool_rows, self.test_rows = split.pool, split.test
        """Positions in the source's data."""
        self._outsiders = np.zeros(len(split.pool), bool)
        self._parts: tuple[Part, Part | None] | None = None
        if chain:
            pool, test = self._unprepared()
            for place, scenario in enumerate(chain):
                rng = stream(draw.seed, draw.repeat, "scenario", place)
                pool, test = checked_parts(copy.deepcopy(scenario), pool, test, rng)
            self._parts, self._outsiders = (pool, test), pool.outsiders
            self.pool_rows, self.test_rows = pool.rows, None if test is None else test.rows

    def start(self, initial: int) -> Rows:
        """The rows that start labelled, as places in the pool."""
        if self._split.start is not None:
            return np.flatnonzero(np.isin(self.pool_rows, self._split.start))
        if initial >= len(self.pool_rows):
            raise InputError(
                f"--initial {initial:,} leaves nothing to select: "
                f"the pool of {self.source.name} has {len(self.pool_rows):,} rows."
            )
        rng = stream(self.draw.seed, self.draw.repeat, "start")
        return rng.choice(len(self.pool_rows), initial, replace=False)

    @cached_property
    def truth(self) -> Truth:
        data, rows, task = self.source.data, self.pool_rows, self.source.task
        y = np.where(self._outsiders, -1 if task == "classification" else np.nan, data.y[rows])
        wanted = y[~self._outsiders]
        if self.y_test is not None:
            wanted = np.concatenate([wanted, self.y_test])
        return Truth(
            freeze(y),
            freeze(self._outsiders),
            task,
            classes=np.unique(wanted if task == "classification" else wanted[:0]),
            costs=None if data.costs is None else freeze(data.costs[rows]),
            recorded=None if data.answers is None else freeze(data.answers[rows]),
            _features=lambda: self.problem.X,
        )

    @cached_property
    def y_test(self) -> Array | None:
        return None if self.test_rows is None else freeze(self.source.data.y[self.test_rows])

    @property
    def problem(self) -> Problem:
        return self._prepared[0]

    @property
    def X_test(self) -> Matrix | None:
        return self._prepared[1]

    @cached_property
    def test_with_terms(self) -> Matrix | None:
        """``X_test`` as an evaluator with ``uses_terms`` takes it; None without text."""
        if self.X_test is None or not hasattr(self.source.data.X, "iloc"):
            return None
        test = self._unprepared()[1]
        return None if test is None else freeze(self._preparation.with_terms(test.X, self.X_test))

    @cached_property
    def projection(self) -> Projection:
        rows, labels = self.source.rows[self.pool_rows], self.source.data.y[self.pool_rows]
        return Projection(self.problem.X, rows, labels, self.draw.rng())

    @cached_property
    def _prepared(self) -> tuple[Problem, Matrix | None]:
        pool, test = self._unprepared()
        X = freeze(self._preparation.fit_transform(pool.X))
        problem = Problem(X, self.source.task, len(self.truth.classes) or None)
        if hasattr(pool.X, "iloc"):
            problem = replace(
                problem,
                terms=partial(self._preparation.terms, pool.X),
                with_terms=partial(self._preparation.with_terms, pool.X, X),
            )
        return problem, None if test is None else freeze(self._preparation.transform(test.X))

    def _unprepared(self) -> tuple[Part, Part | None]:
        def part(rows: Rows) -> Part:
            data, nobody = self.source.data, np.zeros(len(rows), bool)
            X, prepare = take(data.X, rows), copy.copy(self._preparation).fit_transform
            return Part(X, data.y[rows], nobody, rows.copy(), self.source.task, prepare)

        test = self._split.test
        return self._parts or (part(self._split.pool), None if test is None else part(test))


def checked_split(protocol: Protocol, source: Source, draw: Draw) -> Split:
    """Other people's protocols get a copy of the data, so that they cannot change it."""
    data: Data = source.data
    if not is_own_module(type(protocol).__module__):
        protocol, data = copy.deepcopy((protocol, data))
    split = protocol.split(data, draw)
    pool, test = np.asarray(split.pool), None if split.test is None else np.asarray(split.test)
    if len(pool) == 0 or (test is not None and len(test) == 0):
        raise InputError(f"{source.name} has too few rows or groups for a pool and a test set.")
    used = pool if test is None else np.concatenate([pool, test])
    if used.dtype.kind not in "iu" or used.min() < 0 or used.max() >= len(data.y):
        raise InputError("The protocol must return positions of rows in the data.")
    if np.bincount(used).max() > 1:
        raise InputError("The protocol used a row twice. Pool and test must not overlap.")
    return replace(split, pool=pool, test=test)


def checked_parts(
    scenario: Scenario, pool: Part, test: Part | None, rng: np.random.Generator
) -> tuple[Part, Part | None]:
    """Apply a scenario, and make sure that no row has changed sides."""
    name = type(scenario).__name__
    allowed = [None if part is None else part.rows.copy() for part in (pool, test)]
    new_pool, new_test = scenario.apply(pool, test, rng)
    for part, rows in zip((new_pool, new_test), allowed, strict=True):
        if part is None and rows is None:
            continue
        if part is None or rows is None or not np.isin(part.rows, rows).all():
            raise ContractError(f"{name} moved rows between the pool and the test set.")
        if not part.X.shape[0] == len(part.outsiders) == len(part):
            raise ContractError(f"{name} returned a part whose arrays differ in length.")
        if part.outsiders.all():
            raise InputError(f"{name} leaves no rows for the pool or the test set.")
    if new_test is not None and new_test.outsiders.any():
        raise ContractError(f"{name} put outsiders in the test set, where they have no label.")
    return new_pool, new_test
