import multiprocessing
import os
import threading

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

import albench
from albench import numerics as nx
from albench.feedback import Collector, Listener, listening


def blas():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


pytestmark = pytest.mark.skipif(not blas(), reason="this BLAS's threads cannot be set")


@pytest.fixture(autouse=True)
def three_threads():
    with threadpool_limits(3, "blas"):
        yield
        assert blas() == {3}


def meet():
    """Returns only if three threads work at once."""
    barrier = threading.Barrier(3, timeout=20)
    return sorted(nx.in_parallel(lambda _: barrier.wait(), range(3)))


def test_items_run_at_once_and_come_back_in_order():
    assert meet() == [0, 1, 2]
    assert nx.in_parallel(lambda k: k * k, range(200)) == [k * k for k in range(200)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    meet()
    (child := multiprocessing.get_context("fork").Process(target=meet)).start()
    child.join()
    assert child.exitcode == 0


def test_work_that_is_shared_out_starts_no_further_threads():
    def inside(_):
        with nx.blas_threads(1e12):
            return nx.thread_count(), *blas()

    assert set(nx.in_parallel(inside, range(4))) == {(1, 1)}
    assert nx.thread_count() == 3


def test_the_users_limit_holds():
    with threadpool_limits(1), nx.one_blas_thread(), nx.blas_threads(1e12):
        assert (nx.thread_count(), blas()) == (1, {1})
        assert set(nx.in_parallel(lambda _: threading.get_ident(), range(50))) == {
            threading.get_ident()
        }


def test_only_a_large_factorisation_gets_blas_threads():
    with nx.one_blas_thread():
        with nx.blas_threads(1e12):
            assert blas() == {3}
        with nx.blas_threads(1e6):
            assert blas() == {1}


def test_limits_that_overlap_are_lifted_by_the_last():
    first, second = nx.one_blas_thread(), nx.one_blas_thread()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert blas() == {1}
    second.__exit__(None, None, None)


def test_the_first_error_is_raised():
    def fail(k):
        if k >= 5:
            raise IndexError(k)

    with pytest.raises(IndexError, match=r"^5$"):
        nx.in_parallel(fail, range(100))


def test_notes_arrive_and_progress_is_that_of_the_whole():
    steps = []

    class Watcher(Listener):
        def progress(self, *step):
            steps.append(step)

    def work(k):
        albench.note(f"item {k}")
        list(albench.track(range(2), "Inner"))

    with listening(collector := Collector(Watcher())):
        nx.in_parallel(work, range(4), "Outer")
    assert sorted(collector.notes) == [f"item {k}" for k in range(4)]
    assert steps == [("Outer", done, 4) for done in range(5)]


@pytest.mark.parametrize(
    ("left", "right"),
    [((40_000, 64), (64,)), ((64,), (64, 40_000)), ((3, 64), (64, 40_001)), ((1500, 9), (9, 1400))],
)
def test_a_product_is_numpys_and_the_same_on_any_number_of_threads(left, right):
    A, B = map(np.random.default_rng(0).standard_normal, (left, right))
    with threadpool_limits(1):
        alone = nx.product(A, B)
    np.testing.assert_array_equal(nx.product(A, B), alone)
    np.testing.assert_allclose(alone, A @ B, atol=1e-12)


def test_built_ins_run_on_one_blas_thread_and_other_code_keeps_its_threads(monkeypatch):
    X, seen = np.random.default_rng(0).standard_normal((30, 3)), []

    def first(pool, n):
        seen.append(blas())
        return pool.candidates[:n]

    monkeypatch.setattr("albench_plugins.selectors.g_optimal.GOD.choose", staticmethod(first))
    albench.select(X, 2, "god")
    albench.select(X, 2, first)
    albench.select(X, 2, "god", evaluator=LogisticRegression())
    assert seen == [{1}, {3}, {3}]
