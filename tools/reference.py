"""Write the reference pages from the docstrings and the command line's help.

    python -m tools.reference

The pages are plain Markdown, so that they read on GitHub as well as on the site.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import griffe
import typer
from rich.text import Text

from albench.cli import app
from tools import DOCS, ROOT

NOTICE = "<!-- Written by `python -m tools.reference`. Edit the docstrings, not this page. -->"
_PYTHON = """# Python reference

This page lists what you call to run studies and labelling jobs. All of it is in the package
`albench`. Plugin authors also have the [plugin reference](contracts.md) and
[`albench.numerics`](numerics.md). Any name that is on none of these pages is private.

Built-in plugins are reached by their names, as in `"margin"`, and are not imported. Notes go to the
logger `albench`. Bad input raises `albench.InputError`, which is a `ValueError`."""
_CONTRACTS = """# Plugin reference

This page lists the classes that a plugin extends and is given, and the functions that help to write
and test one. [Your first selector](plugins.md) and [Other kinds of plugin](plugin-kinds.md) show
them in use. The names are in the package `albench`, unless a section says otherwise."""
_COMMANDS = """# Command reference

`albench COMMAND --help` prints the same text as this page, and `albench --install-completion` lets
your shell complete commands and names. A `SPEC` [names a plugin and its
parameters](comparing.md#specs).

Results go to standard output. Notes and progress go to standard error.

| exit status | meaning |
|---|---|
| 0 | The command finished. |
| 1 | Something failed, such as a plugin or a check. |
| 2 | The input was refused. The message says what to change. |
| 3 | `diff` found a regression. |"""
_LINE_LENGTH = 88


def pages() -> dict[str, str]:
    """The text of each reference page, by its file's name."""
    package = griffe.load("albench", search_paths=[ROOT / "core"], docstring_parser="google")
    written = {
        "reference.md": _python_page(package),
        "contracts.md": _contracts_page(package),
        "numerics.md": _numerics_page(package["numerics"]),
        "commands.md": _commands_page(),
    }
    return {
        name: "\n\n".join(filter(None, [NOTICE, *paragraphs])) + "\n"
        for name, paragraphs in written.items()
    }


def _python_page(package: Any) -> Iterator[str]:
    yield _PYTHON
    names = filter(_is_for_users, _public(package))
    yield from _entries(sorted(names, key=lambda each: each.is_class), level=2)


def _contracts_page(package: Any) -> Iterator[str]:
    yield _CONTRACTS
    names = [each for each in _public(package) if not _is_for_users(each)]
    classes = [each for each in names if each.is_class]
    yield "## Hooks"
    yield "A package [registers its plugins](packaging.md) by returning them, by name, from these."
    hooks = package["contracts.hooks"].functions.values()
    yield _table(["hook", "returns"], ([f"`{each.name}`", _prose(each)] for each in hooks))
    yield "## Classes"
    yield from _entries(sorted(classes, key=lambda each: each.name))
    yield "## Helpers"
    yield from _entries(each for each in names if each.is_function)
    yield "## Types and constants"
    constants = (each for each in names if each.is_attribute)
    yield _table(["name", "meaning"], ([f"`{each.name}`", _prose(each)] for each in constants))
    for title, module in {"Testing": package["testing"], "Statistics": package["analysis"]}.items():
        yield f"## {title}"
        yield f"These names are in `{module.path}`."
        yield from _entries(module[name] for name in module.exports)


def _numerics_page(module: Any) -> Iterator[str]:
    yield "# Numerics reference"
    yield _prose(module)
    yield "These names are in `albench.numerics`. [An example](pool.md#building-blocks) uses some."
    yield from _entries((module[name] for name in module.exports), level=2)


def _public(package: Any) -> list[Any]:
    """The classes, functions and constants that ``import albench`` offers."""
    imported = (each for each in package.members.values() if each.is_alias)
    return [each for each in imported if each.target_path.startswith("albench.")]


def _is_for_users(member: Any) -> bool:
    return member.target_path.split(".")[1] in ("api", "report") and member.name != "Bench"


def _entries(members: Iterable[Any], level: int = 3) -> Iterator[str]:
    for member in members:
        yield f"{'#' * level} {member.name}"
        if member.is_class:
            yield from _class(member)
        elif member.is_function:
            yield from _function(member, member.name)
        else:
            yield _prose(member)


def _class(cls: Any) -> Iterator[str]:
    members = [each for name, each in cls.members.items() if not name.startswith("_")]
    constructor = cls.members.get("__init__")
    if constructor and "dataclass" not in cls.labels:
        yield _code(_signature(constructor, cls.name).removesuffix(" -> None"))
    yield from _docstring(cls)
    for base in cls.resolved_bases:
        if base.name in cls.parent.members:
            yield f"It also has all members of [`{base.name}`](#{base.name.lower()})."
    if constructor:
        yield from _docstring(constructor)
    rows = [[_declaration(each), _prose(each)] for each in members if each.is_attribute]
    yield _table(["attribute", "meaning"], (row for row in rows if row[0]))
    for method in (each for each in members if each.is_function):
        yield from _function(method, f"{cls.name}.{method.name}")


def _declaration(attribute: Any) -> str:
    """Empty for what a constructor stores without a word, as that is for the class's own use."""
    if not attribute.annotation and not attribute.docstring:
        return ""
    declared = f"{attribute.name}: {attribute.annotation or ''}".removesuffix(": ")
    is_constant = isinstance(attribute.value, str | griffe.ExprTuple)
    return f"`{declared} = {attribute.value}`" if is_constant else f"`{declared}`"


def _function(function: Any, name: str) -> Iterator[str]:
    required = "  # you must write this" if "abstractmethod" in function.labels else ""
    yield _code(_signature(function, name) + required)
    yield from _docstring(function)


def _signature(function: Any, name: str) -> str:
    kinds = griffe.ParameterKind
    parts: list[str] = []
    for each in function.parameters:
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(each.kind, "")
        if each.kind is kinds.keyword_only and not any(part[0] == "*" for part in parts):
            parts.append("*")
        if each.name not in ("self", "cls"):
            annotation = f": {each.annotation}" if each.annotation else ""
            default = f" = {each.default}" if each.default is not None and not stars else ""
            parts.append(f"{stars}{each.name}{annotation}{default}")
    returns = f" -> {function.returns}".replace("'", "") if function.returns else ""
    if len(line := f"{name}({', '.join(parts)}){returns}") <= _LINE_LENGTH:
        return line
    return "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){returns}"])


def _docstring(member: Any) -> Iterator[str]:
    for section in member.docstring.parse(warnings=False) if member.docstring else ():
        if section.kind.value == "text":
            yield _markdown(section.value)
        elif section.kind.value == "examples":
            yield from (_markdown(text) for _, text in section.value)
        elif section.kind.value in ("parameters", "attributes"):
            rows = ([f"`{each.name}`", _markdown(each.description)] for each in section.value)
            yield _table([section.kind.value.removesuffix("s"), "meaning"], rows)
        elif section.kind.value == "raises":
            rows = ([f"`{each.annotation}`", _markdown(each.description)] for each in section.value)
            yield _table(["raises", "reason"], rows)
        elif section.kind.value == "returns":
            yield "**Returns:** " + " ".join(_markdown(each.description) for each in section.value)
        else:
            raise ValueError(f"{member.path}: no way to show a section '{section.kind.value}'")


def _prose(member: Any) -> str:
    return _markdown(member.docstring.value) if member.docstring else ""


def _markdown(docstring: str) -> str:
    """With single backquotes around code, and examples in blocks of their own."""
    paragraphs = docstring.split("\n\n")
    return "\n\n".join(
        _code(each) if each.startswith((">>>", "    ")) else each.replace("``", "`")
        for each in paragraphs
    )


def _commands_page() -> Iterator[str]:
    yield _COMMANDS
    group: Any = typer.main.get_command(app)
    reading: dict[str, Any] = {}
    for name, command in group.commands.items():
        yield f"## {name}"
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        yield _code(" ".join(["albench", name, *arguments, "[OPTIONS]"]), "text")
        yield _plain(command.help)
        shared = [each for each in command.params if each.rich_help_panel == "Reading a file"]
        reading |= {each.name: each for each in shared}
        yield _options(each for each in command.params if each not in shared)
        if shared:
            yield "It also takes the options for [reading a file](#reading-a-file)."
        if command.epilog:
            yield "For example:"
            yield _code("\n".join(_plain(command.epilog).split("\n\n")[1:]), "text")
    yield "## Reading a file"
    yield "[Your columns](your-data.md) and [File formats](files.md) explain these options."
    yield _options(reading.values())


def _options(parameters: Iterable[Any]) -> str:
    def usage(parameter: Any) -> str:
        flags = [flag for flag in parameter.opts + parameter.secondary_opts if flag[0] == "-"]
        return f"`{' '.join(filter(None, [', '.join(flags), parameter.metavar]))}`"

    rows = ([usage(each), _plain(each.help or "")] for each in parameters)
    return _table(["option", "meaning"], rows)


def _plain(markup: str) -> str:
    return Text.from_markup(markup).plain


def _code(text: str, language: str = "python") -> str:
    return f"```{language}\n{textwrap.dedent(text)}\n```"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Empty if there are no rows."""
    lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in rows]
    top = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    return "\n".join(top + lines) if lines else ""


def _cell(text: str) -> str:
    """One line. A bar would end the cell, and only HTML escapes it on GitHub and the site alike."""

    def as_html(code: re.Match[str]) -> str:
        return f"<code>{code[1]}</code>" if "|" in code[1] else code[0]

    return re.sub("`(.+?)`", as_html, " ".join(text.split())).replace("|", "&#124;")


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, "utf-8")
