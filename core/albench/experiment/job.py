"""A job: all that it takes to run one cell, besides its data."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass

from albench.contracts.evaluator import Evaluator
from albench.contracts.goal import Goal, Metric, Target
from albench.contracts.hooks import CONTRACTS
from albench.contracts.protocol import Draw, Protocol
from albench.contracts.selector import Selector
from albench.contracts.stopping import StoppingRule
from albench.contracts.types import Scale
from albench.experiment.conditions import Condition
from albench.experiment.fingerprint import is_own_module
from albench.experiment.records import Cell


@dataclass(frozen=True, eq=False)
class Scoring:
    """What is measured on one data set."""

    goal: Goal
    target: Target
    metrics: list[Metric]
    totals: list[Metric]
    functions: list[object]
    """The user's own code behind those metrics."""


@dataclass(frozen=True, eq=False)
class Job:
    cell: Cell
    draw: Draw
    protocol: Protocol
    scale: Scale
    condition: Condition
    selector: Selector | None
    """None labels the whole pool, for reference."""
    evaluator: Evaluator
    query_model: Evaluator | None
    budgets: list[int]
    scoring: Scoring
    stops: dict[str, StoppingRule]

    def foreign_modules(self) -> set[str]:
        """Where its code lives, if that does not ship with albench."""
        plugins = (
            *(self.protocol, *self.condition.scenario.plugin, self.condition.oracle.plugin),
            *(self.selector, self.evaluator, self.query_model),
            *(self.scoring.goal, *self.scoring.functions, *self.stops.values()),
        )
        names = {name for plugin in plugins if plugin is not None for name in modules_of(plugin)}
        return {name for name in names if not is_own_module(name)}


def modules_of(plugin: object) -> Iterator[str]:
    """The module of a plugin, and those of the plugins and functions that it holds."""
    yield getattr(plugin, "__module__", None) or "__main__"
    for value in getattr(plugin, "__dict__", {}).values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, tuple(CONTRACTS.values())) or inspect.isfunction(item):
                yield from modules_of(item)
