"""``compare``: which way of choosing samples to label works best on this data?"""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Unpack

from albench.api.arguments import as_list, checked
from albench.api.results import Results
from albench.contracts.types import Scale
from albench.experiment.budgets import Budgets
from albench.experiment.executor import Execution, execute
from albench.experiment.fingerprint import digest
from albench.experiment.pickmap import add_pick_maps
from albench.experiment.records import Cell, Run
from albench.experiment.store import Store
from albench.experiment.study import Plan, Study, plan
from albench.feedback import current_listener, note
from albench.preparation.options import ReadKeywords, ReadOptions
from albench.registry.catalog import Registry
from albench.report import folder as run_folder


def compare(
    datasets: Any = None,
    selectors: Any = None,
    evaluators: Any = None,
    *,
    budgets: Budgets | Mapping[str, Budgets] | None = None,
    repeats: int = 10,
    batch: int | None = None,
    initial: int = 0,
    metric: str | None = None,
    seed: int = 0,
    protocol: Any = "holdout",
    scale: Scale = "auto",
    query_model: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path | None = None,
    **reading: Unpack[ReadKeywords],
) -> Results:
    """Run selectors on the same splits, and judge each against random.

    Args:
        datasets: Specs, paths, ``Dataset`` or ``Data`` objects, DataFrames and (X, y) pairs; or
            a dictionary that names them. Default: ``digits``.
        selectors: Specs, instances, classes or functions ``f(pool, n)``. ``random`` always runs.
        evaluators: Specs, instances or scikit-learn estimators. Default: ``logistic``, or
            ``ridge`` for regression.
        budgets: The numbers of labels at which to score, as a list or ``"10:100:10"``; or a
            dictionary of those by data set. Default: about ten that suit the data.
        repeats: How many splits to draw.
        batch: Labels per round. Default: the gaps between budgets.
        initial: Random starting labels, which count towards the budgets.
        metric: What verdicts rest on. Default: ``accuracy``, or ``rmse`` for regression.
        seed: Decides every split and every random choice.
        protocol: A spec or a ``Protocol``.
        scale: ``auto``, ``none``, ``standard`` or ``global``.
        query_model: The evaluator that label-aware selectors query. Default: the scored one.
        jobs: Processes to use. Default: all cores, once the work repays their start.
        scheduler: The address of a Dask scheduler to run on instead.
        timeout: Seconds after which a cell is stopped.
        out: A folder in which to store, resume and report the study. Default: write nothing.
        **reading: How to read a file or DataFrame: ``label``, ``id``, ``drop``, ``keep``,
            ``group``, ``test``, ``task``, ``embed``, ``sheet``, ``decimal`` and ``dates``.

    Examples:
        >>> results = compare("iris", "ted", budgets=[6, 12], repeats=2)
        >>> results.to_frame().query("metric == 'accuracy'").shape
        (8, 7)
    """
    arguments = {name: value for name, value in locals().items() if name != "reading"}
    return run_comparison(arguments | reading, _as_call(arguments | reading))


def run_comparison(
    arguments: dict[str, Any],
    command: str,
    *,
    registry: Registry | None = None,
    default_parent: Path | None = None,
    isolate: bool = False,
) -> Results:
    """``compare``, with the few things that the command line does differently."""
    given = {"datasets": None, "selectors": None, "evaluators": None}
    given |= {**(compare.__kwdefaults__ or {}), **arguments}
    jobs, timeout = (checked(name, given.pop(name)) for name in ("jobs", "timeout"))
    how = Execution(jobs, given.pop("scheduler"), timeout, isolate)
    out = given.pop("out")
    planned = plan(_study(given), registry or Registry.installed(), command)
    if out is None and default_parent:
        out = default_parent / _folder_name(planned.run)
    results = Results(planned.run, None if out is None else Path(out))
    _carry_out(planned, how, results.folder)
    if results.folder:
        run_folder.write(results.folder, results.summary)
    for text in results.summary.remarks:
        note(text)
    return results


def _study(given: dict[str, Any]) -> Study:
    datasets = given.pop("datasets")
    if not isinstance(datasets, Mapping):
        is_pair = isinstance(datasets, tuple) and hasattr(next(iter(datasets), None), "shape")
        datasets = [datasets] if is_pair else as_list(datasets)
    plain = ("repeats", "batch", "initial", "metric", "seed", "scale")
    return Study(
        datasets=datasets or ["digits"],
        selectors=as_list(given.pop("selectors")),
        evaluators=as_list(given.pop("evaluators")),
        **{name: given.pop(name) for name in ("budgets", "protocol", "query_model")},
        **{name: checked(name, given.pop(name)) for name in plain},
        options=ReadOptions.of(given, beside=compare),
    )


def _carry_out(planned: Plan, how: Execution, folder: Path | None) -> None:
    run, listener = planned.run, current_listener()
    if folder:
        run_folder.claim(folder)
    with Store(folder, create=True) if folder else nullcontext() as store:
        if store:
            number = store.begin(run)
            store.fill(run.cells)
        todo = [work for work in planned.work if not work.cell.outcome or work.cell.outcome.failed]
        if stored := len(run.cells) - len(todo):
            note(f"{stored:,} of {len(run.cells):,} cells are stored in {folder} already.")
        done = iter(range(len(todo) + 1))

        def finished(cell: Cell) -> None:
            if store:
                store.save(cell)
            listener.progress("Comparing", next(done), len(todo))

        listener.progress("Comparing", next(done), len(todo))
        try:
            execute(todo, how, finished)
        except KeyboardInterrupt:
            if store:
                note(f"Stopped. Finished cells are kept in {folder}; repeat the command to go on.")
            raise
        add_pick_maps(run, planned.work)
        if store:
            store.finish(number, run)


def _folder_name(run: Run) -> str:
    """The same study gets the same folder, and so resumes."""
    more = f"-and-{len(run.datasets) - 1}" if len(run.datasets) > 1 else ""
    first = run_folder.slug(min(info.name for info in run.datasets))
    return f"{first}{more}-{digest(run.settings)[:6]}"


def _as_call(arguments: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(shown, value))}]"
        plain = isinstance(value, str | int | float | range | Path)
        return repr(value) if plain else f"<{getattr(value, '__name__', type(value).__name__)}>"

    pairs = (f"{name}={shown(value)}" for name, value in arguments.items() if value is not None)
    return f"albench.compare({', '.join(pairs)})"
