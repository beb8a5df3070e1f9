"""A job: all that it takes to run one cell, besides its data."""

from dataclasses import dataclass

from albench.contracts.evaluator import Evaluator
from albench.contracts.goal import Goal, Metric, Target
from albench.contracts.protocol import Draw, Protocol
from albench.contracts.selector import Selector
from albench.contracts.stopping import StoppingRule
from albench.contracts.types import Scale
from albench.experiment.conditions import Condition
from albench.experiment.records import Cell
from albench.registry.origins import foreign_modules
from albench.registry.resolve import Choice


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
    fallback: Choice[Evaluator] | None = None
    """What the selector queries if it refuses the evaluator: another of the study's evaluators."""

    def foreign_modules(self) -> set[str]:
        """Where its code lives, if that does not ship with albench."""
        return foreign_modules(
            *(self.protocol, *self.condition.scenario.plugin, self.condition.oracle.plugin),
            *(self.selector, self.evaluator, self.query_model),
            self.fallback and self.fallback.plugin,
            *(self.scoring.goal, *self.scoring.functions, *self.stops.values()),
        )
