"""``albench report``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from albench.cli import options as o
from albench.errors import InputError

if TYPE_CHECKING:
    from albench.api.results import Results

PAPER = "For a paper"


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A study's folder.")],
    run: Annotated[
        int | None, o.option("N", "An earlier run, counted from 1. Default: the latest.")
    ] = None,
    metric: Annotated[
        str | None, o.option("NAME", "Rest the verdicts on another metric that was recorded.")
    ] = None,
    reference: Annotated[
        str | None, o.option("SPEC", "Judge the selectors against another one that ran.")
    ] = None,
    name: Annotated[
        list[str] | None,
        o.option("SPEC=NAME", "Show a selector, model or data set by this name.", PAPER),
    ] = None,
    datasets: Annotated[
        list[str] | None,
        o.option("NAME", "Print and draw only these data sets.", PAPER, "-d", "--dataset"),
    ] = None,
    selectors: Annotated[
        list[str] | None, o.option("SPEC", "Draw only these selectors.", PAPER, "-s", "--selector")
    ] = None,
    width: Annotated[
        str | None, o.option("WIDTH", "The figures' width in print: column, page or inches.", PAPER)
    ] = None,
    json: o.Json = False,
) -> int:
    """Redraw a stored study, and export its figures as SVG and PDF. Nothing is run."""
    from albench.analysis.subset import subset
    from albench.api.results import Results
    from albench.cli.watching import watching
    from albench.feedback import note, track
    from albench.report import folder as run_folder
    from albench.report.figures import inches
    from albench.report.files import check_writable

    with watching():
        results, size = Results.load(folder, run), inches(width)
        check_writable(folder)
        if metric is not None:
            results = results.with_metric(metric)
        if reference is not None:
            results = results.with_reference(reference)
        results = results.with_names(dict(map(_spec_and_name, name or [])))
        whole = results.summary
        drawn = subset(whole, selectors or None, datasets or None)
        run_folder.write(folder, whole)
        for stem, panels in track(list(run_folder.named_figures(whole, drawn)), "Drawing"):
            run_folder.write_figure(folder, stem, panels, ("svg", "pdf"), size)
        for text in whole.remarks:
            note(text)
        note(f"Figures: {folder / 'figures'}")
    print_results(results, json, datasets or None)
    return 0


def _spec_and_name(text: str) -> tuple[str, str]:
    """Split at the last equals sign outside brackets, since a spec may hold others."""
    from albench.registry.specs import split

    *spec, name = split(text, "=")
    if not spec:
        raise InputError(f"Cannot read --name '{text}'. Write SPEC=NAME, as in lapgod=LapGOD.")
    return "=".join(spec), name


def print_results(results: "Results", json: bool, datasets: list[str] | None = None) -> int:
    """Print the tables and verdicts; return the exit status."""
    from rich.console import Console

    from albench.analysis.subset import subset
    from albench.report import rows, terminal

    summary = subset(results.summary, datasets=datasets) if datasets else results.summary
    if json:
        print_json(rows.document(summary))
    else:
        terminal.show(Console(), summary)
    if results.folder:
        sys.stdout.flush()
        print(
            f"Report: {results.folder / 'report.html'} (curves.csv is beside it)", file=sys.stderr
        )
    return 1 if results.failures else 0


def print_json(document: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(document, enc_hook=float), indent=2))
