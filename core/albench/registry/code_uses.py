"""Which other code a source file uses, read off its text."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

_IMPORTERS = {"import_module", "__import__"}
_FILE_RUNNERS = {"spec_from_file_location", "SourceFileLoader", "run_path", "run_module", "exec"}


@dataclass
class CodeUses:
    modules: set[str] = field(default_factory=set)
    """The top-level names that it imports, in statements or by calls with a literal name."""
    computes_imports: bool = False
    """It imports by a name that is known only when it runs."""
    runs_files: bool = False
    """It runs code that it finds without an import."""
    uses_own_path: bool = False


@lru_cache(maxsize=256)
def code_uses(code: bytes) -> CodeUses:
    """
    >>> sorted(code_uses(b"import a.b; importlib.import_module('c')").modules)
    ['a', 'c']
    """
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):  # it cannot run, and so uses nothing
        return CodeUses()
    found, imported, literal_calls = CodeUses(), [], set()
    for node in nodes:  # a call comes before the name that it calls
        match node:
            case ast.Import(names):
                imported += [alias.name for alias in names]
            case ast.ImportFrom(str(module), level=0):
                imported.append(module)
            case ast.Call(called, [ast.Constant(str(module)), *_]) if _name(called) in _IMPORTERS:
                imported.append(module)
                literal_calls.add(called)
        found.computes_imports |= _name(node) in _IMPORTERS and node not in literal_calls
        found.runs_files |= _name(node) in _FILE_RUNNERS
        found.uses_own_path |= _name(node) == "__file__"
    found.modules = {module.partition(".")[0] for module in imported} - {""}
    return found


def _name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name, asname=str()):
            return name
    return None
