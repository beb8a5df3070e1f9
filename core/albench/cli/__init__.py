"""The command line: a thin layer on the Python interface.

Commands import what they need when they run, so that ``--help`` and completion are instant.
"""

import gc
import io
import sys
from typing import Annotated, Any

import typer

import albench
from albench.cli import (
    check,
    compare,
    diff,
    listing,
    merge,
    new_plugin,
    predict,
    rank,
    report,
    reproduce,
    select,
    status,
)
from albench.cli.labelling import MANY_FILES
from albench.errors import ContractError, InputError

app = typer.Typer(
    name="albench",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Try: albench compare",
)
app.command(epilog=compare.EXAMPLES)(compare.compare)
app.command(epilog=rank.EXAMPLES)(rank.rank)
app.command(epilog=select.EXAMPLES, context_settings=MANY_FILES)(select.select)
app.command(epilog=status.EXAMPLES, context_settings=MANY_FILES)(status.status)
app.command(epilog=predict.EXAMPLES, context_settings=MANY_FILES)(predict.predict)
app.command(epilog=reproduce.EXAMPLES)(reproduce.reproduce)
app.command()(report.report)
app.command(epilog=merge.EXAMPLES)(merge.merge)
app.command()(diff.diff)
app.command("list")(listing.list_plugins)
app.command(epilog=check.EXAMPLES)(check.check)
app.command()(new_plugin.new_plugin)
app.command(epilog=rank.RECORD_EXAMPLES)(rank.record)

# Typer's errors are Click's before 0.26 and its own since, and their base has had several names.
_TyperError: Any = next(cls for cls in typer.BadParameter.__mro__ if Exception in cls.__bases__)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"albench {albench.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Benchmark active learning: which rows should you pay to label?"""


def run(arguments: list[str]) -> int:
    """Exit status: 0 done, 1 something failed, 2 bad input, 3 ``diff`` found a regression."""
    try:
        code = app(arguments or ["--help"], "albench", standalone_mode=False, obj=arguments)
    except _TyperError as error:
        return _complain(f"{getattr(error, 'format_message', error.__str__)()} See --help.", 2)
    except InputError as error:
        return _complain(str(error), 2)
    except (ContractError, OSError) as error:
        return _complain(str(error), 1)
    except MemoryError as error:
        from albench.numerics.memory import free_memory

        return _complain(f"Out of memory: {free_memory()}. {error}".strip(), 1)
    return int(code or 0)


def _complain(message: str, code: int) -> int:
    from albench.report.text import for_terminal

    print(f"Error: {for_terminal(message)}", file=sys.stderr)
    return code


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Collecting among the libraries' many long-lived objects costs a tenth of a short run.
    gc.set_threshold(200_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
