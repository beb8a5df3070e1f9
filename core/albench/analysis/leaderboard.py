"""Selectors side by side on a suite: their ranks, and the tests of new ones against the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from albench.analysis.paired import Difference, holm, signed_rank_test
from albench.analysis.ranks import rank
from albench.contracts.types import Array
from albench.experiment.identity import SetIdentity
from albench.experiment.records import REFERENCE
from albench.experiment.shipped import Key, Result

TIE = 0.001
"""Mean scores on a data set that differ by less tie: another processor can move them so far."""
MAX_DRIFT = 0.0025
"""The most that the same curves may differ by, point for point, between comparable machines."""

Split = tuple[str, int]
"""A data set and a repeat."""

_CELL = list(Key._fields[1:])
_TRAITS = ["family", "task", "kind", "held_out", "pool_rows"]


def complete_part(keys: Collection[Key], cells_each: int) -> tuple[list[str], set[Split]]:
    """Of results that are partly made, the selectors and splits of the largest part with no gap."""
    done: dict[str, set[Split]] = defaultdict(set)
    cells = Counter((key.selector, (key.dataset, key.repeat)) for key in keys)
    for (name, split), count in cells.items():
        if count == cells_each:
            done[name].add(split)
    shared = best = done[REFERENCE]
    largest = 0
    for count, splits in enumerate(sorted(done.values(), key=len, reverse=True), 1):
        shared = shared & splits
        if count * len(shared) > largest:
            best, largest = shared, count * len(shared)
    return [name for name, splits in done.items() if splits >= best], best


def drift(here: Result, shipped: Result, identity: SetIdentity) -> float:
    """The mean gap between a curve and its shipped twin, in the units of a gain."""
    if not (here.scores and shipped.scores):
        return np.inf if here.scores or shipped.scores else 0.0
    theirs = np.array([shipped.scores[budget] for budget in here.scores])
    return float(np.abs(theirs - list(here.scores.values())).mean() / _unit(theirs, identity))


def _unit(scores: Array, identity: SetIdentity) -> float:
    """Where a score is in the data's own units, a gain is a share of it."""
    return 1.0 if identity.percent else float(np.abs(scores).mean()) or 1.0


@dataclass(frozen=True, eq=False)
class Gains:
    """Each selector's gain over random, at every budget of every cell.

    Every budget counts alike, so on a geometric ladder each doubling of the labels weighs the same.
    """

    points: pd.DataFrame
    """A column for each selector, with NaN where it has no result. The index says where."""
    seconds: pd.DataFrame
    """The time that selection takes for a curve: a row for each data set, a column a selector."""
    own: Sequence[str] = ()
    """The selectors that were run here, to be compared with the rest."""

    @classmethod
    def of(
        cls, results: Mapping[Key, Result], sets: Mapping[str, SetIdentity], own: Sequence[str] = ()
    ) -> "Gains":
        scored = [(key, result) for key, result in results.items() if result.scores]
        scores = pd.DataFrame(
            [
                (*key, budget, score)
                for key, result in scored
                for budget, score in result.scores.items()
                if budget > key.initial  # until then, every selector has the same labels
            ],
            columns=[*Key._fields, "budget", "score"],
        ).pivot(index=[*_CELL, "budget"], columns="selector", values="score")
        parts = []
        for name, part in scores.dropna(subset=REFERENCE).groupby("dataset"):
            identity, sign = sets[name], 1 if sets[name].higher_is_better else -1
            gains = sign * part.sub(part[REFERENCE], axis=0) / _unit(part[REFERENCE], identity)
            traits = {trait: getattr(identity, trait) for trait in _TRAITS}
            index = pd.MultiIndex.from_frame(part.index.to_frame().assign(**traits))
            parts.append(gains.set_axis(index))
        return cls(pd.concat(parts), _typical_seconds(dict(scored)), own)

    def level(self, name: str) -> pd.Index:
        """For each point, its dataset, evaluator, initial, budget, kind, task and so on."""
        return self.points.index.get_level_values(name)

    def where(self, keep: Array) -> "Gains":
        return replace(self, points=self.points[keep])

    def split(self, name: str) -> Iterator[tuple[object, "Gains"]]:
        return ((value, replace(self, points=part)) for value, part in self.points.groupby(name))

    def by_task(self) -> list["Gains"]:
        """Classes and regression are ranked apart, each among the selectors that take it."""
        found = []
        for _, part in self.split("task"):
            points = part.points.dropna(axis=1, how="all")
            found.append(Gains(points, self.seconds, [name for name in self.own if name in points]))
        return found

    @property
    def task(self) -> str:
        return str(self.level("task")[0])

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """Mean gains. An own selector that comes within ``TIE`` of another's gets that value."""
        means = _whole_means(self.points, ["family", "dataset"])
        others = means.drop(columns=list(self.own), errors="ignore").to_numpy()
        for name in means.columns.intersection(self.own):
            gaps = np.nan_to_num(np.abs(others - means[[name]].to_numpy()), nan=np.inf)
            nearest = others[np.arange(len(others)), gaps.argmin(axis=1)]
            means[name] = np.where(gaps.min(axis=1) < TIE, nearest, means[name])
        return means

    @cached_property
    def by_family(self) -> pd.DataFrame:
        """Data sets of one family count once."""
        return _whole_means(self.by_dataset, ["family"])

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """Best first. A selector is last wherever it has no result."""
        values = self.by_family.fillna(self.by_family.min(axis=None) - 1)
        return rank({name: values[name].to_numpy() for name in values}).mean_ranks

    def mean_seconds(self, selector: str) -> float:
        return float(self.seconds.loc[self.level("dataset").unique(), selector].mean())

    def place(self, selector: str) -> int:
        """Equal mean ranks share a place."""
        return 1 + sum(each < self.mean_ranks[selector] for each in self.mean_ranks.values())

    @property
    def best_rival(self) -> str | None:
        return next((name for name in self.mean_ranks if name not in (*self.own, REFERENCE)), None)

    def differences(self, one: str, other: str) -> Array:
        """For each family on which both have results; 0 for a tie."""
        found = (self.by_family[one] - self.by_family[other]).dropna().to_numpy()
        return np.where(np.abs(found) < TIE, 0.0, found)

    def test(self, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Difference]:
        """Wilcoxon's test across the families, with Holm's correction for these pairs."""
        found = {pair: self.differences(*pair) for pair in pairs}
        return holm({pair: partial(signed_rank_test, d) for pair, d in found.items() if len(d)})

    @cached_property
    def tests(self) -> dict[tuple[str, str], Difference]:
        """Of each own selector, against random and against the best rival."""
        others = [name for name in (REFERENCE, self.best_rival) if name]
        return self.test([(name, other) for name in self.own for other in others])


def _whole_means(values: pd.DataFrame, levels: list[str]) -> pd.DataFrame:
    """NaN where a value is missing, since a mean of the rest would not be paired."""
    return values.groupby(levels).mean().mask(values.isna().groupby(levels).any())


def _typical_seconds(results: Mapping[Key, Result]) -> pd.DataFrame:
    """The median on each data set, since a first cell may have had code to compile."""
    rows = [(key.dataset, key.selector, result.seconds) for key, result in results.items()]
    times = pd.DataFrame(rows, columns=["dataset", "selector", "seconds"])
    return times.pivot_table("seconds", "dataset", "selector", "median")
