"""The whole learner, on placed rows and numeric targets."""

import numpy as np

from albench import Array, Rows
from albench import numerics as nx
from albench_plugins.evaluators.auto.process import Process
from albench_plugins.evaluators.auto.trees import Trees
from albench_plugins.evaluators.auto.tuning import Objective, likeliest_kernel
from albench_plugins.geometry import Geometry, Points

_BLOCK_LABELS, _LABELS_PER_BLOCK, _MOST_BLOCKS = 400, 1000, 6
"""The kernel is chosen on two blocks of labels, or on one block for every thousand labels."""
_PROCESS_LABELS = 10_000
"""More labels are dealt out to several processes, whose predictions are averaged."""
_CHECKED_LABELS = 1000
"""Leaving out so many labels is enough to fit the trees' share and the probabilities."""
_MOST_FEATURES = 256
"""Among more, as in a text, no single feature means much: there are no trees or relevances."""
_MOST_TREE_CLASSES = 50
_USUAL_TREE_SHARE = 0.3
_SHARE_STRENGTH = 10
"""The usual share counts as much as this many labels."""


class Blend:
    """Targets have shape (labels, outputs): centred one-hot classes, or one standardised amount."""

    def __init__(self, geometry: Geometry, points: Points, targets: Array, seed: int) -> None:
        n, outputs = targets.shape
        is_table = len(geometry.variance) <= _MOST_FEATURES and points.terms is None
        order = np.random.default_rng(seed).permutation(n)
        blocks = _equal_parts(order, _BLOCK_LABELS)[: max(2, n // _LABELS_PER_BLOCK)][:_MOST_BLOCKS]
        objectives = nx.in_parallel(
            lambda rows: Objective(geometry, points[rows], targets[rows], is_table), blocks
        )
        self.kernel = likeliest_kernel(objectives)
        weighted = _evened(targets) if outputs > 1 else targets
        self._geometry, self._points, self._targets = geometry, points, weighted
        self._parts = _equal_parts(order, _PROCESS_LABELS)
        self._processes = [self._process(rows, _CHECKED_LABELS) for rows in self._parts]
        self.checked = self._parts[0][-_CHECKED_LABELS:]
        self.left_out = self._processes[0].left_out
        """What the other labels predict for the rows ``checked``."""

        self._trees, self.tree_share = None, 0.0
        if is_table and n > 1 and outputs <= _MOST_TREE_CLASSES:
            self._trees = Trees(points.features, targets, seed)
            change = self._trees.left_out[self.checked] - self.left_out
            self.tree_share = _best_share(change, weighted[self.checked] - self.left_out)
            self.left_out += self.tree_share * change

    def leave_each_out(self) -> Array:
        """``left_out`` for all labelled rows, in their order. Many labels need a second fit."""
        outputs = np.empty(self._targets.shape)
        if len(self.checked) == len(outputs):
            outputs[self.checked] = self.left_out
            return outputs
        for rows in self._parts:
            outputs[rows] = self._process(rows, len(rows)).left_out
        if self._trees:
            outputs += self.tree_share * (self._trees.left_out - outputs)
        return outputs

    def predict(self, points: Points) -> Array:
        parts = nx.blocks(len(points), max(1024, self.left_out.shape[1]))
        return np.concatenate(
            nx.in_parallel(lambda part: self._predict(points[part]), parts, "Predicting")
        )

    def _process(self, rows: Rows, checked: int) -> Process:
        points, targets = self._points[rows], self._targets[rows]
        return Process(self._geometry, self.kernel, points, targets, checked)

    def _predict(self, points: Points) -> Array:
        outputs = np.mean([each.predict(points) for each in self._processes], axis=0, dtype=float)
        if self._trees and self.tree_share:
            outputs += self.tree_share * (self._trees.predict(points.features) - outputs)
        return np.asarray(outputs)


def _equal_parts(rows: Rows, most: int) -> list[Rows]:
    """The fewest parts of at most ``most`` rows."""
    return np.array_split(rows, -(-len(rows) // most))


def _evened(targets: Array) -> Array:
    """One-hot labels, without half of the differences in class counts that chance explains.

    A class that happens to have few labels would otherwise lose its rows to its neighbours. Counts
    that vary more than Poisson's law allows are real skew, and are kept.
    """
    counts = (targets > 0).sum(axis=0)
    mean = counts.mean()
    real = max(counts.var(ddof=1) - mean, 0)
    expected = mean + (counts - mean) * real / (real + mean)
    weighted = (targets > 0) * np.sqrt(expected / counts)
    return np.asarray(weighted - weighted.mean(axis=1, keepdims=True))


def _best_share(change: Array, errors: Array) -> float:
    """How much of the change mends the errors best, by least squares."""
    prior = _SHARE_STRENGTH * np.vdot(errors, errors) / len(errors) + 1e-12
    share = (np.vdot(change, errors) + prior * _USUAL_TREE_SHARE) / (
        np.vdot(change, change) + prior
    )
    return float(np.clip(share, 0, 1))
