"""A study as the user describes it, with its specs turned into plugins."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from albench.contracts.evaluator import Evaluator
from albench.contracts.goal import Goal
from albench.contracts.protocol import Protocol
from albench.contracts.selector import Selector
from albench.contracts.stopping import StoppingRule
from albench.contracts.suite import Member, Suite
from albench.contracts.types import Scale, Task
from albench.errors import InputError, suggest
from albench.experiment.budgets import Budgets, Schedule, parse_budgets
from albench.experiment.conditions import (
    DEFAULT_ORACLE,
    NO_SCENARIO,
    Condition,
    combine,
    resolve_chains,
)
from albench.experiment.records import AUTO, REFERENCE
from albench.feedback import track
from albench.preparation.options import ReadOptions
from albench.preparation.sources import Source, load_sources
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice, resolve, resolve_one

DEFAULT_EVALUATORS: dict[Task, str] = {"classification": "logistic", "regression": "ridge"}
EVERY_DATASET = ""


@dataclass(frozen=True)
class Study:
    """The arguments of ``compare`` that decide its numbers."""

    sources: list[Source]
    selectors: list[Choice[Selector]]
    evaluators: dict[Task, list[Choice[Evaluator]]]
    conditions: list[Condition]
    goal: Choice[Goal]
    stops: list[Choice[StoppingRule]]
    protocol: Choice[Protocol]
    query_model: Choice[Evaluator] | None
    reference: str
    """The label of the selector that the others are judged against."""
    recommends: bool
    """Neither selectors nor evaluators were given, so it also runs what ``select`` would."""
    plain_condition: Condition
    """The default one, whether or not the study has it."""
    budgets: dict[str, Schedule]
    """By the data set's name, or under ``EVERY_DATASET``."""
    metrics: Sequence[object]
    positive: object
    repeats: int
    seed: int
    scale: Scale
    options: ReadOptions

    def has_cells(self, evaluator: str, selector: str | None) -> bool:
        """An added ``auto`` is costly, so it runs only with what the recommendation needs."""
        is_added = self.recommends and evaluator == AUTO
        return not is_added or selector in (REFERENCE, AUTO, self.reference)

    def settings(self) -> dict[str, str]:
        """What makes this study the same as another."""
        budgets = (f"{name} {each}".strip() for name, each in sorted(self.budgets.items()))
        batches = dict.fromkeys(str(each.batch) for each in self.conditions if each.batch)
        settings = {
            "datasets": ", ".join(sorted(source.name for source in self.sources)),
            "budgets": " ".join(budgets) or None,
            "protocol": self.protocol.label,
            "query-model": self.query_model and self.query_model.label,
            "goal": None if self.goal.label == "predict" else self.goal.label,
            "positive": self.positive,
            "seed": self.seed,
            "scale": self.scale,
            "initial": "|".join(dict.fromkeys(str(each.initial) for each in self.conditions)),
            "batch": "|".join(batches) or None,
            **self.options.settings(),
        }
        return {name: str(value) for name, value in settings.items() if value is not None}


def resolve_study(
    registry: Registry,
    *,
    datasets: Mapping[str, object] | Sequence[object],
    suite: object,
    selectors: Sequence[object],
    evaluators: Sequence[object],
    oracle: Sequence[object],
    scenario: Sequence[object],
    initial: Sequence[int],
    batch: Sequence[int],
    goal: object,
    stop: Sequence[object],
    protocol: object,
    query_model: object,
    reference: object,
    budgets: Budgets | Mapping[str, Budgets] | None,
    options: ReadOptions,
    **plain: Any,
) -> Study:
    """Data is loaded last, so that a bad spec is refused at once."""

    def resolve_all(kind: str, given: Iterable[object]) -> list[Choice[Any]]:
        return _distinct(given, partial(resolve, registry, kind))

    chosen_goal: Choice[Goal] = resolve_one(registry, "goals", goal)
    chosen = resolve_all("selectors", selectors or chosen_goal.plugin.selectors)
    _include(registry, REFERENCE, chosen, 0)
    reference_label = _include(registry, reference or REFERENCE, chosen, len(chosen))
    models = resolve_all("evaluators", evaluators)
    has_choices = bool(selectors or evaluators) or query_model is not None
    recommends = (
        not has_choices and chosen_goal.plugin.scores_model and AUTO in chosen_goal.plugin.selectors
    )
    given = budgets if isinstance(budgets, Mapping) else {EVERY_DATASET: budgets}
    schedules = {name: parse_budgets(each) for name, each in given.items() if each is not None}
    chosen_suite: Suite | None = (
        None if suite is None else resolve_one(registry, "suites", suite).plugin
    )
    if chosen_suite:
        initial = initial or chosen_suite.initial
        schedules.setdefault(EVERY_DATASET, Schedule([], [], chosen_suite.budgets))
    study = Study(
        selectors=chosen,
        evaluators={
            task: models or resolve_all("evaluators", [name, AUTO] if recommends else [name])
            for task, name in DEFAULT_EVALUATORS.items()
        },
        conditions=_conditions(registry, scenario, oracle, initial, batch),
        plain_condition=_conditions(registry, [], [], [], [])[0],
        recommends=recommends,
        goal=chosen_goal,
        stops=resolve_all("stops", stop or chosen_goal.plugin.stops),
        protocol=resolve_one(registry, "protocols", protocol or chosen_goal.plugin.protocol),
        query_model=(
            None if query_model is None else resolve_one(registry, "evaluators", query_model)
        ),
        reference=reference_label,
        budgets=schedules,
        options=options,
        sources=_suite_sources(registry, chosen_suite, datasets, options)
        if chosen_suite
        else _sources(registry, datasets or ["digits"], options),
        **plain,
    )
    for name in study.budgets.keys() - {EVERY_DATASET, *(each.name for each in study.sources)}:
        raise InputError(f"The budgets name '{name}', which is no data set of this study.")
    if not any(hasattr(source.data.X, "iloc") for source in study.sources):
        for name in (name for name in ("cost", "group") if getattr(options, name)):
            raise InputError(f"--{name} names a column, but this data has no named columns.")
    return study


def _conditions(
    registry: Registry,
    scenarios: Sequence[object],
    oracles: Sequence[object],
    initials: Sequence[int],
    batches: Sequence[int],
) -> list[Condition]:
    return combine(
        _distinct(scenarios or [NO_SCENARIO], partial(resolve_chains, registry)),
        _distinct(oracles or [DEFAULT_ORACLE], partial(resolve, registry, "oracles")),
        initials or [0],
        batches or [None],
    )


def _include(
    registry: Registry, given: object, selectors: list[Choice[Selector]], place: int
) -> str:
    """The label of a selector that must run. It is inserted, unless the list has it."""
    labels = [choice.label for choice in selectors]
    if isinstance(given, str) and given in labels:  # a function's label is no spec
        return given
    choice = resolve_one(registry, "selectors", given)
    if same := [each.label for each in selectors if each.plugin is choice.plugin]:
        return same[0]
    if choice.label not in labels:
        selectors.insert(place, choice)
    return choice.label


def _distinct(
    given: Iterable[object], resolver: Callable[[object], list[Choice[Any]]]
) -> list[Choice[Any]]:
    """Resolve a list. A repeated spec counts once; objects that share a name are numbered."""
    found: dict[str, Choice[Any]] = {}
    for item in given:
        for choice in resolver(item):
            label = choice.label if isinstance(item, str) else _unused(choice.label, found)
            found.setdefault(label, Choice(label, choice.plugin))
    return list(found.values())


def _sources(
    registry: Registry, given: Mapping[str, object] | Sequence[object], options: ReadOptions
) -> list[Source]:
    found: dict[str, Source] = {}
    for name, item in given.items() if isinstance(given, Mapping) else ((None, x) for x in given):
        for source in load_sources(registry, item, options, name):
            label = source.name if isinstance(item, str) else _unused(source.name, found)
            found.setdefault(label, source.renamed(label))
    return list(found.values())


def members_of(suite: Suite, wanted: Sequence[str]) -> dict[str, Member]:
    """By name; all of them if none is wanted."""
    members = {member.name: member for member in suite.members()}
    for name in wanted:
        if name not in members:
            raise InputError(f"'{name}' is not in this suite. {suggest(name, members)}")
    return {name: members[name] for name in wanted} or members


def _suite_sources(
    registry: Registry, suite: Suite, wanted: Iterable[object], options: ReadOptions
) -> list[Source]:
    members = list(members_of(suite, list(map(str, wanted))).values())
    return [
        load_sources(registry, each.dataset, replace(options, embed=each.embed), each.name)[0]
        for each in track(members, "Loading the suite")
    ]


def _unused(label: str, taken: Mapping[str, object]) -> str:
    numbered = (f"{label} #{number}" for number in range(2, len(taken) + 2))
    return next(name for name in (label, *numbered) if name not in taken)
