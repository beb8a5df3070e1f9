"""Adding rows to an information matrix M, or removing them, so that ``trace(M⁻¹ I)`` is least.

With ``sign`` 1 to add and -1 to remove, row f lowers the trace by ``fᵀM⁻¹IM⁻¹f / (sign + fᵀM⁻¹f)``
(Sherman and Morrison). Both quadratic forms are kept up for all rows, in one pass a step.
"""

import numpy as np

from albench import Array, Rows, track
from albench import numerics as nx
from albench_plugins.selectors.compiling import compiled

_RECOMPUTE_BELOW = 1e-4
"""Running differences are computed anew once they have fallen to this share of their start."""
_STEPS_A_REPORT = 100


def lower_trace(M: Array, target: Array, F: Array, n: int, sign: int) -> Rows:
    """The ``n`` rows of F that greedy steps take, for I the ``target``. The earliest wins a tie."""
    picks, done, drifted = np.empty(n, np.intp), 0, True
    free = np.ones(len(F), bool)
    for start in track(range(0, n, _STEPS_A_REPORT), "Choosing rows"):
        while done < (end := min(start + _STEPS_A_REPORT, n)):
            if drifted:
                so_far = F[picks[:done]]
                inverse = np.linalg.inv(M + sign * so_far.T @ so_far)
                U = F @ inverse
                variances, effects = np.vecdot(U, F), np.vecdot(U @ target, U)
                floor = _RECOMPUTE_BELOW * effects[free].max()
            state = inverse, variances, effects, free
            done += _steps(F, target, *state, float(sign), floor, nx.TOLERANCE, picks[done:end])
            drifted = effects[free].max(initial=0) < floor
    return picks


@compiled
def _steps(
    F: Array,
    target: Array,
    inverse: Array,
    variances: Array,
    effects: Array,
    free: Array,
    sign: float,
    floor: float,
    tolerance: float,
    picks: Rows,
) -> int:
    """Fill ``picks``, or stop early when all effects are below the floor. Gives the steps taken."""
    rows, width = F.shape
    gains, u, w, v = np.empty(rows), np.empty(width), np.empty(width), np.empty(width)
    for step in range(len(picks)):
        top, largest = -np.inf, 0.0
        for i in range(rows):
            divisor = max(1 + sign * variances[i], 1e-300)
            gains[i] = sign * max(effects[i], 0.0) / divisor if free[i] else -np.inf
            top, largest = max(top, gains[i]), max(largest, effects[i] if free[i] else 0.0)
        if step and largest < floor:
            return step
        best = 0
        while not free[best] or gains[best] < top - tolerance * abs(top):
            best += 1
        picks[step], free[best] = best, False

        _multiply(inverse, F[best], u)
        _multiply(target, u, w)
        _multiply(inverse, w, v)
        scale, effect = sign / max(1 + sign * variances[best], 1e-300), effects[best]
        for j in range(width):
            factor = scale * u[j]
            for k in range(width):
                inverse[j, k] -= factor * u[k]
        for i in range(rows):
            along_u = along_v = 0.0
            for k in range(width):
                along_u += F[i, k] * u[k]
                along_v += F[i, k] * v[k]
            variances[i] -= scale * along_u * along_u
            effects[i] += scale * along_u * (scale * along_u * effect - 2 * along_v)
    return len(picks)


@compiled
def _multiply(A: Array, x: Array, out: Array) -> None:
    for j in range(len(out)):
        total = 0.0
        for k in range(len(x)):
            total += A[j, k] * x[k]
        out[j] = total
