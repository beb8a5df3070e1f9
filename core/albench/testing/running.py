"""One list of named checks, behind a function, a pytest decorator and ``albench check``."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from albench.contracts.hooks import CONTRACTS
from albench.errors import InputError, Skip, describe, suggest
from albench.feedback import Collector, listening
from albench.registry import specs
from albench.registry.catalog import Registry, singular
from albench.registry.resolve import Choice, locate, resolve
from albench.testing import (
    datasets,
    evaluators,
    goals,
    oracles,
    protocols,
    readers,
    scenarios,
    selectors,
    stops,
    studies,
    suites,
)
from albench.testing.requirements import CheckFailed

_CHECKS: dict[str, Callable[..., Iterable[Callable[[Any], None]]]] = {
    "selectors": selectors.checks,
    "evaluators": evaluators.checks,
    "datasets": datasets.checks,
    "protocols": protocols.checks,
    "oracles": oracles.checks,
    "scenarios": scenarios.checks,
    "goals": goals.checks,
    "stops": stops.checks,
    "suites": suites.checks,
    "readers": readers.checks,
    "studies": studies.checks,
}


@dataclass(frozen=True)
class Check:
    """One check of one plugin. Calling it raises ``CheckFailed``, or ``Skip`` with a reason."""

    label: str
    """The plugin's name in messages."""
    plugin: Any
    """The instance that is checked."""
    function: Callable[[Any], None]
    """What is run on the plugin. Its docstring says how to mend a failure."""

    @property
    def name(self) -> str:
        """The name of the check, such as ``determinism``."""
        return self.function.__name__

    def __str__(self) -> str:
        return f"{self.label}: {self.name}"

    def __call__(self) -> None:
        try:
            with listening(Collector()), warnings.catch_warnings(action="ignore"):
                self.function(self.plugin)
        except Skip:
            raise
        except (Exception, SystemExit) as error:
            problem = error if isinstance(error, CheckFailed) else describe(error)
            advice = inspect.getdoc(self.function)
            raise CheckFailed(f"{self}: {problem}\n      To mend it: {advice}") from error


def checks_for(plugin: Any, samples: Iterable[str | Path] = ()) -> list[Check]:
    """The checks that a spec, class, function or instance must pass, chosen by its traits.

    A name that several kinds share gets the checks of each. ``samples`` are files for a reader.
    """
    found, paths = _resolve_every_kind(Registry.installed(), plugin), list(map(Path, samples))
    kinds = {kind for kind, _ in found}
    if paths and "readers" not in kinds:
        raise InputError("Sample files are for checking a reader, and this plugin is not one.")
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder '{path}'.")
    return [
        Check(f"{singular(kind)} {each.label}" if len(kinds) > 1 else each.label, each.plugin, test)
        for kind, each in found
        for test in _CHECKS[kind](each.plugin, *(paths if kind == "readers" else ()))
    ]


def check(plugin: Any, samples: Iterable[str | Path] = ()) -> None:
    """Run all of a plugin's checks, and raise ``CheckFailed`` naming each that fails.

    >>> check("random")
    """
    found = outcomes(checks_for(plugin, samples))
    if failures := [str(outcome) for _, outcome in found if isinstance(outcome, CheckFailed)]:
        raise CheckFailed("\n".join(failures))


def outcomes(checks: Iterable[Check]) -> Iterator[tuple[Check, Skip | CheckFailed | None]]:
    """Run the checks. An error is explained once, since a later check's remedy would mislead."""
    first_with: dict[tuple[str, str], Check] = {}
    for each in checks:
        try:
            each()
        except Skip as reason:
            yield each, reason
        except CheckFailed as failure:
            problem = str(failure).removeprefix(str(each)).splitlines()[0]
            first = first_with.setdefault((each.label, problem), each)
            repeated = CheckFailed(f"{each}: the same error as in {first.name}")
            yield each, failure if first is each else repeated
        else:
            yield each, None


def parametrize_with_checks(plugins: Iterable[Any]) -> Any:
    """A pytest decorator that passes each check of each plugin as the argument ``check``."""
    import pytest

    def as_test(each: Check) -> Any:
        def run() -> None:
            try:
                each()
            except Skip as reason:
                pytest.skip(str(reason))

        return pytest.param(run, id=f"{each.label}-{each.name}")

    return pytest.mark.parametrize(
        "check", [as_test(c) for each in plugins for c in checks_for(each)]
    )


def _resolve_every_kind(registry: Registry, plugin: Any) -> list[tuple[str, Choice[Any]]]:
    """The plugin as each kind that has its name and accepts the parameters given."""
    found, refusals = [], []
    for kind in _kinds_of(registry, plugin):
        try:
            found += [(kind, choice) for choice in resolve(registry, kind, plugin)]
        except InputError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def _kinds_of(registry: Registry, plugin: Any) -> list[str]:
    if isinstance(plugin, str):
        name = specs.parse(plugin)[0].name
        if kinds := [kind for kind in _CHECKS if name in registry.entries[kind]]:
            return kinds
        if not set(name) & {":", "."}:
            known = {each for kind in _CHECKS for each in registry.entries[kind]}
            hint = suggest(name, known, "See 'albench list'.")
            raise InputError(f"There is no plugin '{name}'. {hint}")
        plugin = locate(registry, "selectors", name)
    cls = plugin if inspect.isclass(plugin) else type(plugin)
    fallback = "evaluators" if hasattr(plugin, "fit") else "selectors"
    return [kind for kind in _CHECKS if issubclass(cls, CONTRACTS[kind])] or [fallback]
