from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from albench import InputError
from albench import numerics as nx
from albench.numerics import kernels
from support import clusters


def conditioned(G, rows):
    return G - G[:, rows] @ np.linalg.solve(G[np.ix_(rows, rows)] + np.eye(len(rows)), G[rows])


@given(st.integers(0, 999), st.integers(1, 12), st.integers(0, 20), st.booleans())
def test_both_forms_follow_the_formula_and_no_variance_rises(seed, rank, up_front, dense):
    rng = np.random.default_rng(seed)
    F, weights, order = 5 * rng.normal(size=(160, rank)), rng.random(160), rng.permutation(160)
    posterior = nx.DensePosterior(F @ F.T) if dense else nx.FactorPosterior(F)
    posterior.weigh(weights)
    posterior.observe_all(order[:up_front])
    for row in order[up_front:150]:
        before = posterior.variance.copy()
        posterior.reduction(order)
        if row % 16 == 0:
            posterior.hold(np.arange(6))
        posterior.observe(row)
        assert (posterior.variance <= before * (1 + 1e-9)).all()
    G, rows = conditioned(F @ F.T, order[:150]), np.arange(160)
    assert np.allclose(posterior.block(rows), G, atol=1e-9)
    assert np.allclose(posterior.block(rows[:9], rows[3:5]), G[:9, 3:5], atol=1e-9)
    assert np.allclose(posterior.variance, np.diag(G))
    assert np.allclose(posterior.reduction(rows), G**2 @ weights / (1 + np.diag(G)), rtol=1e-5)


def test_the_square_root_form_stays_accurate_at_16_bit_scale():
    F = np.random.default_rng(0).uniform(0, 65_535, (20, 30)) / np.sqrt(0.001)
    posterior = nx.FactorPosterior(F)
    with localcontext(prec=60):
        exact = np.vectorize(Decimal)(F)
        G = exact @ exact.T
        for row in range(15):
            posterior.observe(row)
            G = G - np.outer(G[row], G[row]) / (1 + G[row, row])
    assert np.allclose(posterior.variance, np.diag(G).astype(float), rtol=1e-6)


@pytest.mark.parametrize("beta", [1.0, 1e-9])
def test_the_linear_and_kernel_priors_agree(beta):
    X, _ = clusters(30)
    graph = nx.neighbor_graph(X, 3, np.arange(30))
    F = nx.linear_prior(X, graph, 0.5, beta)
    P = 0.5 * X.T @ nx.laplacian(graph) @ X + beta * np.eye(4)
    assert np.allclose(F @ F.T, X @ np.linalg.solve(P, X.T))
    assert np.allclose(F @ F.T, nx.kernel_prior(X @ X.T, graph, 0.5, beta), atol=1e-3 * beta**-0.1)


@pytest.mark.parametrize("name", ["rbf", "poly", "linear"])
def test_kernel_features_reproduce_the_kernel(name, monkeypatch):
    monkeypatch.setattr(kernels, "EXACT_RANK", 1000)
    X, _ = clusters(2100, 3)
    kernel = nx.Kernel(name).fitted(X)
    for rows, error in ((X[:50], 1e-9), (X, 1e-2)):
        features = nx.kernel_features(rows, kernel, np.random.default_rng(0))
        assert features.shape[1] <= 256
        assert np.allclose(features @ features.T, kernel(rows, rows), atol=error)


def test_an_exact_kernel_that_cannot_fit_is_refused():
    with pytest.raises(InputError, match=r"needs about [\d,.]+ GB.*exact=false"):
        nx.kernel_features(
            np.zeros((2_000_000, 1)), nx.Kernel("rbf", 1), np.random.default_rng(0), exact=True
        )
