"""``compare``: which way of choosing samples to label works best on this data?"""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Unpack

from albench.api.arguments import as_list, checked, swept
from albench.api.results import Results
from albench.contracts.types import Scale
from albench.experiment.budgets import Budgets
from albench.experiment.executor import Execution, execute
from albench.experiment.fingerprint import digest
from albench.experiment.job import Job
from albench.experiment.pickmap import add_pick_maps
from albench.experiment.planning import plan
from albench.experiment.records import Cell, Run
from albench.experiment.shares import Share
from albench.experiment.store import Store
from albench.experiment.study import Study, resolve_study
from albench.feedback import current_listener, note
from albench.preparation.options import ReadKeywords, ReadOptions
from albench.preparation.sources import Source
from albench.registry.catalog import Registry
from albench.report import folder as run_folder
from albench.report.files import check_writable

_AS_GIVEN = ("suite", "budgets", "protocol", "query_model", "goal", "positive", "reference")
_OF_THE_RUN = ("jobs", "scheduler", "timeout", "share", "out")


def compare(
    datasets: Any = None,
    selectors: Any = None,
    evaluators: Any = None,
    *,
    suite: Any = None,
    budgets: Budgets | Mapping[str, Budgets] | None = None,
    repeats: int = 10,
    batch: int | Sequence[int] | None = None,
    initial: int | Sequence[int] | None = None,
    oracle: Any = None,
    scenario: Any = None,
    goal: Any = "predict",
    positive: Any = None,
    stop: Any = None,
    metric: Any = None,
    seed: int = 0,
    protocol: Any = None,
    scale: Scale = "auto",
    query_model: Any = None,
    reference: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    share: str | None = None,
    out: str | Path | None = None,
    **reading: Unpack[ReadKeywords],
) -> Results:
    """Run selectors on the same splits, and judge each against random or ``reference``.

    Args:
        datasets: Specs, paths, ``Dataset`` or ``Data`` objects, DataFrames and (X, y) pairs; or
            a dictionary that names them. Default: ``digits``.
        selectors: Specs, instances, classes or functions ``f(pool, n)``. ``random`` always runs.
        evaluators: Specs, instances or scikit-learn estimators. Default: ``logistic``, or
            ``ridge`` for regression. With neither these nor ``selectors``, ``auto`` is added, to
            show what ``select`` would achieve.
        suite: A spec or a ``Suite``, which sets the data sets, budgets and starting labels.
            ``datasets`` then names some of its members.
        budgets: The numbers of labels at which to score, as a list, ``"10:100:10"`` or
            ``"1%:10%:1%"``; or a dictionary of those by data set. Default: some that suit the data;
            with neither selectors nor evaluators, up to where the curve levels off.
        repeats: How many splits to draw.
        batch: Labels per round; several are swept. Default: the gaps between budgets.
        initial: Random starting labels, which count towards the budgets; several are swept.
        oracle: Who answers; several are swept. Default: ``exact``.
        scenario: How the pool differs from the clean one; several are swept, and ``a+b`` chains.
        goal: What the labels are for: ``predict``, ``find`` or a ``Goal``.
        positive: The positive class. Default: the rarer one.
        stop: Stopping rules. Each is recorded where it fires, and cuts no curve.
        metric: Names, scikit-learn scorers or functions ``f(y_true, y_pred)`` to record. Verdicts
            rest on the first. Default: one that suits the labels.
        seed: Decides every split and every random choice.
        protocol: A spec or a ``Protocol``. Default: the goal's, which is ``holdout`` to predict.
        scale: ``auto``, ``none``, ``standard`` or ``global``.
        query_model: The evaluator that label-aware selectors query. Default: the scored one.
        reference: The selector that the others are judged against. Default: ``random``.
        jobs: Processes to use. Default: all cores, once the work repays their start.
        scheduler: The address of a Dask scheduler to run on instead.
        timeout: Seconds after which a cell is stopped.
        share: As in ``"2/5"``: run only the second of five parts, which ``merge`` joins.
        out: A folder in which to store, resume and report the study. Default: write nothing.
        **reading: How to read a file or DataFrame, such as ``label``, ``group`` and ``cost``.

    Examples:
        >>> results = compare("iris", "ted", budgets=[6, 12], repeats=2)
        >>> results.to_frame().query("metric == 'accuracy'").shape
        (8, 8)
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
    study_file: str = "",
) -> Results:
    """``compare``, with the few things that the command line does differently."""
    processes, timeout = (checked(name, arguments.get(name)) for name in ("jobs", "timeout"))
    how = Execution(processes, arguments.get("scheduler"), timeout, isolate)
    share = None if arguments.get("share") is None else Share.parse(arguments["share"])
    if (out := arguments.get("out")) or default_parent:
        check_writable(Path(out or default_parent or ""))
    study = study_of(arguments, registry or Registry.installed())
    run, jobs = plan(study, command)
    run.study_file = study_file
    if share:
        jobs = share.keep(run, jobs)
    if out is None and default_parent:
        out = default_parent / _folder_name(run, share)
    folder = None if out is None else Path(out)
    _run_cells(run, jobs, study.sources, how, folder)
    if share:
        note(f"This is share {share.number} of {share.count}. Join them all with albench merge.")
    return report_on(run, folder)


def report_on(run: Run, folder: Path | None) -> Results:
    """The results, once their files are written and their remarks are made."""
    results = Results(run, folder)
    if folder:
        run_folder.write(folder, results.summary)
    for text in results.summary.remarks:
        note(text)
    return results


def study_of(arguments: Mapping[str, Any], registry: Registry) -> Study:
    """The study that these arguments of ``compare`` describe."""
    given: dict[str, Any] = {"datasets": None, "selectors": None, "evaluators": None}
    given |= {**(compare.__kwdefaults__ or {}), **arguments}
    given = {name: value for name, value in given.items() if name not in _OF_THE_RUN}
    datasets = given.pop("datasets")
    if not isinstance(datasets, Mapping):
        first = next(iter(datasets), None) if isinstance(datasets, tuple) else None
        is_pair = hasattr(first, "shape") or isinstance(first, list)
        datasets = [datasets] if is_pair else as_list(datasets)
    lists = ("selectors", "evaluators", "oracle", "scenario", "stop")
    return resolve_study(
        registry,
        datasets=datasets,
        metrics=as_list(given.pop("metric")),
        **{name: as_list(given.pop(name)) for name in lists},
        **{name: swept(name, given.pop(name)) for name in ("batch", "initial")},
        **{name: checked(name, given.pop(name)) for name in ("repeats", "seed", "scale")},
        **{name: given.pop(name) for name in _AS_GIVEN},
        options=ReadOptions.of(given, beside=compare),
    )


def _run_cells(
    run: Run, jobs: list[Job], sources: list[Source], how: Execution, folder: Path | None
) -> None:
    """Give each cell its outcome: from the folder if it is stored there, else by running it."""
    if folder is None:
        _run_each_once(jobs, sources, how, lambda _: None)
    else:
        run_folder.claim(folder)
        with Store(folder, create=True) as store:
            todo = _not_stored(run, jobs, store)
            try:
                _run_each_once(todo, sources, how, store.save)
            except KeyboardInterrupt:
                note(f"Stopped. Finished cells are kept in {folder}; repeat the command to go on.")
                raise
    add_pick_maps(run)


def _not_stored(run: Run, jobs: list[Job], store: Store) -> list[Job]:
    """Record the run, fill in what the store has, and return the jobs that are left."""
    folder = store.path.parent
    if others := store.begin(run):
        note(
            f"{folder} also keeps {', '.join(others)}. For one report on all its data sets, name "
            "them all, or use albench merge."
        )
    store.fill(run.cells)
    todo = [job for job in jobs if not job.cell.outcome or job.cell.outcome.failed]
    if stored := len(run.cells) - len(todo):
        note(f"{stored:,} of {len(run.cells):,} cells are stored in {folder} already.")
    return todo


def _run_each_once(
    jobs: list[Job], sources: list[Source], how: Execution, save: Callable[[Cell], None]
) -> None:
    """Cells with one key have one outcome, as the full-data model has under every start."""
    first: dict[str, Job] = {}
    for job in jobs:
        first.setdefault(job.cell.key, job)
    listener, done = current_listener(), count()

    def finished(cell: Cell) -> None:
        save(cell)
        listener.progress("Comparing", next(done), len(first))

    listener.progress("Comparing", next(done), len(first))
    execute(list(first.values()), sources, how, finished)
    for job in jobs:
        job.cell.outcome = first[job.cell.key].cell.outcome


def _folder_name(run: Run, share: Share | None) -> str:
    """The same study gets the same folder, and so resumes."""
    more = f"-and-{len(run.datasets) - 1}" if len(run.datasets) > 1 else ""
    first = run_folder.slug(min(info.name for info in run.datasets))
    part = f"-share-{share.number}-of-{share.count}" if share else ""
    return f"{first}{more}-{digest(run.settings)[:6]}{part}"


def _as_call(arguments: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(shown, value))}]"
        plain = isinstance(value, str | int | float | range | Path)
        return repr(value) if plain else f"<{getattr(value, '__name__', type(value).__name__)}>"

    pairs = (f"{name}={shown(value)}" for name, value in arguments.items() if value is not None)
    return f"albench.compare({', '.join(pairs)})"
