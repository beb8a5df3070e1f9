"""``albench select``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from albench.cli import labelling
from albench.cli import options as o
from albench.cli.reading import with_reading
from albench.errors import plugin_errors

EXAMPLES = o.examples(
    "albench select data.csv -n 20 -o batch1.xlsx",
    "albench select data.csv -n 20 --audit 5 --labels batch*.xlsx -o batch2.xlsx",
    "albench select reviews.csv -n 50 --embed all-MiniLM-L6-v2",
)


@with_reading("test")
def select(
    context: typer.Context,
    file: labelling.File,
    n: Annotated[int, typer.Option("-n", metavar="N", help="How many rows to choose.")],
    selector: Annotated[
        str, o.spec("selectors", "-s", "--selector", help="Default: auto.")
    ] = "auto",
    evaluator: labelling.Evaluator = "auto",
    labels: labelling.Labels = None,
    adjudication: labelling.Adjudication = None,
    audit: Annotated[
        int, o.option("N", "Draw so many of the rows at random, for status to score on.")
    ] = 0,
    review: Annotated[
        int, o.option("N", "Give up to so many of the rows to disputed and suspect labels.")
    ] = 0,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Show the model's guess. It biases people.")
    ] = False,
    skip: labelling.Skip = "skip",
    output: Annotated[
        Path | None,
        o.option(
            "FILE",
            "A .csv, .xlsx, .jsonl or .json (Label Studio) file. Default: standard output.",
            None,
            "-o",
            "--output",
        ),
    ] = None,
    force: labelling.Force = False,
    goal: o.Goal = None,
    positive: o.Positive = None,
    seed: o.Seed = None,
    scale: o.Scale = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Choose the best rows of a file to label next. Rows with a blank label are the candidates."""
    from albench.api.arguments import checked
    from albench.cli.watching import watching
    from albench.feedback import note
    from albench.report.batch import write_batch

    labelling.check_output(context, output, file)
    with watching():
        n = checked("n", n)
        campaign = labelling.open_campaign(context, file, reading)
        with plugin_errors(selector):
            rows = campaign.ask(n, audit=audit, review=review)
            batch = campaign.batch(rows, suggest=suggest)
        if len(rows) < n:
            note(f"Only {len(rows):,} rows are left to label, not {n:,}.")
        if output:
            labelling.check_output(context, output, file)  # it may have appeared meanwhile
            write_batch(batch, output)
            note(f"Fill in the empty label column of {output}, then add: --labels {output}")
    if not output:
        write_batch(batch, None)
