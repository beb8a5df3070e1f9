"""``albench compare``."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from albench.cli import options as o
from albench.cli.reading import with_reading
from albench.cli.report import print_results
from albench.errors import InputError

EXAMPLES = o.examples(
    "albench compare",
    "albench compare -d wine -s auto -s 'alnr[mu=0.5|1|2]' -e rbf-svm --repeats 20",
    "albench compare -d patients.csv --label outcome --group patient",
    "albench compare --oracle 'noisy[rate=0|0.3]' --scenario 'long-tail[ratio=20]'",
    "albench compare -d review.csv --label included --goal find",
    "albench compare -s my_idea.py:MyIdea --budgets 10:100:10",
)


@with_reading()
def compare(
    context: typer.Context,
    study: Annotated[
        Path | None,
        typer.Argument(metavar="[STUDY.toml]", help="Options from a file.", show_default=False),
    ] = None,
    datasets: Annotated[
        list[str] | None,
        o.spec("datasets", "-d", "--dataset", help="A data set or path. Default: digits."),
    ] = None,
    suite: Annotated[
        str | None, o.spec("suites", help="A fixed set of data sets and budgets; -d takes some.")
    ] = None,
    selectors: Annotated[
        list[str] | None,
        o.spec("selectors", "-s", "--selector", help="A selector; random always runs."),
    ] = None,
    evaluators: Annotated[
        list[str] | None,
        o.spec("evaluators", "-e", "--evaluator", help="The model to score. Default: logistic."),
    ] = None,
    budgets: Annotated[
        str | None, o.option("LIST", "Labels to score at: 10,20,50 or 10:100:10 or 1%:10%:1%.")
    ] = None,
    repeats: o.Repeats = None,
    goal: o.Goal = None,
    positive: o.Positive = None,
    metric: Annotated[
        list[str] | None, o.option("NAME", "A metric to record; the verdict rests on the first.")
    ] = None,
    oracle: Annotated[
        list[str] | None, o.spec("oracles", help="Who answers. Default: exact.")
    ] = None,
    scenario: Annotated[
        list[str] | None, o.spec("scenarios", help="How the pool differs; a+b chains two.")
    ] = None,
    batch: Annotated[
        list[str] | None, o.option("N", "Labels per round. Default: from budget to budget.")
    ] = None,
    initial: Annotated[
        list[str] | None, o.option("N", "Random starting labels. Default: 0.")
    ] = None,
    stop: Annotated[
        list[str] | None, o.spec("stops", help="A stopping rule, to see where it would fire.")
    ] = None,
    seed: o.Seed = None,
    protocol: Annotated[
        str | None, o.spec("protocols", help="How to split. Default: holdout; to find, whole.")
    ] = None,
    scale: o.Scale = None,
    query_model: Annotated[
        str | None,
        o.spec("evaluators", help="The model that selectors query. Default: the scored one."),
    ] = None,
    reference: Annotated[
        str | None, o.spec("selectors", help="The selector to test against. Default: random.")
    ] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    share: Annotated[
        str | None, o.option("K/N", "Run the K-th of N parts, for merge to join.", o.RUNNING)
    ] = None,
    out: o.Out = None,
    json: o.Json = False,
    *,
    reading: dict[str, Any],
) -> int:
    """Find out which way of choosing rows to label works best on some data.

    With neither -s nor -e, it also shows what select would achieve, and ends with a recommendation.

    Repeat -d, -s, -e, --oracle, --scenario, --batch or --initial to run every combination on the
    same splits. Repeating a command resumes it.
    """
    arguments = o.given(
        {k: v for k, v in locals().items() if k not in ("context", "study", "json", "reading")}
    )
    text, from_file = _read_study(study) if study else ("", {})

    from albench.api.comparison import run_comparison
    from albench.cli.watching import watching

    with watching():
        results = run_comparison(
            from_file | arguments | reading,
            o.command_line(context),
            default_parent=o.RESULTS,
            isolate=True,
            study_file=text,
        )
    return print_results(results, json)


def _read_study(path: Path) -> tuple[str, dict[str, Any]]:
    """The file's text, and what it sets. The keys are the arguments of ``albench.compare``."""
    if path.suffix.lower() != ".toml":
        raise InputError(f"'{path}' is no .toml study file. To compare on data, write -d {path}.")
    try:
        study = tomllib.loads(text := path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    return text, {name.lower().replace("-", "_"): value for name, value in study.items()}
