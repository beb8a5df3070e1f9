"""Ways in which real pools differ from clean benchmark data."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy import sparse

import albench
from albench import Array, Fraction, InputError, Part, Positive, Scenario
from albench import numerics as nx

Parts = tuple[Part, Part | None]


@dataclass
class LongTail(Scenario):
    """Thins the pool until its commonest class is ``ratio`` times its rarest; tests stay whole.

    Class sizes fall geometrically. Larger classes stay ahead, and classes of like size take a
    random order in each repeat.
    """

    ratio: Annotated[float, Meta(ge=1)] = 50

    def apply(self, pool: Part, test: Part | None, rng: np.random.Generator) -> Parts:
        classes, sizes = _classes(pool, "long-tail")
        order = np.argsort(-sizes * rng.uniform(1, 1.5, len(sizes)))
        shares = self.ratio ** -np.linspace(0, 1, len(classes))
        largest = (sizes[order] / shares).min()  # so that no class needs more rows than it has
        kept = [np.flatnonzero(pool.outsiders)]
        for label, share in zip(classes[order], shares, strict=True):
            members = np.flatnonzero((pool.y == label) & ~pool.outsiders)
            kept.append(rng.choice(members, max(1, round(largest * share)), replace=False))
        return pool.take(np.sort(np.concatenate(kept))), test


@dataclass
class Copies(Scenario):
    """Floods the pool: a ``share`` of its rows each occurs ``times`` times."""

    share: Annotated[float, Meta(gt=0, le=1)] = 0.1
    times: Annotated[int, Meta(ge=2, le=1000)] = 10

    def apply(self, pool: Part, test: Part | None, rng: np.random.Generator) -> Parts:
        copied = rng.choice(len(pool), max(1, round(self.share * len(pool))), replace=False)
        places = np.concatenate([np.arange(len(pool)), np.repeat(copied, self.times - 1)])
        albench.require_room((len(places), _width(pool)), "The pool with its copies")
        return pool.take(rng.permutation(places)), test


@dataclass
class Outsiders(Scenario):
    """A ``share`` of the classes is not wanted: oracles abstain on them, and tests lack them."""

    share: Fraction = 0.3

    def apply(self, pool: Part, test: Part | None, rng: np.random.Generator) -> Parts:
        classes = _classes(pool, "outsiders")[0]
        if len(classes) < 3:
            raise InputError("The scenario outsiders needs three classes or more, to keep two.")
        count = np.clip(round(self.share * len(classes)), 1, len(classes) - 2)
        unwanted = rng.choice(classes, count, replace=False)
        pool = replace(pool, outsiders=pool.outsiders | np.isin(pool.y, unwanted))
        return pool, None if test is None else test.take(np.flatnonzero(~np.isin(test.y, unwanted)))


@dataclass
class Shift(Scenario):
    """Covariate shift: the pool keeps half of its rows, mostly from one end of its main axis.

    Along that axis, the odds of being kept change by a factor of ``e ** (2 * strength)``.
    """

    strength: Positive = 2.0

    def apply(self, pool: Part, test: Part | None, rng: np.random.Generator) -> Parts:
        from scipy.stats import rankdata

        position = rankdata(_main_axis(pool, rng)) / len(pool)
        lean = rng.choice([-1, 1]) * self.strength * (2 * position - 1)
        ranked = np.argsort(lean + rng.logistic(size=len(pool)))
        return pool.take(np.sort(ranked[len(pool) // 2 :])), test


def _classes(pool: Part, name: str) -> tuple[Array, Array]:
    """The wanted classes, and their sizes."""
    if pool.task == "regression":
        raise InputError(f"The scenario {name} needs classes, but the labels are amounts.")
    return np.unique(pool.y[~pool.outsiders], return_counts=True)


def _width(pool: Part) -> int:
    """How many numbers are stored for a row."""
    return int(pool.X.nnz // len(pool) + 1 if sparse.issparse(pool.X) else pool.X.shape[1])


def _main_axis(pool: Part, rng: np.random.Generator) -> Array:
    """Each row's place along the first principal axis. Sparse features are not centred first."""
    X = pool.prepared()
    X = X if sparse.issparse(X) else X - X.mean(axis=0)
    return np.asarray(X @ nx.principal_axes(X, 1, rng))[:, 0]


@albench.hookimpl
def albench_scenarios() -> dict[str, type[Scenario]]:
    return {"long-tail": LongTail, "copies": Copies, "outsiders": Outsiders, "shift": Shift}
