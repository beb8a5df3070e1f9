"""Choosing the kernel by how well it explains the labels.

Two measures add up. The evidence stays valid on rows that were chosen for being hard, but takes
classes for amounts. The probability of each left-out label knows that only the best class counts.
"""

from functools import partial

import numpy as np

from albench import Array
from albench import numerics as nx
from albench_plugins.evaluators.auto.calibration import (
    has_classmate,
    likeliest_slope,
    probabilities,
)
from albench_plugins.evaluators.auto.kernel import (
    FARTHEST,
    JITTER,
    Kernel,
    Weights,
    add_noise,
    distance_factors,
    scaled_distances,
)
from albench_plugins.geometry import GRAPHS, Geometry, Points

_USUAL = Weights(0.1, 0.5, 0.3, 0.3, 3.0, 0.3, 0.7, 0.15, 0.5)
"""The medians of the weights' log-normal priors."""
_SPREAD = Weights(1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.0)
_RELEVANCE_SPREAD = 0.55
"""The scale of a log relevance's prior: Student's t, so that a few features may stand far out."""
_DEGREES_OF_FREEDOM = 3
_STEPS = 7
_FIRST_STEP = 0.55
"""As a share of the prior's spread."""
_MOST_OUTPUTS = 3
"""The columns of one-hot labels repeat each other, and count as at most this many."""
_MOST_LEFT_OUT_WEIGHT = 3
"""Left-out labels weigh 1 for each class beyond two. With two classes they only add noise."""


class Objective:
    """How well a kernel explains some labels, as a function of a vector.

    The vector holds the log weights less the usual ones and, with ``relevances``, the features'
    log relevances.
    """

    def __init__(
        self, geometry: Geometry, points: Points, targets: Array, relevances: bool
    ) -> None:
        self._geometry, self._points = geometry, points
        if targets.shape[1] > 1:  # among many classes, most are absent from a block
            targets = targets[:, (targets > 0).any(axis=0)]
        self._targets, self._classes = targets.astype(geometry.dtype), targets.argmax(axis=1)
        n, terms, features = len(points), points.terms, points.features
        views = [np.ones((n, n)), nx.inner(points.principal, points.principal)]
        views += [
            geometry.graph_covariance(points.shares, points.shares, alone)
            for alone in np.eye(len(GRAPHS))
        ]
        views += [np.zeros((n, n)) if terms is None else nx.inner(terms, terms)]
        self._fixed = np.array(views, geometry.dtype).reshape(len(views), -1)
        """The views that no relevance changes, each flattened, in the order of ``Weights``."""
        self._unstretched = None if relevances else _products_and_distances(features)
        # In one or two dimensions, a boundary is likelier to bend often.
        sharpness = _USUAL.sharpness + 2 / geometry.dimension**2
        self._usual = np.array(_USUAL._replace(sharpness=sharpness))
        self.spread = np.array([*_SPREAD, *[_RELEVANCE_SPREAD] * features.shape[1] * relevances])

    def kernel(self, vector: Array) -> Kernel:
        log_weights, log_relevances = np.split(vector, [len(_USUAL)])
        variance = self._geometry.variance
        relevance = np.exp(log_relevances) if len(log_relevances) else np.ones(len(variance))
        relevance /= relevance @ variance or 1
        weights = Weights(*(self._usual * np.exp(log_weights)).tolist())
        return Kernel(weights, relevance.astype(self._geometry.dtype))

    def gradient(self, vector: Array) -> Array:
        """By the chain rule, through the covariance table. ``by_x`` is a derivative by x."""
        kernel, n, count = self.kernel(vector), len(self._targets), len(self._fixed)
        weights, A = kernel.weights, kernel.stretched(self._points)
        linear, r = self._unstretched or _products_and_distances(A)
        r = np.minimum(r * weights.sharpness**0.5, FARTHEST)
        decay = weights.curved * np.exp(-r)
        curved = (1 + r) * decay
        table = (np.array(weights[:count], A.dtype) @ self._fixed).reshape(n, n)
        table += curved + weights.linear * linear
        by_table = self._by_covariance(add_noise(table, weights.noise))
        by_noise = np.trace(by_table)
        by_table.flat[:: n + 1] *= 1 + JITTER
        decayed = by_table * decay
        by_weights = [
            *(self._fixed @ by_table.ravel() * weights[:count]),
            weights.linear * np.vdot(by_table, linear),
            np.vdot(by_table, curved),
            weights.noise * by_noise,
            -np.vdot(decayed * r, r) / 2,
        ]
        if self._unstretched:
            return np.array(by_weights)
        decayed *= 3 * weights.sharpness
        by_feature = (A * ((decayed + weights.linear * by_table) @ A)).sum(axis=0)
        by_feature -= decayed.sum(axis=1) @ A**2
        by_feature -= by_feature.sum() * kernel.relevance * self._geometry.variance
        return np.concatenate([by_weights, by_feature])

    def _by_covariance(self, table: Array) -> Array:
        """The objective's derivative by each entry of the labels' covariance."""
        inverse = nx.positive_inverse(table)
        duals = inverse @ self._targets
        misfit = float(np.vdot(duals, self._targets)) or 1
        outputs = min(max(self._targets.shape[1] - 1, 1), _MOST_OUTPUTS)
        by_evidence = outputs / 2 * ((len(table) / misfit * duals) @ duals.T - inverse)
        if (weight := min(self._targets.shape[1] - 2, _MOST_LEFT_OUT_WEIGHT)) <= 0:
            return np.asarray(by_evidence)
        return np.asarray(by_evidence + weight * self._by_left_out(inverse, duals))

    def _by_left_out(self, inverse: Array, duals: Array) -> Array:
        """The same for the left-out labels' log probability (Rasmussen and Williams, 5.4.2)."""
        precision, counted = inverse.diagonal()[:, None], has_classmate(self._classes)
        left_out = self._targets - duals / precision
        slope = likeliest_slope(left_out[counted], self._classes[counted])
        errors = probabilities(left_out, slope) - (self._targets > 0)
        by_duals = slope * errors * counted[:, None] / precision
        by_precision = np.vecdot(by_duals, duals)[:, None] / precision
        across = (inverse @ by_duals) @ duals.T
        return np.asarray(inverse @ (by_precision * inverse) - (across + across.T) / 2)


def _products_and_distances(A: Array) -> tuple[Array, Array]:
    return nx.inner(A, A), scaled_distances(*distance_factors(A, 1.0))


def prior_gradient(vector: Array, spread: Array) -> Array:
    """Of the log prior, which is normal for the log weights and Student's t for the rest."""
    gradient, relevances = -vector / spread**2, slice(len(_USUAL), None)
    squares = (vector[relevances] / spread[relevances]) ** 2
    gradient[relevances] *= (_DEGREES_OF_FREEDOM + 1) / (_DEGREES_OF_FREEDOM + squares)
    return np.asarray(gradient)


def likeliest_kernel(blocks: list[Objective]) -> Kernel:
    """Climb the posterior by its gradient's signs, in steps that grow until a sign turns (Rprop).

    The blocks of labels count as independent.
    """
    spread = blocks[0].spread
    vector, before = np.zeros((2, len(spread)))
    steps = _FIRST_STEP * spread
    for _ in range(_STEPS):
        parts = nx.in_parallel(partial(Objective.gradient, vector=vector), blocks)
        gradient = sum(parts, prior_gradient(vector, spread))
        signs = np.sign(gradient) * (np.abs(gradient) > 1e-3)
        steps *= np.select([signs * before > 0, signs * before < 0], [1.2, 0.5], 1)
        vector, before = vector + signs * steps, signs
    return blocks[0].kernel(vector)
