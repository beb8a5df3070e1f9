"""The installed plugins, by kind and name."""

import sys
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import pluggy

from albench.contracts import hooks
from albench.errors import InputError, describe, suggest
from albench.feedback import note

OWN_DISTRIBUTION = "albench"


@dataclass(frozen=True)
class Entry:
    name: str
    plugin: type
    origin: str
    """The distribution that registered it."""


class Registry:
    """Everything that entry points register. A faulty plugin costs only its own entries."""

    def __init__(self, points: Iterable[EntryPoint] | None = None) -> None:
        self.entries: dict[str, dict[str, Entry]] = {kind: {} for kind in hooks.CONTRACTS}
        self.problems: list[str] = []
        for origin, point in _installed(_search_state()) if points is None else _in_order(points):
            try:
                self.add(point.load(), origin)
            except (Exception, SystemExit) as error:
                self._report(origin, f"{point.value} failed to load: {describe(error)}")

    @classmethod
    def installed(cls) -> "Registry":
        """All installed plugins, with a note for each that is faulty."""
        registry = cls()
        for problem in registry.problems:
            note(problem)
        return registry

    def add(self, module: object, origin: str) -> None:
        """Register what the hooks of a module return."""
        kinds = {f"albench_{kind}": kind for kind in hooks.CONTRACTS}
        contents = tuple(map(id, getattr(module, "__dict__", {}).values()))
        if not (callers := _hooks_of(module, contents)):
            self._report(origin, "no function is marked with @albench.hookimpl")
        for caller in callers:
            if caller.name not in kinds:
                self._report(origin, f"{caller.name} is no hook. {suggest(caller.name, kinds)}")
                continue
            for mapping in caller():
                for name, plugin in mapping.items():
                    self._enter(kinds[caller.name], Entry(name, plugin, origin))

    def find(self, kind: str, name: str) -> Entry:
        if name not in self.entries[kind]:
            hint = suggest(name, self.entries[kind], f"See 'albench list {kind}'.")
            raise InputError(f"Unknown {singular(kind)} '{name}'. {hint}")
        return self.entries[kind][name]

    def _enter(self, kind: str, entry: Entry) -> None:
        contract, what = hooks.CONTRACTS[kind], f"{singular(kind)} '{entry.name}'"
        if not (isinstance(entry.plugin, type) and issubclass(entry.plugin, contract)):
            self._report(entry.origin, f"{what} is no subclass of albench.{contract.__name__}")
        elif taken := self.entries[kind].get(entry.name):
            self._report(entry.origin, f"{what} is ignored: {taken.origin} has taken the name")
        else:
            self.entries[kind][entry.name] = entry

    def _report(self, origin: str, problem: str) -> None:
        self.problems.append(f"Plugin {origin}: {problem}")


def _in_order(points: Iterable[EntryPoint]) -> list[tuple[str, EntryPoint]]:
    """Each with its origin. Built-ins go first, so that no plugin can take their names."""
    points = list(points)
    # Each call of name parses the metadata again, so call it once a distribution.
    names = {dist: dist.name for dist in {point.dist for point in points} if dist}
    pairs = [(names[point.dist] if point.dist else point.name, point) for point in points]
    return sorted(pairs, key=lambda pair: (pair[0] != OWN_DISTRIBUTION, pair[0]))


@lru_cache(maxsize=1)
def _installed(search_state: Hashable) -> list[tuple[str, EntryPoint]]:
    """Reading every distribution's metadata is slow, so it is done once for each state."""
    return _in_order(entry_points(group="albench"))


def _search_state() -> Hashable:
    """The folders on the path and when each changed, as it does when a package comes or goes."""
    changed = {}
    for folder in sys.path:
        with suppress(OSError):
            changed[Path(folder).absolute()] = Path(folder).stat().st_mtime_ns
    return tuple(changed.items())


@lru_cache(maxsize=64)
def _hooks_of(module: object, contents: Hashable) -> list[pluggy.HookCaller]:
    """The hooks that a module implements. They are sought again if its ``contents`` change."""
    manager = pluggy.PluginManager("albench")  # one each, so that a fault stays contained
    manager.add_hookspecs(hooks)
    manager.register(module)
    return manager.get_hookcallers(module) or []


def singular(kind: str) -> str:
    irregular = {"datasets": "data set", "studies": "study", "stops": "stopping rule"}
    return irregular.get(kind, kind.removesuffix("s"))
