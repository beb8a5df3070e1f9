"""Building blocks for selectors: graphs, kernels, the design engine, greedy search, threads."""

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
from albench.numerics.factors import dense_features, gram_factor, principal_axes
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

__all__ = [
    "TOLERANCE",
    "DensePosterior",
    "FactorPosterior",
    "Kernel",
    "NearestChosen",
    "Posterior",
    "PosteriorVariance",
    "SandwichVariance",
    "best_row",
    "best_rows",
    "blas_threads",
    "blocks",
    "dense_features",
    "divide",
    "duplicate_groups",
    "gram_factor",
    "in_parallel",
    "inner",
    "inverse_root",
    "kernel_features",
    "kernel_prior",
    "kmeans",
    "laplacian",
    "lazy_greedy",
    "lifted",
    "linear_prior",
    "minimax_row",
    "most_positives_left",
    "nearest_neighbors",
    "nearest_rows",
    "neighbor_graph",
    "nystroem",
    "one_blas_thread",
    "penalty_root",
    "pool_graph",
    "positive_inverse",
    "principal_axes",
    "product",
    "recall_p_value",
    "recall_reached",
    "require_memory",
    "require_tables",
    "search_record",
    "spread_rows",
    "squared_distances",
    "squared_norms",
    "strips",
    "suits_dense",
    "symmetric_graph",
    "thread_count",
    "total_variance",
    "unit_rows",
]
