"""One list of named checks, behind a function, a pytest decorator and ``albench check``."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from albench.contracts.hooks import CONTRACTS
from albench.errors import InputError, Skip, describe, suggest
from albench.feedback import Collector, listening
from albench.registry import specs
from albench.registry.catalog import Registry
from albench.registry.resolve import locate, resolve
from albench.testing import datasets, evaluators, selectors
from albench.testing.harness import CheckFailed

_SUITES: dict[str, Callable[[Any], Iterable[Callable[[Any], None]]]] = {
    "selectors": selectors.checks,
    "evaluators": evaluators.checks,
    "datasets": datasets.checks,
}


@dataclass(frozen=True)
class Check:
    """One check of one plugin. Calling it raises ``CheckFailed``, or ``Skip`` with a reason."""

    label: str
    plugin: Any
    function: Callable[[Any], None]

    @property
    def name(self) -> str:
        return self.function.__name__

    def __str__(self) -> str:
        return f"{self.label}: {self.name}"

    def __call__(self) -> None:
        try:
            with listening(Collector()), warnings.catch_warnings(action="ignore"):
                self.function(self.plugin)
        except Skip:
            raise
        except Exception as error:
            problem = error if isinstance(error, CheckFailed) else describe(error)
            advice = inspect.getdoc(self.function)
            raise CheckFailed(f"{self}: {problem}\n      To mend it: {advice}") from error


def checks_for(plugin: Any) -> list[Check]:
    """The checks that a spec, class, function or instance must pass, chosen by its traits."""
    registry = Registry.installed()
    kind = _kind_of(registry, plugin)
    return [
        Check(choice.label, choice.plugin, function)
        for choice in resolve(registry, kind, plugin)
        for function in _SUITES[kind](choice.plugin)
    ]


def check(plugin: Any) -> None:
    """Run all of a plugin's checks, and raise ``CheckFailed`` naming each that fails.

    >>> check("random")
    """
    failures = []
    for each in checks_for(plugin):
        try:
            with suppress(Skip):
                each()
        except CheckFailed as failure:
            failures.append(str(failure))
    if failures:
        raise CheckFailed("\n".join(failures))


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


def _kind_of(registry: Registry, plugin: Any) -> str:
    if isinstance(plugin, str):
        name = specs.parse(plugin)[0].name
        known = {each: kind for kind in reversed(_SUITES) for each in registry.entries[kind]}
        if name in known:
            return known[name]
        if not set(name) & {":", "."}:
            hint = suggest(name, known, "See 'albench list'.")
            raise InputError(f"There is no selector, evaluator or data set '{name}'. {hint}")
        plugin = locate(registry, "selectors", name)
    cls = plugin if inspect.isclass(plugin) else type(plugin)
    fallback = "evaluators" if hasattr(plugin, "fit") else "selectors"
    return next((kind for kind in _SUITES if issubclass(cls, CONTRACTS[kind])), fallback)
