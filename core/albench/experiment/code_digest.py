"""Digests of a module's code with all the code that it uses, and of the files that it is given."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from albench.registry import helpers
from albench.registry.catalog import OWN_DISTRIBUTION
from albench.registry.code_uses import CodeUses, code_uses
from albench.registry.loose import locate_module
from albench.registry.origins import is_own_module

LIBRARIES = {
    "albench": OWN_DISTRIBUTION,
    "numpy": "numpy",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "numba": "numba",
    "pandas": "pandas",
}
"""Packages whose versions are in every key, with their distributions."""
MAX_FOLDER_ENTRIES, MAX_FOLDER_BYTES = 20_000, 2**32
"""A larger folder is not read, and the results that depend on it are not reused."""


class Unfingerprintable(Exception):
    """The code has no source file, as in a notebook, or holds something opaque."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class CodeDigests:
    def __init__(self) -> None:
        self._digests: dict[str, str] = {}

    def of(self, module: str) -> str:
        """The code of a module's whole package, and of all that it imports."""
        if module not in self._digests:
            try:
                self._digests[module] = digest(*_code_behind(module))
            except OSError as error:
                raise Unfingerprintable from error
        return self._digests[module]


def _code_behind(module: str) -> Iterator[object]:
    imported: set[str] = set()
    if located := locate_module(module):
        for folder, name in helpers.with_helpers(located[0], located[1][0]):
            files = folder.files(name)
            yield name, [(parts, digest(file.code)) for parts, file in files.items()]
            if lone := files.get((name,)):
                yield from _beyond_imports(lone.path, code_uses(lone.code))
            imported |= {each for each in helpers.imports_of(files) if not folder.home_of(each)}
        yield from _packages(sorted(imported), read_in_full=None)
    else:
        package = module.partition(".")[0]
        if package == "__main__" or not (_is_versioned(package) or helpers.locations(package)):
            raise Unfingerprintable
        yield module
        yield from _packages([package], read_in_full=package)


def _packages(names: list[str], read_in_full: str | None) -> Iterator[object]:
    """Top-level packages, and those that they import. An installed one counts by its version.

    The plugin's own package is read even if installed: authors reinstall without a new version.
    """
    for name in names:  # the list grows on the way
        yield name
        places = [] if _is_versioned(name) or name == "__main__" else helpers.locations(name)
        if name != read_in_full and helpers.is_installed(places):
            yield [metadata.version(owner) for owner in _distributions().get(name, [])]
            continue
        yield _as_loaded(name, digest(*map(package_digest, places))) if places else None
        if is_own_module(name):  # it imports only LIBRARIES, and parsing would slow every start
            continue
        for file in (file for place in places for file in helpers.code_files(place)):
            used = code_uses(file.read_bytes()) if file.suffix == ".py" else CodeUses()
            names += sorted(used.modules.difference(names))
            if file in places:
                yield from _beyond_imports(file, used)


def _beyond_imports(file: Path, used: CodeUses) -> Iterator[object]:
    """What else a module may draw on in its folder."""
    if used.runs_files:
        raise Unfingerprintable
    if used.computes_imports:
        yield _folder_digest(file.parent, (".py", *helpers.COMPILED_SUFFIXES))
    if used.uses_own_path:  # a copy elsewhere would read other files
        yield str(file)


def _as_loaded(name: str, on_disk: str) -> str:
    """Refuse a module that was edited but not reloaded: it no longer runs what is on disk."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec and vars(spec).setdefault("_albench_digest", on_disk) != on_disk:
        raise Unfingerprintable
    return on_disk


def _is_versioned(package: str) -> bool:
    return package in LIBRARIES or package in sys.stdlib_module_names or package == "pyarrow"


def portable_digest(modules: Iterable[str]) -> str | None:
    """The code of those modules that are the user's own files, the same on every machine."""
    sources = []
    for module in modules:
        if located := locate_module(module):
            for folder, name in helpers.with_helpers(located[0], located[1][0]):
                sources += [file.code for file in folder.files(name).values()]
        elif not _is_versioned(package := module.partition(".")[0]):
            places = [] if package == "__main__" else helpers.locations(package)
            if not helpers.is_installed(places):
                files = (file for place in places for file in helpers.code_files(place))
                sources += [file.read_bytes() for file in files if file.suffix == ".py"]
    return digest(sorted({code.replace(b"\r\n", b"\n") for code in sources})) if sources else None


def package_digest(place: Path) -> str:
    """The code in a package's folder, or in a module's file."""
    return _files_digest(place, helpers.code_files(place))


def path_digest(path: Path) -> str | None:
    """The content of a file, or of all the files in a folder; None if there is neither."""
    try:
        if path.is_dir():
            return _folder_digest(path, ("",))
        return _files_digest(path, [path]) if path.is_file() else None
    except OSError as error:
        raise Unfingerprintable from error


def _folder_digest(folder: Path, suffixes: tuple[str, ...]) -> str:
    files: list[Path] = []
    entries = 0
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        subfolders[:] = [name for name in subfolders if not _is_generated(Path(parent, name))]
        if (entries := entries + len(subfolders) + len(names)) > MAX_FOLDER_ENTRIES:
            raise Unfingerprintable
        files += [Path(parent, name) for name in names if name.endswith(suffixes)]
    files = sorted(filter(Path.is_file, files))
    if sum(file.stat().st_size for file in files) > MAX_FOLDER_BYTES:
        raise Unfingerprintable
    return _files_digest(folder, files)


def _is_generated(folder: Path) -> bool:
    return folder.name in ("__pycache__", ".git") or (folder / "pyvenv.cfg").exists()


def _files_digest(root: Path, files: list[Path]) -> str:
    return digest([(file.relative_to(root).parts, _content_digest(file)) for file in files])


def _content_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


_distributions = cache(metadata.packages_distributions)
