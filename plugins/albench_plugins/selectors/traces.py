"""Adding rows to an information matrix M, or removing them, so that ``trace(M⁻¹ I)`` is least.

With ``sign`` 1 to add and -1 to remove, row f lowers the trace by ``fᵀM⁻¹IM⁻¹f / (sign + fᵀM⁻¹f)``
(Sherman and Morrison). The numerator is the row's *effect*, and ``fᵀM⁻¹f`` its *variance*. Both are
kept up for all rows, in one pass a step.
"""

import numpy as np

from albench import Array, Rows, track
from albench import numerics as nx
from albench_plugins.selectors.compiling import compiled

_RECOMPUTE_BELOW = 1e-4
"""Running differences are computed anew once they have fallen to this share of their start."""


def lower_trace(M: Array, target: Array, F: Array, n: int, sign: int) -> Rows:
    """The ``n`` rows of F that greedy steps take, for I the ``target``. The earliest wins a tie."""
    picks, free = np.empty(n, np.intp), np.ones(len(F), bool)
    variances, effects, directions = np.empty(len(F)), np.empty(len(F)), np.empty((2, F.shape[1]))
    parts = [(F[b], variances[b], effects[b], free[b]) for b in nx.blocks(len(F), 2 * F.shape[1])]
    floor, largest = np.inf, 0.0

    def update(part: tuple[Array, Array, Array, Array]) -> float:
        return _update_rows(*part, directions, scale, effect)

    for step in track(range(n), "Choosing rows"):
        if largest < floor:
            so_far = F[picks[:step]]
            inverse = np.linalg.inv(M + sign * so_far.T @ so_far)
            U = nx.product(F, inverse)
            variances[:], effects[:] = np.vecdot(U, F), np.vecdot(nx.product(U, target), U)
            floor = _RECOMPUTE_BELOW * effects[free].max()
        picks[step], scale, effect = _take_best(
            F, variances, effects, free, target, inverse, directions, float(sign), nx.TOLERANCE
        )
        largest = max(nx.in_parallel(update, parts))
    return picks


@compiled
def _take_best(
    F: Array,
    variances: Array,
    effects: Array,
    free: Array,
    target: Array,
    inverse: Array,
    directions: Array,
    sign: float,
    tolerance: float,
) -> tuple[int, float, float]:
    """Take the best free row f into the ``inverse``. Gives it, the update's scale, and its effect.

    The ``directions`` become ``u = M⁻¹f`` and ``v = M⁻¹IM⁻¹f``, with M as it was before.
    """
    gains, top = np.empty(len(F)), -np.inf
    for i in range(len(F)):
        divisor = max(1 + sign * variances[i], 1e-300)
        gains[i] = sign * max(effects[i], 0.0) / divisor if free[i] else -np.inf
        top = max(top, gains[i])
    best = 0
    while not free[best] or gains[best] < top - tolerance * abs(top):
        best += 1
    free[best] = False

    u = directions[0] = _times(inverse, F[best])
    directions[1] = _times(inverse, _times(target, u))
    scale = sign / max(1 + sign * variances[best], 1e-300)
    for j in range(len(u)):
        factor = scale * u[j]
        for k in range(len(u)):
            inverse[j, k] -= factor * u[k]
    return best, scale, effects[best]


@compiled
def _update_rows(
    F: Array,
    variances: Array,
    effects: Array,
    free: Array,
    directions: Array,
    scale: float,
    effect: float,
) -> float:
    """Bring some rows up to date after ``_take_best``. Gives the largest effect of a free one."""
    u, v, largest = directions[0], directions[1], 0.0
    for i in range(len(F)):
        along_u = along_v = 0.0
        for k in range(len(u)):
            along_u += F[i, k] * u[k]
            along_v += F[i, k] * v[k]
        variances[i] -= scale * along_u * along_u
        effects[i] += scale * along_u * (scale * along_u * effect - 2 * along_v)
        largest = max(largest, effects[i] if free[i] else 0.0)
    return largest


@compiled
def _times(A: Array, x: Array) -> Array:
    product = np.empty(len(A))
    for j in range(len(A)):
        total = 0.0
        for k in range(len(x)):
            total += A[j, k] * x[k]
        product[j] = total
    return product
