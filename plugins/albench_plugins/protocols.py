"""Ways to divide data into a pool and rows to score on."""

from dataclasses import dataclass

import numpy as np

import albench
from albench import Array, Count, Data, Draw, Fraction, InputError, Rows, Split


@dataclass
class Holdout(albench.Protocol):
    """Score on rows that no selector sees: a stratified share, or the data's own test part.

    Groups stay whole, and so do copies. ``per_class`` first samples that many rows of each class.
    """

    test: Fraction = 0.3
    per_class: Count | None = None

    def split(self, data: Data, draw: Draw) -> Split:
        rng = draw.rng()
        rows = _shuffled(data, self.per_class, rng)
        are_classes = data.task == "classification"
        if data.test is not None:
            groups = np.arange(len(data.y)) if data.groups is None else data.groups
            return Split(rows[~np.isin(groups[rows], groups[data.test])], data.test)
        if data.groups is not None:
            strata = data.y[rows] if are_classes else _quartiles(data.y[rows])
            held = self._whole_groups(data.groups[rows], strata, rng)
        else:
            held = self._stratified(data.y[rows], are_classes, rng)
        return Split(rng.permutation(rows[~held]), rows[held])

    def _stratified(self, y: Array, are_classes: bool, rng: np.random.Generator) -> Array:
        """Take evenly spaced rows along the labels' order, which suits regression too."""
        order = np.argsort(rng.permutation(y.max() + 1)[y] if are_classes else y, kind="stable")
        count = max(1, round(self.test * len(y)))
        held = np.zeros(len(y), bool)
        held[order[((np.arange(count) + rng.random()) * len(y) / count).astype(int)]] = True
        return held

    def _whole_groups(self, groups: Rows, strata: Rows, rng: np.random.Generator) -> Array:
        """For each stratum, rarest first, take groups at random to come closest to its share.

        A group is decided with the rarest stratum in it. What one stratum falls short of its
        share, or goes beyond it, the next makes up for.
        """
        groups = np.unique(groups, return_inverse=True)[1]
        decided, held = np.zeros((2, groups.max() + 1), bool)
        names, counts = np.unique(strata, return_counts=True)
        owed = 0.0
        for stratum in names[np.lexsort((rng.random(len(names)), counts))]:
            members = groups[strata == stratum]
            owed += self.test * len(members) - held[members].sum()
            free, sizes = np.unique(members[~decided[members]], return_counts=True)
            order = rng.permutation(len(free))
            taken = np.cumsum([0, *sizes[order]])
            count = np.argmin(np.abs(taken - owed))
            decided[free], held[free[order[:count]]] = True, True
            owed -= taken[count]
        if len(held) > 1 and held.min() == held.max():  # so few groups that one side got none
            held[rng.integers(len(held))] ^= True
        return np.asarray(held[groups])


@dataclass
class Transductive(albench.Protocol):
    """Score on the rows left unselected, as the papers do.

    This flatters a selector that removes hard rows from its own test set. Of rows that are copies,
    one is kept. ``per_class`` first samples that many rows of each class.
    """

    per_class: Count | None = None

    def split(self, data: Data, draw: Draw) -> Split:
        if data.test is not None or (data.groups is not None and not data.groups_are_copies):
            raise InputError(
                "The transductive protocol scores on the pool itself, so it cannot honour a "
                "fixed test set or groups. Use --protocol holdout."
            )
        rng = draw.rng()
        rows = _shuffled(data, self.per_class, rng)
        if data.groups is not None:
            rows = rng.permutation(rows[np.unique(data.groups[rows], return_index=True)[1]])
        return Split(rows, None)


@dataclass
class Lu2023(albench.Protocol):
    """The splits of Lu, Li and Lin (2023): 60% pool, 20 starting labels, seeds 0, 1, ...

    As published, they take no account of copies, and cannot keep groups whole.
    """

    def split(self, data: Data, draw: Draw) -> Split:
        if data.groups is not None and not data.groups_are_copies:
            raise InputError(
                "The protocol lu2023 cannot keep groups whole. Use --protocol holdout."
            )
        seed, n = draw.seed + draw.repeat, len(data.y)
        pool, test = np.split(np.random.default_rng(seed).permutation(n), [int(0.6 * n)])
        return Split(pool, test, np.random.default_rng(seed).permutation(pool)[:20])


@dataclass
class Whole(albench.Protocol):
    """Every row is in the pool, as in screening. ``known`` rows of each class start labelled."""

    known: Count | None = None

    def split(self, data: Data, draw: Draw) -> Split:
        rows = draw.rng().permutation(len(data.y))
        if data.answers is not None:  # nobody could be asked about the others
            rows = rows[~np.isnan(data.answers[rows]).all(axis=1)]
        if self.known is None:
            return Split(rows, None)
        return Split(rows, None, _first_of_each_class(data, rows, self.known, "known"))


def _quartiles(y: Array) -> Rows:
    return np.searchsorted(np.quantile(y, [0.25, 0.5, 0.75]), y)


def _shuffled(data: Data, per_class: int | None, rng: np.random.Generator) -> Rows:
    rows = rng.permutation(len(data.y))
    if per_class is None:
        return rows
    return rng.permutation(_first_of_each_class(data, rows, per_class, "per_class"))


def _first_of_each_class(data: Data, rows: Rows, count: int, parameter: str) -> Rows:
    if data.task != "classification":
        raise InputError(f"{parameter} needs classes, but the labels are regression targets.")
    return np.concatenate([rows[data.y[rows] == label][:count] for label in np.unique(data.y)])


@albench.hookimpl
def albench_protocols() -> dict[str, type[albench.Protocol]]:
    return {"holdout": Holdout, "transductive": Transductive, "lu2023": Lu2023, "whole": Whole}
