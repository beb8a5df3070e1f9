"""The code in a plugin file's folder, and which file each of its imports means."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import util
from pathlib import Path

from albench.registry.code_uses import code_uses

COMPILED_SUFFIXES = (".so", ".pyd")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    code: bytes
    is_package: bool = False


Files = dict[tuple[str, ...], SourceFile]
"""A module, or a package with all that is in it, by the parts of each module's name."""


@dataclass(eq=False)
class Folder:
    """Each file is read once, so that cache keys and workers see the very code that runs."""

    path: Path
    modules: dict[str, Files] = field(default_factory=dict)
    """By the name under which they are imported; a plugin's own file by its file name."""
    homes: dict[str, Path] = field(default_factory=dict)
    """For each helper that this code imports, the folder that holds it."""

    def files(self, name: str) -> Files:
        if name not in self.modules:
            self.modules[name] = dict(_read_module(self.path, name))
        return self.modules[name]

    def home_of(self, name: str) -> "Folder | None":
        """The folder of the helper ``name``; None if Python's own import is right for it."""
        if name not in self.homes and (path := self._search(name)):
            self.homes[name] = path
        return folder_at(self.homes[name]) if name in self.homes else None

    def is_outdated(self) -> bool:
        """Whether a file has been edited, added or removed since it was read."""
        try:
            return any(
                files != dict(_read_module(self.path, name)) for name, files in self.modules.items()
            )
        except OSError:
            return True

    def _search(self, name: str) -> Path | None:
        if name == "albench" or name in sys.stdlib_module_names or is_installed(locations(name)):
            return None
        if self.files(name):
            return self.path
        # Plugins that extend sys.path may each bring a module of this name: take the nearest.
        paths = dict.fromkeys(Path(entry).resolve() for entry in sys.path)
        holders = [path for path in paths if _is_module(path, name)]
        if len(holders) < 2:
            return None
        above = {self.path, *self.path.parents}
        nearest = max(holders, key=lambda path: len(above.intersection([path, *path.parents])))
        return nearest if folder_at(nearest).files(name) else None


known: dict[Path, Folder] = {}
"""Every folder from which this process has read."""


def folder_at(path: Path) -> Folder:
    return known.setdefault(path, Folder(path))


def with_helpers(folder: Folder, name: str) -> Iterator[tuple[Folder, str]]:
    """A module and every helper that it leads to, also by imports inside functions."""
    found = [(folder, name)]
    for holder, module in found:  # the list grows on the way
        yield holder, module
        for imported in sorted(imports_of(holder.files(module))):
            if (home := holder.home_of(imported)) and (home, imported) not in found:
                found.append((home, imported))


def imports_of(files: Files) -> set[str]:
    return {name for file in files.values() for name in code_uses(file.code).modules}


def locations(name: str) -> list[Path]:
    """The folders of a top-level package, or the file of a module, as Python's import finds it."""
    if module := sys.modules.get(name):
        folders, file = getattr(module, "__path__", None), getattr(module, "__file__", None)
    elif spec := util.find_spec(name):
        folders, file = spec.submodule_search_locations, spec.origin
    else:
        return []
    return [Path(place) for place in folders or [file] if place]


def is_installed(places: list[Path]) -> bool:
    return any({"site-packages", "dist-packages"} & set(place.parts) for place in places)


def _is_module(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / f"{name}.py") or _is_package(folder / name)  # noqa: PTH113


def _is_package(path: Path) -> bool:
    return os.path.isfile(path / "__init__.py")  # noqa: PTH113  # Path.is_file may raise


def _read_module(folder: Path, name: str) -> Iterator[tuple[tuple[str, ...], SourceFile]]:
    file, directory = folder / f"{name.removesuffix('.py')}.py", folder / name
    if file.is_file() and not _is_package(directory):
        yield (name,), SourceFile(file, file.read_bytes())
    elif _is_package(directory) or (directory.is_dir() and not _is_regular_elsewhere(name)):
        yield from _read_package(directory)


def _is_regular_elsewhere(name: str) -> bool:
    """A folder without ``__init__.py`` counts only if no module has its name."""
    return any(place.is_file() or _is_package(place) for place in locations(name))


def _read_package(directory: Path) -> Iterator[tuple[tuple[str, ...], SourceFile]]:
    paths = code_files(directory)
    if any(path.suffix in COMPILED_SUFFIXES for path in paths):
        return  # compiled code knows its own name, and may not be loaded twice
    for path in paths:
        parts = path.relative_to(directory.parent).with_suffix("").parts
        for depth in range(1, len(parts)):
            init = directory.parent.joinpath(*parts[:depth], "__init__.py")
            if not init.is_file():
                yield parts[:depth], SourceFile(init, b"", is_package=True)
        is_package = path.name == "__init__.py"
        yield parts[:-1] if is_package else parts, SourceFile(path, path.read_bytes(), is_package)


def code_files(place: Path) -> list[Path]:
    """A module's file, or the code in a package's folder."""
    if not place.is_dir():
        return [place]
    return sorted(
        Path(folder, name)
        for folder, _, names in os.walk(place, followlinks=True)
        for name in names
        if name.endswith((".py", *COMPILED_SUFFIXES)) and not name.startswith(".")
    )
