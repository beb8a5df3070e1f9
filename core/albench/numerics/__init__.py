"""Building blocks for selectors. Most need only these:

- ``best_rows`` and ``best_row`` take the highest scores, and break ties fairly.
- ``squared_distances`` compares rows, whether dense or sparse.
- ``pool_graph`` links each row to its neighbours, once for all rounds.
- ``lazy_greedy`` picks row after row by a gain that shrinks.
- ``blocks`` and ``in_parallel`` go through a large pool in little memory, on all cores.

The other names are the parts of the built-in selectors.
"""

from albench.numerics.agreement import cohens_kappa
from albench.numerics.clusters import kmeans, spread_rows
from albench.numerics.distances import (
    NearestChosen,
    duplicate_groups,
    inner,
    lifted,
    squared_distances,
    squared_norms,
    total_variance,
    unit_rows,
)
from albench.numerics.factors import dense_features, principal_axes
from albench.numerics.graphs import laplacian, neighbor_graph, pool_graph, symmetric_graph
from albench.numerics.greedy import lazy_greedy
from albench.numerics.inverses import inverse_root, positive_inverse
from albench.numerics.kernels import Kernel, kernel_features, nystroem
from albench.numerics.memory import blocks, require_memory, require_tables, strips
from albench.numerics.minimax import PosteriorVariance, SandwichVariance, minimax_row
from albench.numerics.neighbors import nearest_neighbors
from albench.numerics.posterior import DensePosterior, FactorPosterior, Posterior
from albench.numerics.priors import divide, kernel_prior, linear_prior, penalty_root, suits_dense
from albench.numerics.products import product
from albench.numerics.recall import (
    most_positives_left,
    recall_p_value,
    recall_reached,
    search_record,
)
from albench.numerics.search import nearest_rows
from albench.numerics.threads import blas_threads, in_parallel, one_blas_thread, thread_count
from albench.numerics.ties import TOLERANCE, best_row, best_rows

__all__ = [  # noqa: RUF022  # the reference lists them in this order
    # What most selectors need
    "best_rows",
    "best_row",
    "squared_distances",
    "pool_graph",
    "lazy_greedy",
    "blocks",
    "in_parallel",
    # Distances and products, for dense and sparse rows
    "inner",
    "product",
    "squared_norms",
    "total_variance",
    "unit_rows",
    "lifted",
    "duplicate_groups",
    "NearestChosen",
    # Neighbours and clusters
    "nearest_neighbors",
    "nearest_rows",
    "neighbor_graph",
    "symmetric_graph",
    "laplacian",
    "kmeans",
    "spread_rows",
    # Kernels and few dense features
    "Kernel",
    "kernel_features",
    "nystroem",
    "dense_features",
    "principal_axes",
    # Optimal design
    "Posterior",
    "FactorPosterior",
    "DensePosterior",
    "linear_prior",
    "kernel_prior",
    "suits_dense",
    "penalty_root",
    "minimax_row",
    "PosteriorVariance",
    "SandwichVariance",
    # Inverses
    "divide",
    "inverse_root",
    "positive_inverse",
    # Stopping
    "cohens_kappa",
    "recall_reached",
    "recall_p_value",
    "most_positives_left",
    "search_record",
    # Memory, threads and ties
    "require_memory",
    "require_tables",
    "strips",
    "thread_count",
    "one_blas_thread",
    "blas_threads",
    "TOLERANCE",
]
