import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

import textbook
from albench import numerics as nx
from albench.numerics import memory, neighbors
from support import clusters


def by_sorting(X, k, priority):
    D = np.round(cdist(X, X), 9) + np.diag(np.full(len(X), np.inf))
    return np.array([np.lexsort((priority, row))[:k] for row in D])


@given(st.integers(0, 999), st.integers(2, 400), st.integers(1, 8), st.booleans())
def test_neighbours_are_exact_and_ties_go_by_priority(seed, n, k, as_sparse):
    rng = np.random.default_rng(seed)
    X, priority = rng.integers(0, 4, (n, 3)) * 0.1, rng.permutation(n)  # many ties and copies
    found, distances = nx.nearest_neighbors(sparse.csr_array(X) if as_sparse else X, k, priority)
    expected = by_sorting(X, min(k, n - 1), priority)
    assert np.array_equal(np.sort(found), np.sort(expected))
    assert np.allclose(distances, np.take_along_axis(cdist(X, X), expected, axis=1), atol=1e-7)


@pytest.mark.parametrize("n", [63, 64, 65, 129])
def test_the_graph_does_not_depend_on_blocks_or_offsets(n, monkeypatch):
    monkeypatch.setattr(memory, "BLOCK_CELLS", 1)  # 64 rows a block
    X, _ = clusters(n)
    assert np.array_equal(
        nx.neighbor_graph(X + 1e6, 3, np.arange(n)).toarray(), textbook.graph(X, 3)
    )


@given(st.integers(0, 999), st.sampled_from([1e-100, 1, 1e100]), st.sampled_from([0, 1e3, 1e30]))
def test_single_precision_loses_no_neighbour(seed, unit, outlier):
    rng = np.random.default_rng(seed)
    Q, directions = rng.normal(size=(40, 6)), nx.unit_rows(rng.normal(size=(280, 6)))
    # Seven rows lie around each query, at distances that single precision cannot tell apart.
    R = np.repeat(Q, 7, axis=0) + 0.1 * directions * (1 + 1e-7 * rng.permutation(280)[:, None])
    R = np.vstack([R, np.full(6, outlier)])
    found, _ = nx.nearest_rows(unit * Q, unit * R, 3)
    assert np.array_equal(found, np.argsort(cdist(Q, R))[:, :3])


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_approximate_neighbours_are_mostly_the_true_ones(convert, monkeypatch, caplog):
    monkeypatch.setattr(neighbors, "EXACT_ROWS", 100)
    monkeypatch.setattr(neighbors, "_CLUSTER_ROWS", 50)
    X, order = clusters(2000, 8, 10)[0], np.arange(2000)
    rough, exact = (nx.neighbor_graph(convert(X), 5, order, flag) for flag in (False, True))
    assert 0.95 < rough.multiply(exact).sum() / exact.sum() <= 1
    assert caplog.text.count("approximate neighbours") == 1


def test_rows_may_be_whole_numbers():
    found, _ = nx.nearest_neighbors(np.array([[0], [1], [5], [7]]), 1, np.arange(4))
    assert found.ravel().tolist() == [1, 0, 3, 2]


def test_copies_are_found_exactly():
    X = np.array([[1, 0.0], [1, 1e-300], [1, -0.0], [2, 0], [1, 1e-300]])
    assert (
        nx.duplicate_groups(X).tolist()
        == nx.duplicate_groups(sparse.csr_array(X)).tolist()
        == [0, 1, 0, 3, 1]
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("rows", "rank"), [(300, 60), (40, 40), (300, 3)])
def test_principal_axes_are_the_leading_singular_vectors(form, rows, rank):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, rank)) * 0.7 ** np.arange(rank) @ rng.standard_normal((rank, 80))
    axes, leading = nx.principal_axes(form(X), 5, rng), min(rank, 5)
    assert axes.shape == (80, 5)
    overlap = np.abs(np.linalg.svd(X)[2][:leading] @ axes[:, :leading])
    np.testing.assert_allclose(overlap, np.eye(leading), atol=1e-3)
    assert np.abs(X @ axes[:, leading:]).max(initial=0) < 1e-4 * np.abs(X).max()
