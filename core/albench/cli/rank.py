"""``albench rank``, and ``albench record``, which makes the results that it ranks against."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from albench.cli import options as o

if TYPE_CHECKING:
    from albench.experiment.executor import Execution

EXAMPLES = o.examples(
    "albench rank my_idea.py:MyIdea",
    "albench rank 'my-idea[neighbors=5|20]' --suite standard",
    "albench rank",
)
RECORD_EXAMPLES = o.examples(
    "albench record --suite quick -s auto --discard",
    "albench record --suite 'standard[part=development]' -s margin -d letter --repeats 1",
)

Members = Annotated[
    list[str] | None, o.option("NAME", "Only this member of the suite.", None, "-d", "--dataset")
]
FirstRepeats = Annotated[int | None, o.option("N", "Only the first N repeats.")]


def rank(
    context: typer.Context,
    selectors: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SPEC]...",
            help="Your selectors. With none, show the shipped leaderboard.",
            autocompletion=o.completer("selectors"),
            show_default=False,
        ),
    ] = None,
    suite: Annotated[
        str, o.spec("suites", help="quick (default), which needs no download; or standard.")
    ] = "quick",
    datasets: Members = None,
    repeats: FirstRepeats = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: o.Out = None,
    json: o.Json = False,
) -> int:
    """Find out how good a selector is. Only yours runs: its rivals' results ship with albench."""
    from rich.console import Console

    from albench.api.ranking import run_ranking
    from albench.cli.report import print_json
    from albench.cli.watching import watching
    from albench.report import terminal

    how, command = _execution(jobs, scheduler, timeout), o.command_line(context)
    with watching():
        board = run_ranking(
            selectors or [], suite, datasets or [], repeats, how, out, command, o.RESULTS
        )
    if json:
        print_json(board.to_dict())
    else:
        console = Console()
        for sheet in board.sheets():
            terminal.show_sheet(console, sheet)
        terminal.say(console, "\n".join(board.remarks), "dim")
        if board.verdict:
            terminal.say(console, f"\n{board.verdict}", "bold")
    if board.folder:
        sys.stdout.flush()
        print(f"Scores: {board.folder / 'curves.csv'}", file=sys.stderr)
    return _exit_status(board.failures)


def record(
    suite: Annotated[str, o.spec("suites", help="The suite, or a part of it.")],
    selectors: Annotated[
        list[str] | None,
        o.spec("selectors", "-s", "--selector", help="Default: all that the suite lists."),
    ] = None,
    datasets: Members = None,
    repeats: FirstRepeats = None,
    discard: Annotated[
        bool,
        typer.Option("--discard", help="First drop what these selectors have on these data sets."),
    ] = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
) -> int:
    """For a suite's author: make the results that ship with it, in its own folder.

    Only what is missing runs, so you can stop at any moment and repeat the command.
    """
    from albench.api.recording import record as run
    from albench.cli.watching import watching

    how = _execution(jobs, scheduler, timeout)
    with watching():
        failures = run(suite, selectors or [], datasets or [], repeats, how, discard)
    return _exit_status(failures)


def _execution(jobs: int | None, scheduler: str | None, timeout: float | None) -> "Execution":
    from albench.api.arguments import checked
    from albench.experiment.executor import Execution

    return Execution(checked("jobs", jobs), scheduler, checked("timeout", timeout), isolate=True)


def _exit_status(failures: Sequence[str]) -> int:
    from albench.report.text import for_terminal

    for text in failures:
        print(for_terminal(text), file=sys.stderr)
    return int(bool(failures))
