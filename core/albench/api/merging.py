"""``merge``: one study from the folders of several machines, or of a job array."""

from collections.abc import Sequence
from pathlib import Path

from albench.api.arguments import as_list
from albench.api.comparison import report_on
from albench.api.results import Results
from albench.errors import InputError
from albench.experiment.merging import merge_runs
from albench.experiment.store import Store
from albench.feedback import track
from albench.report import folder as run_folder


def merge(folders: Sequence[str | Path] | str | Path, out: str | Path | None = None) -> Results:
    """Join folders that hold parts of one study. Nothing is run, and no folder is changed.

    Args:
        folders: Each may hold other data sets, selectors, evaluators, conditions or repeats.
            The results list these in the order of the folders.
        out: A folder in which to store and report the whole study. Default: write nothing.

    Raises:
        InputError: If two folders do not pair. The message names them and the cause.
    """
    folders = as_list(folders)
    names = [str(folder) for folder in folders]
    return merge_folders(folders, out, f"albench.merge({names}, {out and str(out)!r})")


def merge_folders(folders: Sequence[str | Path], out: str | Path | None, command: str) -> Results:
    paths = list(dict.fromkeys(map(Path, folders)))
    if not paths:
        raise InputError("Name the folders to merge.")
    target = None if out is None else Path(out)
    if target and target.exists() and any(p.exists() and p.samefile(target) for p in paths):
        raise InputError(f"{target} is one of the folders to merge. Choose another --out.")
    runs = {}
    for path in track(paths, "Reading"):
        with Store(path, create=False) as store:
            runs[str(path)] = [store.load(number) for number in store.numbers()]
    run = merge_runs(runs, command)
    if target:
        run_folder.claim(target)
        with Store(target, create=True) as store:
            store.begin(run)
            store.save(*(cell for cell in run.cells if cell.outcome))
    return report_on(run, target)
