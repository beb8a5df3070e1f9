"""A flat view of the pool, stored so that a report can show where picks fall."""

import numpy as np
from scipy import sparse

from albench.contracts.protocol import Draw
from albench.experiment.records import PickMap, Run
from albench.experiment.study import Work
from albench.experiment.trial import Trial
from albench.feedback import Collector, listening
from albench.numerics import principal_axes

BACKGROUND_ROWS = 1500


def add_pick_maps(run: Run, work: list[Work]) -> None:
    """Give each data set with a finished first repeat its map."""
    for info in run.datasets:
        first = [each for each in work if (each.cell.dataset, each.cell.repeat) == (info.name, 0)]
        outcomes = [each.cell.outcome for each in first if each.cell.outcome]
        if picked := [row for each in outcomes for rows in each.picks for row in rows]:
            with listening(Collector()):
                trial = Trial(first[0].source, first[0].job.setup, Draw(run.seed, 0))
            info.map = _project(trial, picked)


def _project(trial: Trial, picked: list[int]) -> PickMap:
    shown = np.isin(trial.rows, picked)
    rng = trial.draw.rng()
    shown[rng.permutation(len(shown))[:BACKGROUND_ROWS]] = True
    X = trial.X[np.flatnonzero(shown)]
    if X.shape[1] > 2:
        X = X @ principal_axes(X if sparse.issparse(X) else X - X.mean(axis=0), 2, rng)
    x, y = np.column_stack([X, np.zeros((X.shape[0], 2))]).T[:2]
    rounded = [[float(f"{value:.4g}") for value in axis] for axis in (x, y)]
    return PickMap(trial.rows[shown].tolist(), rounded[0], rounded[1], trial.y[shown].tolist())
