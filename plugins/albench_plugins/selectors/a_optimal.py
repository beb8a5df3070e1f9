"""A-optimal designs: make a sum of variances as small as possible."""

from dataclasses import dataclass

import numpy as np

from albench import Pool, Rows
from albench import numerics as nx
from albench_plugins.selectors.design import Design, KernelDesign, LaplacianDesign


@dataclass(kw_only=True)
class TED(Design):
    """Transductive experimental design: minimises the summed variance over the pool.

    Yu, Bi and Tresp, "Active Learning via Transductive Experimental Design", 2006.
    """

    def next_row(self, posterior: nx.Posterior, candidates: Rows, priority: Rows) -> int:
        return nx.best_row(candidates, posterior.reduction(candidates), priority)


@dataclass(kw_only=True)
class AOD(TED):
    """A-optimal design: minimises the summed variance of the weights, trace P⁻¹."""

    def prior(self, pool: Pool) -> nx.Posterior:
        X = self.features(pool)
        root = np.sqrt(self.beta_for(nx.squared_norms(X)))
        # A weight is the prediction at a unit vector.
        return nx.FactorPosterior(X / root, targets=np.eye(X.shape[1]) / root)


@dataclass(kw_only=True)
class LOD(LaplacianDesign, TED):
    """Laplacian optimal design: TED with a neighbour graph.

    He, Min, Cai and Zhou, "Laplacian Optimal Design for Image Retrieval", 2007.
    """


@dataclass(kw_only=True)
class MAED(KernelDesign, TED):
    """Manifold adaptive experimental design: LOD in a kernel's feature space.

    Cai and He, "Manifold Adaptive Experimental Design for Text Categorization", 2012.
    """

    low_rank = False  # a sum of variances needs the kernel's fine detail
