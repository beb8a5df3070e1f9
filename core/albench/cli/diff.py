"""``albench diff``."""

from pathlib import Path
from typing import Annotated

import typer


def diff(
    before: Annotated[Path, typer.Argument(metavar="DIR_A", help="The study before a change.")],
    after: Annotated[Path, typer.Argument(metavar="DIR_B", help="The same study after it.")],
) -> int:
    """Compare two runs of a study. Exits with 3 if a selector got worse or now fails."""
    from rich.console import Console

    from albench.analysis.changes import changes
    from albench.api.results import Results
    from albench.report import sheets, terminal

    found, console = changes(Results.load(before).run, Results.load(after).run), Console()
    for sheet in sheets.changes(found):
        terminal.show_sheet(console, sheet)
    regressions = list(dict.fromkeys(change.selector for change in found if change.is_regression))
    verdict = (
        f"Regression in: {', '.join(regressions)}." if regressions else "No regression is shown."
    )
    terminal.say(console, verdict, "bold")
    return 3 if regressions else 0
