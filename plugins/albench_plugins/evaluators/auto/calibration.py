"""Turning the learner's outputs into probabilities: a softmax with a fitted slope."""

import numpy as np

from albench import Array, Rows

_USUAL_SLOPE = 6.0
_SLOPE_SPREAD = 0.5
"""The median and spread of the slope's log-normal prior."""


def probabilities(outputs: Array, slope: float) -> Array:
    """Shape (rows, classes)."""
    odds = slope * (outputs - outputs.max(axis=1, keepdims=True))
    np.exp(np.maximum(odds, -60, out=odds), out=odds)  # smaller numbers are slow to compute with
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def likeliest_slope(left_out: Array, classes: Rows) -> float:
    """The slope under which left-out outputs make their rows' classes likeliest (Newton)."""
    below_own = left_out - left_out[np.arange(len(classes)), classes, None]
    log_ratio = 0.0
    for _ in range(20):
        slope = _USUAL_SLOPE * float(np.exp(log_ratio))
        weighted = probabilities(below_own, slope) * below_own
        means = weighted.sum(axis=1)
        gradient = slope * means.sum() + log_ratio / _SLOPE_SPREAD**2
        variance = np.vdot(weighted, below_own) - means @ means
        curvature = slope**2 * variance + 1 / _SLOPE_SPREAD**2
        step = float(np.clip(gradient / curvature, -0.5, 0.5))
        log_ratio -= step
        if abs(step) < 0.01:
            break
    return _USUAL_SLOPE * float(np.exp(log_ratio))


def has_classmate(classes: Rows) -> Array:
    """Whether another label has each one's class. If not, leaving it out says nothing."""
    return np.asarray(np.bincount(classes)[classes] > 1)
