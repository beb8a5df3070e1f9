"""Options that several commands share."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

RESULTS = Path("albench-results")
RUNNING = "Running"


def completer(kind: str) -> Any:
    def names(incomplete: str) -> list[str]:
        from albench.registry.catalog import Registry

        return [name for name in Registry().entries[kind] if name.startswith(incomplete)]

    return names


def spec(kind: str, *flags: str, help: str) -> Any:
    return typer.Option(
        *flags,
        metavar="SPEC",
        help=verbatim(help),
        autocompletion=completer(kind),
        show_default=False,
    )


def option(metavar: str, help: str, panel: str | None = None, *flags: str) -> Any:
    return typer.Option(
        *flags, metavar=metavar, help=verbatim(help), rich_help_panel=panel, show_default=False
    )


def examples(*commands: str) -> str:
    return "\n\n".join(["Examples:", *(f"  {verbatim(command)}" for command in commands)])


def verbatim(text: str) -> str:
    """Help text that Rich prints as it is: [rate=0.2] is no style, and :100: no emoji."""
    escaped = re.sub(r"\[(?=[a-z#/@])", r"\\[", text)
    return re.sub(r":(?=\w+:)", ":[none][/none]", escaped)  # an empty style parts the code


def command_line(context: typer.Context) -> str:
    return shlex.join(["albench", *context.obj])


def given(values: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in values.items() if value is not None and value != []}


Seed = Annotated[int | None, option("N", "Decides every random choice. Default: 0.")]
Scale = Annotated[str | None, option("HOW", "auto (default), none, standard or global.")]
Repeats = Annotated[int | None, option("N", "How many splits to draw.")]
Goal = Annotated[str | None, spec("goals", help="predict (default) or find.")]
Positive = Annotated[str | None, option("LABEL", "The positive class.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Jobs = Annotated[int | None, option("N", "Processes. Default: all cores, if it pays.", RUNNING)]
Scheduler = Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.", RUNNING)]
Timeout = Annotated[float | None, option("SECONDS", "Stop a cell after this long.", RUNNING)]
Out = Annotated[
    Path | None, option("DIR", f"Where to store and resume. Default: in {RESULTS}/.", RUNNING)
]
