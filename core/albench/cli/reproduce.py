"""``albench reproduce``."""

from typing import Annotated

import typer

from albench.cli import options as o
from albench.cli.listing import list_plugins

EXAMPLES = o.examples(
    "albench reproduce",
    "albench reproduce lapgod-orl --repeats 10",
    "albench reproduce lu2023 -d heart",
)


def reproduce(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help="The study to run.",
            autocompletion=o.completer("studies"),
            show_default=False,
        ),
    ] = None,
    datasets: Annotated[
        list[str] | None,
        o.spec("datasets", "-d", "--dataset", help="Other data, if the study allows it."),
    ] = None,
    repeats: o.Repeats = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: o.Out = None,
) -> int:
    """Run a published study and show our figures beside theirs. With no name, list the studies."""
    if name is None:
        list_plugins("studies")
        return 0

    from rich.console import Console

    from albench.api.reproduction import FINDINGS, Bench
    from albench.api.reproduction import reproduce as run
    from albench.cli.watching import watching
    from albench.feedback import note
    from albench.registry.catalog import Registry
    from albench.registry.resolve import resolve_one
    from albench.report import terminal
    from albench.report.folder import slug

    arguments = o.given(
        {"repeats": repeats, "jobs": jobs, "scheduler": scheduler, "timeout": timeout}
    )
    with watching():
        registry = Registry.installed()
        study = resolve_one(registry, "studies", name)
        folder = out or o.RESULTS / "-".join(map(slug, [study.label, *(datasets or [])[:4]]))
        bench = Bench(registry, folder, o.command_line(context), datasets or [], arguments)
        findings = list(run(study, bench))
        note(f"Tables and figures: {folder / FINDINGS}")
    for found in findings:
        if isinstance(found, str):
            terminal.say(Console(), f"{found}\n")
        else:
            terminal.show_sheet(Console(), found)
    return int(bench.failed)
