import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

import albench
import textbook
from albench import numerics as nx
from albench_plugins.selectors.alnr import geometry
from albench_plugins.selectors.alnr.solver import Reconstruction
from support import clusters, masked


def distances(X, kind):
    D = cdist(X, X)
    return D if kind == "euclidean" else shortest_path(D * textbook.graph(X, 5))


def solved(X, D, mu, lam):
    reach = 2 * (X**2).sum(axis=1).max() / mu if mu else np.inf
    cost = geometry.pairs_in_reach(lambda rows: D[rows], len(X), reach, None, True)
    cost.data *= mu
    problem = Reconstruction(X, cost)
    problem.solve(lam, 1e-7)
    return problem


@pytest.mark.parametrize("kind", ["geodesic", "euclidean"])
@pytest.mark.parametrize(("mu", "lam"), [(1, 0.5), (0.1, 8), (5, 30), (0, 5), (1, 0)])
@pytest.mark.parametrize("features", [2, 40])
def test_the_objective_is_the_convex_solvers(kind, mu, lam, features):
    X, _ = clusters(24, features)
    X[3] = 0
    D, prices = distances(X, kind), np.where(np.arange(24) < 2, 0.0, lam)  # two rows are labelled
    optimum = textbook.alnr_by_convex_solver(X, D, mu, prices)[0]
    assert solved(X, D, mu, prices).objective(prices) == pytest.approx(optimum, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("reach", [1.5, 6, np.inf])
def test_short_paths_are_scipys(reach):
    X, _ = clusters(120, 3)
    graph = geometry.weighted_graph(*nx.nearest_neighbors(X, 3, np.arange(120)))
    found, expected = geometry.geodesic(graph, reach)(np.arange(120)), shortest_path(graph)
    assert found.nnz == (expected < reach).sum()
    assert np.allclose(found.toarray(), np.where(expected < reach, expected, 0))


@pytest.mark.parametrize("lift", [0, 8])
def test_bounds_on_the_pressure_hide_no_row(lift):
    X = nx.lifted(clusters(60, 30)[0], lift)
    D = cdist(X, X)
    problem = Reconstruction(
        X, geometry.pairs_in_reach(geometry.euclidean(X), 60, np.inf, None, True)
    )
    expected = np.maximum(2 * np.abs(X @ X.T) - D, 0).sum(axis=1)
    some, level = np.arange(60) % 2 == 0, np.median(expected)
    assert problem.largest_pressure(some) == pytest.approx(expected[some].max())
    assert np.allclose(problem.pressure(level), expected * (expected > level))


def test_the_papers_descent_reaches_the_same_solution():
    X, _ = clusters(20)
    D = distances(X, "geodesic")
    *_, A = textbook.alnr_block_descent(X, D, 1, 10, 1500)
    problem = solved(X, D, 1, np.full(20, 10.0))
    assert problem.objective(np.full(20, 10.0)) == pytest.approx(
        textbook.alnr_objective(X, A, D, 1, 10)
    )
    assert np.allclose(problem.importance(), np.abs(A).max(axis=1), atol=1e-4)


@pytest.mark.parametrize("kind", ["geodesic", "euclidean"])
@pytest.mark.parametrize("known", [0, 3])
def test_picks_are_the_largest_sup_norms(kind, known):
    X, y = clusters(30, seed=1)
    A = textbook.alnr_by_convex_solver(X, distances(X, kind), 1, 10.0 * (np.arange(30) >= known))[1]
    found = albench.select(
        X, 5, f"alnr[mu=1,lam=10,lift=0,distance={kind}]", y=masked(y, known), scale="none"
    )
    assert found.tolist() == (known + np.argsort(-np.abs(A[known:]).max(axis=1))[:5]).tolist()


def test_a_budget_gets_the_same_rows_with_or_without_earlier_budgets():
    def last(budgets):
        picks = albench.compare("wine", "alnr", budgets=budgets, repeats=1).picks()
        return picks.query("selector == 'alnr' and budget == 20").row.tolist()

    assert last([5, 10, 20]) == last([20])


def test_clusters_keep_reconstructions_apart():
    X, y = clusters(60, 8, seed=3)
    graph = geometry.weighted_graph(*albench.numerics.nearest_neighbors(X, 5, np.arange(60)))
    found = geometry.spectral_clusters(graph, 3, np.random.default_rng(0))
    rows, columns = geometry.pairs_in_reach(
        geometry.euclidean(X), 60, np.inf, found, True
    ).nonzero()
    assert (y[rows] == y[columns]).all()


@pytest.mark.parametrize(
    "dataset", ["digits", pytest.param("orl", marks=pytest.mark.data("ORL.mat"))]
)
def test_the_defaults_beat_random(dataset):
    results = albench.compare(dataset, "alnr", budgets=[20, 40, 60], repeats=6, jobs=1)
    assert "alnr did best" in results.verdict
