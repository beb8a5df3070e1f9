"""What a campaign's labels so far amount to: a model, its predictions and the status."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from albench.analysis.agreement import agreements, name_of
from albench.analysis.assessment import Assessment
from albench.analysis.audit import audit_weights, choose_audit
from albench.analysis.calibration import Calibration
from albench.analysis.learned import Learned, as_predictions
from albench.analysis.search import search_so_far
from albench.analysis.suspects import suspects
from albench.contracts.goal import Goal
from albench.contracts.pool import Pool
from albench.contracts.types import Array, Matrix, Rows
from albench.errors import InputError
from albench.experiment.metrics import standard_name
from albench.feedback import note
from albench.numerics import duplicate_groups
from albench.preparation.batches import predictions_table
from albench.preparation.labels import Labels
from albench.preparation.log import AUDIT, Log
from albench.preparation.partly_labelled import PartlyLabelled
from albench.preparation.pipeline import InputPipeline
from albench.report.status import Dispute, Status, Suspect


@dataclass(frozen=True, eq=False)
class CurrentResults:
    file: PartlyLabelled
    log: Log
    answers: Labels
    """The log's standing answers, encoded."""
    pool: Pool
    pipeline: InputPipeline
    inputs: Callable[[], Matrix]
    """The pool's rows as the model takes them."""
    fit: Callable[[Rows, Array], Any]
    current: Callable[[], Any]
    """The model of all labels, which the selector may have had trained already."""
    seed: int

    @cached_property
    def labels(self) -> Labels:
        """One for each of ``pool.labeled``. A class whose answers were all outvoted is gone."""
        pool, answers = self.pool, self.answers
        labels = replace(answers, known=np.ones(len(pool.labels), bool), values=pool.labels)
        if pool.task == "regression":
            return labels
        return replace(
            labels,
            values=np.searchsorted(pool.classes, pool.labels),
            classes=[answers.classes[k] for k in pool.classes],
            originals=answers.originals[pool.classes],
        )

    @cached_property
    def learned(self) -> Learned:
        if not self.pool.has_model:
            raise InputError(
                "A model needs two different labels. Label more rows, and pass them with --labels."
            )
        # Within a batch the order of the rows means nothing, so it is drawn.
        order = np.lexsort([self.pool.priority[self.pool.labeled], self._steps])
        rows, classes = self.pool.labeled[order], len(self.labels.classes)
        # Skipped rows are no part of the pool that is scored.
        answerable = self.log.origins[~self.log.origins["row"].isin(self.log.skipped)]
        weights = audit_weights(answerable, rows, len(self.pool.priority) - len(self.log.skipped))
        ready = self.current if classes == len(self.answers.classes) else None
        values = self.labels.values[order]
        return Learned(self.fit, self.inputs(), rows, values, classes, *weights, ready)

    def draw_audit(self, free: Rows, n: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
        return choose_audit(free, self._chance_of_error, n, rng)

    def doubtful_rows(self) -> Rows:
        """Those that a tie left out, and then the suspects."""
        suspected = [each.row for each in self._doubts()] if self.pool.has_model else []
        return np.array([*np.setdiff1d(self.log.tied, self.pool.labeled), *suspected], np.intp)

    def suggestions(self, rows: Rows) -> Array:
        """Predictions as text; blank before there is a model."""
        if not self.pool.has_model or not len(rows):
            return np.full(len(rows), "")
        predicted = self.labels.decode(self.learned.predictor.predict(self.learned.X[rows]))
        return np.array(
            [f"{each:.6g}" if isinstance(each, float) else str(each) for each in predicted]
        )

    def model(self) -> Any:
        from albench.api.model import TrainedClassifier, TrainedRegressor

        learned = self.learned
        if not learned.n_classes:
            return TrainedRegressor(self.pipeline, learned.predictor)
        names = self.labels.originals
        return TrainedClassifier(self.pipeline, learned.predictor, learned.calibration, names)

    def predict(self, new_rows: Any) -> Array:
        X = None if new_rows is None else self.pipeline.inputs(new_rows)
        return self.labels.decode(self._predicted(X, None)[0])

    def predictions(self, new_rows: Any) -> Any:
        calibration = self.learned.calibration if self.learned.n_classes else None
        data = (
            self.file.batches.original if new_rows is None else self.pipeline.schema.read(new_rows)
        )
        X = None if new_rows is None else self.pipeline.inputs(new_rows, data)
        values, confidence = self._predicted(X, calibration)
        is_given = np.zeros(len(values), bool)
        is_given[self.pool.labeled if new_rows is None else []] = True
        folder = self.file.batches.path if new_rows is None else new_rows
        spelled = self.labels.decode(values)
        if calibration is None and self.file.decimal == "comma":
            spelled = np.array(
                [f"{each:.15g}".replace(".", ",") for each in spelled.tolist()], object
            )
        return predictions_table(data, folder, spelled, confidence, is_given)

    def status(self, goal: Goal, test: Any, metric: str | None) -> Status:
        pool, log, disputes = self.pool, self.log, self._disputes()
        audited = log.origins["row"][log.origins["purpose"] == AUDIT]
        counts = self.labels.counts().tolist() if self.labels.classes else []
        status = Status(
            rows=len(pool.priority),
            labelled=len(pool.labeled),
            waiting=len(np.setdiff1d(log.waiting, pool.labeled)),
            skipped=len(self.log.skipped),
            classes=dict(zip(self.labels.classes, counts, strict=True)),
            blank_audit_rows=int((~audited.isin(pool.labeled)).sum()),
            conflicts=[each.row for each in disputes],
            disputes=disputes,
            annotators=agreements(log.first_opinions) if pool.task == "classification" else [],
        )
        guess = None
        if pool.has_model:
            order = pool.by_priority(np.delete(np.arange(status.rows), self.log.skipped))
            assessment = Assessment(self.learned, order, self._test_set(test), self.seed)
            status = self._with_model(status, assessment, goal, metric)
            if pool.positive is not None and pool.positive in pool.classes:
                guess = assessment.positives_left(int(np.searchsorted(pool.classes, pool.positive)))
        if pool.positive is not None:
            search = search_so_far(pool, self._steps, guess)
            status = replace(status, search=search, stop=search.recall_reached)
        return replace(status, stop=status.stop or status.labelled + status.skipped == status.rows)

    def _with_model(
        self, status: Status, assessment: Assessment, goal: Goal, metric: str | None
    ) -> Status:
        metric = standard_name(metric) if metric else assessment.default_metric(goal)
        doubts = self._doubts()
        status = replace(
            status,
            score=assessment.score(metric),
            suspects=[each.row for each in doubts],
            doubts=doubts,
        )
        if goal.seeks_positive:
            return status
        curve = assessment.curve(metric)
        # Another batch has the usual size so far, but is large enough to matter.
        sizes = np.unique(self._steps[self._steps > 0], return_counts=True)[1]
        batch = max(int(np.median(sizes)) if len(sizes) else 0, status.labelled // 10, 1)
        batch = min(batch, status.rows - status.labelled - status.skipped)
        outlook = assessment.outlook(curve, metric, batch) if batch else None
        return replace(status, curve=curve, outlook=outlook, stop=assessment.is_settled())

    def _predicted(
        self, new: Matrix | None, calibration: Calibration | None
    ) -> tuple[Array, Array]:
        """Class numbers or amounts, and the confidence in each: NaN without a ``calibration``.

        They are for the pool, unless the model's inputs for ``new`` rows are given.
        """
        X = self.learned.X if new is None else new
        parts = []
        for outputs in self.learned.predictor.in_blocks(X):
            unknown = np.full(len(outputs), np.nan)
            chance = calibration.probabilities(outputs).max(1) if calibration else unknown
            parts.append((as_predictions(outputs), chance))
        values, confidence = map(np.concatenate, zip(*parts, strict=True))
        if calibration and new is None:
            confidence[self.pool.labeled] = 1
        if new is None:
            values[self.pool.labeled] = self.labels.values
        return values, confidence

    def _chance_of_error(self, rows: Rows) -> Array:
        """Uncalibrated, which is good enough to sort rows by."""
        if self.pool.task == "regression" or not self.pool.has_model:
            return np.full(len(rows), 0.5)
        blocks = self.learned.predictor.in_blocks(self.learned.X[rows])
        return np.concatenate([1 - Calibration().probabilities(each).max(1) for each in blocks])

    def _test_set(self, given: Any) -> tuple[Matrix, Array] | None:
        if given is None:
            return None
        X, y = self.pipeline.test_set(
            given, self.file.batches.label, self.file.skip_word, self.labels
        )
        parts = [self.learned.X[self.learned.rows], X]
        both = sparse.vstack(parts, "csr") if sparse.issparse(X) else np.vstack(parts)
        trained, tested = np.split(duplicate_groups(both), [len(self.learned.rows)])
        if not len(new := np.flatnonzero(~np.isin(tested, trained))):
            raise InputError("Every test row is also a labelled row, which the model has seen.")
        if len(new) < len(y):
            note(f"test rows that are also labelled rows are left out: {len(y) - len(new):,}")
        return X[new], y[new]

    def _disputes(self) -> list[Dispute]:
        label_of = dict(zip(self.pool.labeled.tolist(), self.labels.values, strict=True))
        disputed = self.log.disputed
        said: dict[int, list[tuple[str, str]]] = {row: [] for row in sorted(disputed["row"])}
        for row, who, label in disputed[["row", "annotator", "label"]].to_numpy():
            said[row].append((name_of(who), str(label)))
        return [
            Dispute(row, answers, self._name(label_of[row]) if row in label_of else None)
            for row, answers in said.items()
        ]

    def _doubts(self) -> list[Suspect]:
        learned, places = self.learned, suspects(self.learned)
        likelier = as_predictions(learned.held_out)
        return [
            Suspect(int(learned.rows[k]), self._name(learned.labels[k]), self._name(likelier[k]))
            for k in places[~np.isin(learned.rows[places], self.log.confirmed)]
        ]

    def _name(self, value: Any) -> str:
        return self.labels.classes[value] if self.labels.classes else f"{value:.6g}"

    @cached_property
    def _steps(self) -> Array:
        """For each labelled row, the batch in which it first went out."""
        return np.asarray(self.log.origins.set_index("row")["step"].loc[self.pool.labeled])
