"""The part of a pool that a geometric method needs, in features of that method's choice."""

from dataclasses import dataclass

import numpy as np

from albench import Matrix, Pool, Rows
from albench import numerics as nx


@dataclass(frozen=True, eq=False)
class View:
    """The fields mean what a ``Pool``'s do. A view has no model, so narrowing it is cheap."""

    X: Matrix
    labeled: Rows
    candidates: Rows
    priority: Rows
    rng: np.random.Generator

    @classmethod
    def of(cls, pool: Pool, X: Matrix) -> "View":
        return cls(X, pool.labeled, pool.candidates, pool.priority, pool.rng)

    def only(self, candidates: Rows, rng: np.random.Generator) -> tuple[Rows, "View"]:
        """The labelled rows and then these candidates; and a view of those rows alone."""
        rows = np.concatenate([self.labeled, candidates])
        labeled, free = np.split(np.arange(len(rows)), [len(self.labeled)])
        return rows, View(self.X[rows], labeled, free, self.priority[rows], rng)


def unit_rows(pool: Pool) -> Matrix:
    """The pool's rows at unit length, as papers on pretrained features have them."""
    return pool.cached("unit rows", lambda: nx.unit_rows(pool.X))
