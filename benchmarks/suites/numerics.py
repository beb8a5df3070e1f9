"""The building blocks. A larger ``track_`` value is worse, so those are errors."""

import numpy as np

from albench import numerics as nx
from albench.feedback import Collector, listening
from albench_plugins.selectors.alnr import geometry
from albench_plugins.selectors.alnr.solver import Reconstruction

from .data import POOLS, Timing, clusters, digits, sizes


def quietly(function, *arguments):
    with listening(Collector()):
        return function(*arguments)


class NeighborGraph(Timing):
    params = (sizes(2000, 20_000), list(POOLS))
    param_names = ("rows", "pool")

    def setup(self, rows, pool):
        self.X, self.priority = POOLS[pool](rows)[0], np.arange(rows)

    def time_graph(self, rows, pool):
        quietly(nx.neighbor_graph, self.X, 5, self.priority)

    peakmem_graph = time_graph

    def track_excess_distance(self, rows, pool):
        """How much farther the neighbours found are than the true ones."""
        found = quietly(nx.nearest_neighbors, self.X, 5, self.priority)[1][:200]
        true = np.sqrt(np.sort(nx.squared_distances(self.X[:200], self.X))[:, 1:6])
        return round(found.sum() / true.sum() - 1, 6)


class KernelFactor(Timing):
    params = sizes(2000, 20_000)
    param_names = ("rows",)

    def setup(self, rows):
        self.X = clusters(rows)[0]
        self.kernel = nx.Kernel().fitted(self.X)

    def features(self):
        return quietly(nx.kernel_features, self.X, self.kernel, np.random.default_rng(0))

    def time_factor(self, rows):
        self.features()

    peakmem_factor = time_factor

    def track_error(self, rows):
        some, K = self.features()[:300], self.kernel(self.X[:300], self.X[:300])
        return round(np.linalg.norm(some @ some.T - K) / np.linalg.norm(K), 6)


class DesignEngine(Timing):
    params = (sizes(2000, 50_000), [16, 256], ["minimax", "sum"])
    param_names = ("rows", "rank", "criterion")

    def setup(self, rows, rank, criterion):
        self.F = clusters(rows, rank)[0]

    def time_100_picks(self, rows, rank, criterion):
        posterior, priority = nx.FactorPosterior(self.F), np.arange(rows)
        free = priority
        for _ in range(100):
            if criterion == "minimax":
                row = nx.minimax_row(nx.PosteriorVariance(posterior), free, priority)
            else:
                row = nx.best_row(free, posterior.reduction(free), priority)
            posterior.observe(row)
            free = free[free != row]

    peakmem_100_picks = time_100_picks


class ALNR(Timing):
    params = sizes(1000, 10_000)
    param_names = ("rows",)

    def setup(self, rows):
        self.X = nx.lifted(digits()[0][:rows] if rows < 1797 else clusters(rows)[0], 8)
        neighbors, lengths = nx.nearest_neighbors(self.X, 5, np.arange(rows))
        self.graph, self.mu = (
            geometry.weighted_graph(neighbors, lengths),
            0.8 / np.median(lengths[:, -1]),
        )
        self.cost = self.mu * self.geodesics()
        self.lam = np.full(rows, 0.3 * Reconstruction(self.X, self.cost).pressure().max())

    def geodesics(self):
        reach = 2 / self.mu
        return geometry.pairs_in_reach(
            geometry.geodesic(self.graph, reach), len(self.X), reach, None, True
        )

    def time_geodesics(self, rows):
        self.geodesics()

    def track_objective(self, rows):
        problem = Reconstruction(self.X, self.cost)
        problem.solve(self.lam, 1e-7)
        return problem.objective(self.lam)

    def time_solver(self, rows):
        self.track_objective(rows)

    peakmem_solver = time_solver
