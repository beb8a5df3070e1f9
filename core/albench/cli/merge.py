"""``albench merge``."""

from pathlib import Path
from typing import Annotated

import typer

from albench.cli import options as o
from albench.cli.report import print_results

EXAMPLES = o.examples(
    "albench merge laptop server --out both",
    "albench merge shares/* --out study",
)


def merge(
    context: typer.Context,
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Folders that compare wrote.")
    ],
    out: Annotated[Path, o.option("DIR", "Where to store and report the whole study.")],
    json: o.Json = False,
) -> int:
    """Join the parts of a study from several machines or a job array.

    Folders that do not pair are refused. Nothing is run, and no DIR is changed.
    """
    from albench.api.merging import merge_folders
    from albench.cli.watching import watching

    with watching():
        results = merge_folders(folders, out, o.command_line(context))
    return print_results(results, json)
