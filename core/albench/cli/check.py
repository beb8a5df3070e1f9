"""``albench check``."""

from pathlib import Path
from typing import Annotated

import typer

from albench.cli import options as o

EXAMPLES = o.examples(
    "albench check my_idea.py:MyIdea",
    "albench check 'lapgod[alpha=1]'",
    "albench check my_format.py:MyReader --sample data.xyz",
)


def check(
    spec: Annotated[
        str,
        typer.Argument(
            metavar="SPEC",
            help="A plugin of any kind.",
            autocompletion=o.completer("selectors"),
        ),
    ],
    samples: Annotated[
        list[Path] | None,
        typer.Option("--sample", metavar="FILE", help="For a reader: a file that it must read."),
    ] = None,
) -> int:
    """Test a plugin against its contract. A failure shows its input and a remedy."""
    from rich.console import Console

    from albench.cli.watching import watching
    from albench.errors import Skip
    from albench.feedback import track
    from albench.report.terminal import say
    from albench.testing.running import checks_for, outcomes

    lines, failed = [], 0
    with watching():
        checks = checks_for(spec, samples or ())
        for each, outcome in outcomes(track(checks, "Checking")):
            if outcome is None:
                lines.append((f"ok    {each}", ""))
            elif isinstance(outcome, Skip):
                lines.append((f"skip  {each}: {outcome}", "dim"))
            else:
                lines.append((f"FAIL  {outcome}", "red"))
                failed += 1
    for line, style in lines:
        say(Console(soft_wrap=True), line, style)
    say(
        Console(),
        f"{failed} of {len(checks)} checks failed." if failed else "No check failed.",
        "bold",
    )
    return 1 if failed else 0
