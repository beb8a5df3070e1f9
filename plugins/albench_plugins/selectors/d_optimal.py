"""D-optimal design: make the weights' confidence region as small as possible."""

from dataclasses import dataclass

from albench import Rows
from albench import numerics as nx
from albench_plugins.selectors.design import LaplacianDesign


@dataclass(kw_only=True)
class LapDOD(LaplacianDesign):
    """Laplacian D-optimal design: takes the row with the largest predictive variance.

    He, "Laplacian Regularized D-Optimal Design for Active Learning and Its Application to Image
    Retrieval", 2010. Adding row c multiplies det P by 1 + G_cc.
    """

    def next_row(self, posterior: nx.Posterior, candidates: Rows, priority: Rows) -> int:
        return nx.best_row(candidates, posterior.variance[candidates], priority)
