"""Ways to divide data into a pool and rows to score on."""

from dataclasses import dataclass

import numpy as np

import albench
from albench import Count, Data, Draw, Fraction, Rows, Split


@dataclass
class Holdout(albench.Protocol):
    """Score on rows that no selector sees: a stratified share, or the data's own test part.

    Groups stay whole. ``per_class`` first samples that many rows of each class.
    """

    test: Fraction = 0.3
    per_class: Count | None = None

    def split(self, data: Data, draw: Draw) -> Split:
        rng = draw.rng()
        rows = _shuffled(data, self.per_class, rng)
        if data.test is not None:
            return Split(rows[~np.isin(rows, data.test)], data.test)
        if data.groups is not None:
            held = self._whole_groups(data.groups[rows], rng)
        else:
            held = self._stratified(data.y[rows], data.task == "classification", rng)
        return Split(rng.permutation(rows[~held]), rows[held])

    def _stratified(
        self, y: albench.Array, classes: bool, rng: np.random.Generator
    ) -> albench.Array:
        """Take evenly spaced rows along the labels' order, which suits regression too."""
        order = np.argsort(rng.permutation(y.max() + 1)[y] if classes else y, kind="stable")
        count = max(1, round(self.test * len(y)))
        held = np.zeros(len(y), bool)
        held[order[((np.arange(count) + rng.random()) * len(y) / count).astype(int)]] = True
        return held

    def _whole_groups(self, groups: Rows, rng: np.random.Generator) -> albench.Array:
        """Take groups at random until their rows come closest to the share."""
        names, sizes = np.unique(groups, return_counts=True)
        order = rng.permutation(len(names))
        misses = np.abs(np.cumsum(sizes[order])[:-1] - self.test * len(groups))
        return np.isin(groups, names[order[: np.argmin(misses) + 1 if len(misses) else 0]])


@dataclass
class Transductive(albench.Protocol):
    """Score on the rows left unselected, as the papers do.

    This flatters a selector that removes hard rows from its own test set. ``per_class`` first
    samples that many rows of each class.
    """

    per_class: Count | None = None

    def split(self, data: Data, draw: Draw) -> Split:
        if data.test is not None or data.groups is not None:
            raise albench.InputError(
                "The transductive protocol scores on the pool itself, so it cannot honour a "
                "fixed test set or groups. Use --protocol holdout."
            )
        return Split(_shuffled(data, self.per_class, draw.rng()), None)


@dataclass
class Lu2023(albench.Protocol):
    """The splits of Lu, Li and Lin (2023): 60% pool, 20 starting labels, seeds 0, 1, ..."""

    def split(self, data: Data, draw: Draw) -> Split:
        seed, n = draw.seed + draw.repeat, len(data.y)
        pool, test = np.split(np.random.default_rng(seed).permutation(n), [int(0.6 * n)])
        return Split(pool, test, np.random.default_rng(seed).permutation(pool)[:20])


def _shuffled(data: Data, per_class: int | None, rng: np.random.Generator) -> Rows:
    rows = rng.permutation(len(data.y))
    if per_class is None:
        return rows
    if data.task != "classification":
        raise albench.InputError("per_class needs classes, but the labels are regression targets.")
    kept = [rows[data.y[rows] == label][:per_class] for label in np.unique(data.y)]
    return rng.permutation(np.concatenate(kept))


@albench.hookimpl
def albench_protocols() -> dict[str, type[albench.Protocol]]:
    return {"holdout": Holdout, "transductive": Transductive, "lu2023": Lu2023}
