"""How good the model of a labelling job is, how it got there, and whether it has settled."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from albench.analysis import stability
from albench.analysis.estimates import METRICS, Evidence, Score, one_hot, tallies
from albench.analysis.learned import Learned, as_predictions
from albench.analysis.search import chances_of_positive
from albench.contracts.goal import Goal, Target
from albench.contracts.seeds import stream
from albench.contracts.types import Array, Matrix, Rows, Task
from albench.errors import InputError
from albench.feedback import track

_SAMPLE_ROWS = 20_000
"""So many rows stand for a larger pool."""
_CURVE_SHARES = (0.25, stability.EARLIER_SHARE, 0.75, 1)
"""The curve has a point for each of these shares of the labels."""
_USUAL_GAIN = 0.2
"""On development sets, accuracy rose by about this part of the predictions that changed."""


@dataclass(frozen=True)
class Point:
    """The model of the oldest so many labels."""

    labels: int
    score: float | None
    change: float | None
    """The share of predictions that differ from the point before; for amounts, their RMS change."""


@dataclass(frozen=True)
class Outlook:
    """What so many more labels are likely to bring."""

    labels: int
    change: float
    gain: float | None
    """To be added to the score."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """Judges the model of all labels. Its *stages* are the models of the oldest so many."""

    learned: Learned
    order: Rows
    """The pool's rows that can have a label, shuffled."""
    test: tuple[Matrix, Array] | None
    """Test rows and their labels. Classes that the model lacks are numbered after its own."""
    seed: int
    _outputs_by_size: dict[int, Array] = field(default_factory=dict)
    _evidence_by_size: dict[tuple[int, str], Evidence | None] = field(default_factory=dict)

    def default_metric(self, goal: Goal) -> str:
        """The goal's first that can be estimated, given how skewed the pool seems to be."""
        if not self.learned.n_classes:
            return "rmse"
        if by_class := self._evidence(self.learned, "balanced_accuracy"):
            counts = by_class.group_sizes()
        else:
            counts = np.bincount(as_predictions(self._outputs), minlength=self.learned.n_classes)
        wanted = goal.metrics(Target("classification", counts, goal.positive(counts)))
        usable = (str(each) for each in wanted if each in METRICS["classification"])
        return next(usable, "balanced_accuracy")

    def score(self, metric: str) -> Score | None:
        task: Task = "classification" if self.learned.n_classes else "regression"
        if metric not in METRICS[task]:
            raise InputError(f"status can estimate {' or '.join(METRICS[task])}, not '{metric}'.")
        if (evidence := self._evidence(self.learned, metric)) is None:
            return None
        low, high = evidence.interval(stream(self.seed, "interval"))
        source = "audit" if self.test is None else "test"
        return Score(metric, evidence.value(), low, high, source, int(evidence.is_drawn.sum()))

    def curve(self, metric: str) -> list[Point]:
        """The model as it was with a quarter, a half and three quarters of the labels, and now."""
        points: list[Point] = []
        for learned in track(self._stages, "Tracing the curve"):
            evidence = self._evidence(learned, metric)
            change = self._change(points[-1].labels, len(learned.rows)) if points else None
            points.append(Point(len(learned.rows), evidence.value() if evidence else None, change))
        return points

    def outlook(self, curve: list[Point], metric: str, batch: int) -> Outlook | None:
        """What ``batch`` more labels would bring, going by the logarithm of the labels.

        Changes of predictions partly undo each other, as in a random walk: hence the root. An
        audit's curve is too rough to extend, so only a test set's is.
        """
        if len(curve) < 3 or (latest := curve[-1].change) is None:
            return None
        if curve[-1].labels < stability.FEWEST_LABELS:  # the model still changes wildly
            return None
        sizes = np.log([each.labels for each in curve[-3:]])
        step = np.log1p(batch / curve[-1].labels)
        change = float(latest * np.sqrt(step / (sizes[-1] - sizes[-2])))
        change = min(change, 1) if self.learned.n_classes else change
        if self.test is None:
            return Outlook(batch, change, _USUAL_GAIN * change if metric == "accuracy" else None)
        scores = np.array([each.score for each in curve[-3:]])
        bounds = (0, 1 - scores[-1]) if self.learned.n_classes else (-change, 0)
        return Outlook(
            batch, change, float(np.clip(np.polyfit(sizes, scores, 1)[0] * step, *bounds))
        )

    def is_settled(self) -> bool:
        labels = self.learned.labels
        if len(labels) < stability.FEWEST_LABELS:
            return False
        earlier = self._predictions(round(stability.EARLIER_SHARE * len(labels)))
        return stability.is_settled(
            earlier, as_predictions(self._outputs), bool(self.learned.n_classes)
        )

    def positives_left(self, positive: int) -> float:
        scores, learned = self._outputs[self._is_unlabelled], self.learned
        chances = chances_of_positive(learned.held_out, learned.labels, scores, positive)
        return (
            float(chances.mean() * (len(self.order) - len(learned.rows))) if len(chances) else 0.0
        )

    @cached_property
    def _stages(self) -> list[Learned]:
        counts = {round(share * len(self.learned.rows)) for share in _CURVE_SHARES}
        return [self.learned.first(count) for count in sorted(counts) if count >= 2]

    @cached_property
    def _sample(self) -> Matrix:
        return self.learned.X[self.order[:_SAMPLE_ROWS]]

    @cached_property
    def _is_unlabelled(self) -> Array:
        return ~np.isin(self.order[:_SAMPLE_ROWS], self.learned.rows)

    @property
    def _outputs(self) -> Array:
        return self._stage_outputs(len(self.learned.rows))

    def _stage_outputs(self, size: int) -> Array:
        """On the sample, from the model of so many labels."""
        if size not in self._outputs_by_size:
            stage = next(each for each in self._stages if len(each.rows) == size)
            self._outputs_by_size[size] = stage.predictor.outputs(self._sample)
        return self._outputs_by_size[size]

    def _predictions(self, size: int) -> Array:
        return as_predictions(self._stage_outputs(size))

    def _change(self, earlier: int, later: int) -> float:
        """The share of the predictions that differ, or for amounts their RMS difference."""
        first, second = self._predictions(earlier), self._predictions(later)
        if self.learned.n_classes:
            return float(np.mean(first != second))
        return float(np.sqrt(np.mean((first - second) ** 2)))

    def _evidence(self, stage: Learned, metric: str) -> Evidence | None:
        if (key := (len(stage.rows), metric)) not in self._evidence_by_size:
            self._evidence_by_size[key] = self._gather_evidence(stage, metric)
        return self._evidence_by_size[key]

    def _gather_evidence(self, stage: Learned, metric: str) -> Evidence | None:
        """From the test rows, else from the audit; None if there is neither."""
        if self.test is not None:
            X, truth = self.test
            predicted = stage.predictor.predict(X)
            return Evidence.of_test_rows(
                metric, tallies(metric, predicted, self._as_chances(truth))
            )
        learned = self.learned
        if not learned.is_audit.any():
            return None
        held_out = stage.held_out
        if len(later := learned.rows[len(stage.rows) :]):
            held_out = np.concatenate([held_out, stage.predictor.outputs(learned.X[later])])
        seen = tallies(metric, as_predictions(held_out), self._as_chances(learned.labels))
        expected = self._expected(metric, held_out)
        total = expected.sum(axis=0)
        if learned.n_classes and self._is_unlabelled.any():
            outputs = self._stage_outputs(len(stage.rows))
            mean = self._expected(metric, outputs[self._is_unlabelled]).mean(axis=0)
            total += mean * (len(self.order) - len(learned.rows))
        return Evidence(metric, seen, expected, total, learned.weights, learned.is_audit)

    def _expected(self, metric: str, outputs: Array) -> Array:
        """The tallies that the model's confidence leads one to expect. Amounts come with none."""
        if not self.learned.n_classes:
            return np.zeros((len(outputs), 2, 1))
        return tallies(
            metric, as_predictions(outputs), self.learned.calibration.probabilities(outputs)
        )

    def _as_chances(self, labels: Any) -> Array:
        count = self.learned.n_classes
        return one_hot(labels, max(count, labels.max() + 1)) if count else np.asarray(labels)
