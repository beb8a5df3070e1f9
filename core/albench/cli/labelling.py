"""What ``select``, ``status`` and ``predict`` share: the files and options of a labelling job."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from albench.cli import options as o
from albench.errors import InputError

if TYPE_CHECKING:
    from albench import Campaign

MANY_FILES = {"allow_extra_args": True}
"""A command's settings, so that a shell may expand ``--labels batch*.csv``."""

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A table, an array or a folder of images.")
]
Labels = Annotated[
    list[Path] | None,
    o.option("FILE...", "Batches or a labelling tool's exports, oldest first: batch*.csv."),
]
Adjudication = Annotated[
    list[Path] | None, o.option("FILE", "A file of row,label that overrules all other labels.")
]
Evaluator = Annotated[
    str, o.spec("evaluators", "-e", "--evaluator", help="The model. Default: auto.")
]
Skip = Annotated[str, o.option("WORD", "The label that marks a row to skip. Default: skip.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the output file.")]


_CAMPAIGN_OPTIONS = ("selector", "evaluator", "skip", "goal", "positive", "seed", "scale")


def open_campaign(context: typer.Context, file: Path, reading: dict[str, Any]) -> "Campaign":
    """The campaign that a command's options describe. It takes them from the ``context``."""
    from albench import Campaign

    options = o.given({name: context.params.get(name) for name in _CAMPAIGN_OPTIONS})
    return Campaign(file, **options, **_label_files(context), **reading)


def check_output(context: typer.Context, output: Path | None, *inputs: Path | None) -> None:
    """Refuse to write over an input, or without ``--force`` over any file."""
    from albench.report.batch import check_target

    batches = chain(*_label_files(context).values())
    if output:
        check_target(output, [*filter(None, inputs), *batches], context.params["force"])


def _label_files(context: typer.Context) -> dict[str, Any]:
    """The files of both options. A further file belongs to the option that it follows."""
    from albench.preparation.batch_files import batch_paths

    named = {
        name: list(map(Path, context.params[name] or ())) for name in ("labels", "adjudication")
    }
    files: dict[str, list[Path]] = {name: [] for name in named}
    further, option = list(context.args), ""
    for word in context.obj:  # the parser does not keep their order
        flag, _, value = word.partition("=") if word.startswith("-") else (option, "", word)
        option = flag.removeprefix("--")
        if option in named and (value in further or Path(value) in named[option]):
            files[option].append(Path(value))
            further = [each for each in further if each != value]
    if further:
        raise InputError(f"Unexpected argument '{further[0]}'. Batches go after --labels.")
    return {name: batch_paths([*files[name], *named[name]]) for name in named}
