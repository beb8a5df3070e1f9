"""One round of selection for a person who labels, and an estimate of how far they have come."""

from dataclasses import dataclass, replace

import numpy as np

from albench.contracts.dataset import Data
from albench.contracts.evaluator import Evaluator
from albench.contracts.pool import Pool
from albench.contracts.protocol import Draw
from albench.contracts.selector import Selector
from albench.contracts.types import Array, Rows, Scale
from albench.errors import InputError, Skip
from albench.experiment.asking import add_labels, ask, check_traits, controlled, open_pool
from albench.experiment.metrics import STANDARD, standard_scores
from albench.feedback import Collector, current_listener, listening, note, track
from albench.numerics import duplicate_groups
from albench.preparation.features import prepare
from albench.preparation.labels import Labels
from albench.registry.resolve import Choice

MIN_LABELS_TO_SCORE = 20
_MAX_LABELS_TO_SCORE = 5000
_FOLDS = 5


@dataclass(frozen=True)
class Chooser:
    selector: Choice[Selector]
    evaluator: Choice[Evaluator]
    seed: int
    scale: Scale

    def pool(self, data: Data, labels: Labels) -> Pool:
        X, _ = prepare(data.X, None, data.kind, self.scale)
        empty = open_pool(
            X, labels.task, self.evaluator.fresh(), Draw(self.seed, 0), self.selector.plugin
        )
        return add_labels(empty, np.flatnonzero(labels.known), labels.values[labels.known])

    def choose(self, pool: Pool, n: int, skipped: Array) -> Rows:
        """Up to ``n`` rows. The selector sees one candidate of each set of equal rows."""
        left = pool.candidates[~skipped[pool.candidates]]
        groups = duplicate_groups(pool.X)
        first = np.full(len(groups), len(groups))  # the lowest priority in each group
        np.minimum.at(first, groups[left], pool.priority[left])
        first[groups[pool.labeled]] = first[groups[skipped]] = -1
        is_new = first[groups[left]] == pool.priority[left]
        picks, copies = left[:0], left[~is_new]
        if is_new.any():
            picks = self._ask(replace(pool, candidates=left[is_new]), min(n, int(is_new.sum())))
        return np.concatenate([picks, pool.by_priority(copies)])[:n]

    def cross_validate(self, pool: Pool) -> tuple[str, float] | None:
        """The task's first metric on held-out labels, once there are enough of them."""
        if len(pool.labeled) < MIN_LABELS_TO_SCORE or not pool.has_model:
            return None
        order = np.argsort(pool.priority[pool.labeled])[:_MAX_LABELS_TO_SCORE]
        order = order[np.argsort(pool.labels[order], kind="stable")]  # so the folds are stratified
        rows, labels, fold = pool.labeled[order], pool.labels[order], np.arange(len(order)) % _FOLDS
        predicted = np.empty_like(labels)
        with listening(Collector(current_listener())), controlled(Draw(self.seed, 0)):
            for held in track([fold == k for k in range(_FOLDS)], "Cross-validating"):
                rest = replace(pool, labeled=rows[~held], labels=labels[~held])
                predicted[held] = rest._model_for_scoring().predict(pool.X[rows[held]])
        metric = STANDARD[pool.task][0]
        return metric, standard_scores(labels, predicted, pool.task)[metric]

    def _ask(self, pool: Pool, n: int) -> Rows:
        selector, collector = self.selector.fresh(), Collector(current_listener())
        try:
            with listening(collector), controlled(Draw(self.seed, 0)):
                check_traits(selector, pool)
                picks = ask(selector, pool, n)
        except Skip as reason:
            raise InputError(f"{self.selector.label} cannot run here: {reason}.") from reason
        for text in collector.notes:
            note(f"{self.selector.label}: {text}")
        return picks
