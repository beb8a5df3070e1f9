"""``albench status``."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

from albench.cli import labelling
from albench.cli import options as o
from albench.cli.reading import with_reading
from albench.cli.report import print_json
from albench.errors import plugin_errors

EXAMPLES = o.examples(
    "albench status data.csv --labels batch*.xlsx",
    "albench status data.csv --labels batch*.xlsx --test test.csv --json",
    "albench status papers.csv --labels batch*.csv --goal find",
)


@with_reading("test")
def status(
    context: typer.Context,
    file: labelling.File,
    labels: labelling.Labels = None,
    adjudication: labelling.Adjudication = None,
    test: Annotated[
        Path | None, o.option("FILE", "Labelled rows to score on. Default: the audit rows.")
    ] = None,
    metric: Annotated[
        str | None, o.option("NAME", "accuracy, balanced_accuracy or rmse. Default: as suits.")
    ] = None,
    evaluator: labelling.Evaluator = "auto",
    skip: labelling.Skip = "skip",
    goal: o.Goal = None,
    positive: o.Positive = None,
    seed: o.Seed = None,
    scale: o.Scale = None,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Say how good the model of your labels is, whether to stop, and which labels are in doubt."""
    from albench.cli.watching import watching

    with watching():
        campaign = labelling.open_campaign(context, file, reading)
        with plugin_errors(evaluator):
            found = campaign.status(test, metric)
    if json:
        print_json(found)
    else:
        print(found.text(min(shutil.get_terminal_size().columns, 100)))
