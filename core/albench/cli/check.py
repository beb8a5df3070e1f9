"""``albench check``."""

from typing import Annotated

import typer

from albench.cli import options as o

EXAMPLES = o.examples("albench check my_idea.py:MyIdea", "albench check 'lapgod[alpha=1]'")


def check(
    spec: Annotated[
        str,
        typer.Argument(
            metavar="SPEC",
            help="A selector, evaluator or data set.",
            autocompletion=o.completer("selectors"),
        ),
    ],
) -> int:
    """Test a plugin against its contract. A failure shows its smallest input and a remedy."""
    from rich.console import Console

    from albench.cli.watching import watching
    from albench.errors import Skip
    from albench.feedback import track
    from albench.report.terminal import say
    from albench.testing import CheckFailed, checks_for

    lines, failed = [], 0
    with watching():
        checks = checks_for(spec)
        for each in track(checks, "Checking"):
            try:
                each()
                lines.append((f"ok    {each}", ""))
            except Skip as reason:
                lines.append((f"skip  {each}: {reason}", "dim"))
            except CheckFailed as failure:
                lines.append((f"FAIL  {failure}", "red"))
                failed += 1
    for line, style in lines:
        say(Console(soft_wrap=True), line, style)
    say(
        Console(),
        f"{failed} of {len(checks)} checks failed." if failed else "No check failed.",
        "bold",
    )
    return 1 if failed else 0
