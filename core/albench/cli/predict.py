"""``albench predict``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from albench.cli import labelling
from albench.cli import options as o
from albench.cli.reading import with_reading
from albench.errors import plugin_errors

EXAMPLES = o.examples(
    "albench predict data.csv --labels batch*.xlsx -o labelled.xlsx",
    "albench predict data.csv --labels batch*.xlsx --rows new.csv -o new-labelled.csv",
)


@with_reading("test")
def predict(
    context: typer.Context,
    file: labelling.File,
    labels: labelling.Labels = None,
    adjudication: labelling.Adjudication = None,
    rows: Annotated[
        Path | None, o.option("FILE", "New rows to predict instead, with the same columns.")
    ] = None,
    output: Annotated[
        Path | None,
        o.option(
            "FILE",
            "A .csv, .xlsx or .jsonl file. Default: standard output.",
            None,
            "-o",
            "--output",
        ),
    ] = None,
    force: labelling.Force = False,
    evaluator: labelling.Evaluator = "auto",
    skip: labelling.Skip = "skip",
    goal: o.Goal = None,
    positive: o.Positive = None,
    seed: o.Seed = None,
    scale: o.Scale = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Write every row with its label, or else the model's prediction and its confidence."""
    from albench.cli.watching import watching
    from albench.feedback import note
    from albench.report.predictions import csv_parts, print_csv, write_predictions

    labelling.check_output(context, output, file, rows)
    with watching():
        campaign = labelling.open_campaign(context, file, reading)
        with plugin_errors(evaluator):
            table = campaign.predictions(rows)
        if output:
            labelling.check_output(context, output, file, rows)  # it may have appeared meanwhile
            write_predictions(table, output)
            given = int((table["source"] == "label").sum())
            own = f"{given:,} given labels and " if given else ""
            note(f"{output} has {own}{len(table) - given:,} predictions.")
        parts = [] if output else csv_parts(table)
    print_csv(parts)  # once the progress is cleared away
