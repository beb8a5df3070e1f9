"""G-optimal designs: make the largest variance of a prediction as small as possible.

Chen, Chen, Bu, Wang, Zhang and Zhang, "G-Optimal Design with Laplacian Regularization", 2010.
"""

from dataclasses import dataclass
from typing import Literal

from albench import Rows
from albench import numerics as nx
from albench_plugins.selectors.design import Design, KernelDesign, LaplacianDesign

_VARIANCES = {"posterior": nx.PosteriorVariance, "sandwich": nx.SandwichVariance}


@dataclass(kw_only=True)
class GOD(Design):
    """G-optimal design: minimises the largest predictive variance."""

    def next_row(self, posterior: nx.Posterior, candidates: Rows, priority: Rows) -> int:
        return nx.minimax_row(nx.PosteriorVariance(posterior), candidates, priority)


@dataclass(kw_only=True)
class LapGOD(LaplacianDesign):
    """G-optimal design with a neighbour graph (Algorithm 1 of the paper).

    ``criterion=sandwich`` is equation 14 as printed. It counts noise and ignores bias, so it
    favours rows that teach the model nothing. ``posterior`` counts both, and gives the paper's
    results.

    >>> import albench
    >>> albench.select([[1, 0], [2, 0], [0, 1], [0, 3]], 2, "lapgod", scale="none")
    array([3, 1])
    """

    criterion: Literal["posterior", "sandwich"] = "posterior"

    def next_row(self, posterior: nx.Posterior, candidates: Rows, priority: Rows) -> int:
        return nx.minimax_row(_VARIANCES[self.criterion](posterior), candidates, priority)


@dataclass(kw_only=True)
class KernelLapGOD(KernelDesign, LapGOD):
    """LapGOD in a kernel's feature space (equation 22 of the paper)."""
