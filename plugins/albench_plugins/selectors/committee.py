"""Query by committee (Seung, Opper and Sompolinsky, 1992), with bagged members."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from albench import Array, Count, Pool, Rows, Selector
from albench import numerics as nx


@dataclass(kw_only=True)
class Committee(Selector):
    """The rows on which models fitted to resampled labels disagree most.

    Disagreement is the entropy of the votes or, in regression, the predictions' variance.
    """

    members: Count = 10

    needs_labels = True
    sparse = True

    def select(self, pool: Pool, n: int) -> Rows:
        votes = np.array([self._vote(pool)[pool.candidates] for _ in range(self.members)])
        if pool.task == "regression":
            disagreement = votes.var(axis=0)
        else:
            disagreement = sum(
                special.entr((votes == label).mean(axis=0)) for label in pool.classes
            )
        return nx.best_rows(pool.candidates, disagreement, pool.priority, n)

    def _vote(self, pool: Pool) -> Array:
        bag = resample(pool)
        member = pool.new_model().fit(pool.X[pool.labeled[bag]], pool.labels[bag])
        return np.asarray(member.predict(pool.X))


def resample(pool: Pool) -> Rows:
    """A bootstrap of the labels, class by class so that none goes missing; as places among them."""
    strata = [np.flatnonzero(pool.labels == label) for label in pool.classes]
    strata = strata or [np.arange(len(pool.labels))]
    return np.concatenate([pool.rng.choice(places, len(places)) for places in strata])
