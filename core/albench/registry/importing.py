"""Plugins that are not installed: ``file.py:Name`` and ``module:Name``."""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from albench.errors import InputError, describe, suggest


def import_object(reference: str) -> Any:
    """The class or function that a reference names."""
    source, _, name = reference.rpartition(":")
    if source.endswith(".py") and not Path(source).expanduser().is_file():
        raise InputError(f"There is no file '{source}'.")
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import {source}: {describe(error)}") from error
    if not callable(getattr(module, name, None)):
        public = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        raise InputError(f"{source} defines no '{name}'. {suggest(name, public)}")
    return getattr(module, name)


def _import_module(name: str) -> ModuleType:
    _search_last(Path.cwd())
    return importlib.import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Run a file as a module named after its content, so that an edit is never missed."""
    path = path.expanduser().resolve()
    code = path.read_bytes()
    name = f"albench_file_{hashlib.sha256(bytes(path) + code).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    _search_last(path.parent)
    before = set(sys.modules)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(code, path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    # Workers on other machines have neither the file nor the helpers that lie beside it.
    for new in sys.modules.keys() - before:
        file = Path(getattr(sys.modules[new], "__file__", None) or "")
        if file == path or file in (path.parent / f"{new}.py", path.parent / new / "__init__.py"):
            cloudpickle.register_pickle_by_value(sys.modules[new])
    return module


def _search_last(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
