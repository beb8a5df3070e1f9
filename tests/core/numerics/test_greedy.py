import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from albench import numerics as nx


@given(st.integers(0, 999))
def test_lazy_greedy_equals_plain_greedy(seed):
    rng = np.random.default_rng(seed)
    sets, priority, left = rng.random((80, 50)) < 0.1, rng.permutation(80), np.arange(80)
    uncovered = np.ones(50)
    for row in nx.lazy_greedy(lambda rows: sets[rows] @ uncovered, left, priority):
        assert row == left[np.lexsort((priority[left], -sets[left].astype(int) @ uncovered))[0]]
        uncovered[sets[row]] = 0
        left = left[left != row]
    assert len(left) == 0


def test_near_ties_go_to_the_second_criterion_and_then_to_priority():
    rows, scores, priority = (
        np.arange(4),
        np.array([1 + 1e-12, 1, 1 - 1e-12, 0.5]),
        np.array([3, 2, 1, 0]),
    )
    assert nx.best_row(rows, scores, priority) == 2
    assert nx.best_rows(rows, scores, priority, 4).tolist() == [2, 1, 0, 3]
    assert nx.best_rows(rows, scores, priority, 2, then=np.array([1.0, 1, 0, 9])).tolist() == [1, 0]
