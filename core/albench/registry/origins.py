"""Whether a plugin's code ships with albench."""

import inspect
from collections.abc import Iterator
from functools import cache
from importlib import metadata

from albench.contracts.hooks import CONTRACTS
from albench.registry.catalog import OWN_DISTRIBUTION


def foreign_modules(*plugins: object) -> set[str]:
    """Where the code of these plugins lives, if that does not ship with albench."""
    names = {name for plugin in plugins if plugin is not None for name in _modules(plugin)}
    return {name for name in names if not is_own_module(name)}


def is_own_module(name: str) -> bool:
    """Whether a module holds built-in plugins. The core's adapters wrap the user's code."""
    return name.partition(".")[0] in _own_packages()


def _modules(plugin: object) -> Iterator[str]:
    """The module of a plugin, and those of the plugins and functions that it holds."""
    yield getattr(plugin, "__module__", None) or "__main__"
    for value in getattr(plugin, "__dict__", {}).values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, tuple(CONTRACTS.values())) or inspect.isfunction(item):
                yield from _modules(item)


@cache
def _own_packages() -> set[str]:
    points = metadata.distribution(OWN_DISTRIBUTION).entry_points.select(group="albench")
    return {point.module.partition(".")[0] for point in points}
