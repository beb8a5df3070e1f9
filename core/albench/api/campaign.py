"""``Campaign``: a labelling job on the user's own data, with a person as the oracle."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from albench.api.arguments import as_list, checked
from albench.contracts.answers import Answers
from albench.contracts.goal import Goal
from albench.contracts.protocol import Draw
from albench.contracts.seeds import stream
from albench.contracts.types import Array, Rows, Scale
from albench.errors import ContractError, InputError, Skip, describe
from albench.experiment.asking import check_traits, controlled
from albench.experiment.campaign import BaseCampaign, Problem
from albench.experiment.positives import sought_class
from albench.feedback import Collector, busy, current_listener, listening, note
from albench.numerics import duplicate_groups, one_blas_thread
from albench.preparation.features import Preparation
from albench.preparation.labels import as_column, single_labels
from albench.preparation.log import ADJUDICATION, AUDIT, REVIEW, Log, entries
from albench.preparation.options import ReadKeywords, ReadOptions
from albench.preparation.partly_labelled import load_partly_labelled
from albench.preparation.pipeline import InputPipeline
from albench.preparation.reading import is_path
from albench.preparation.scaling import resolve_scale
from albench.preparation.unlabelled import holds_word
from albench.registry.catalog import Registry
from albench.registry.origins import foreign_modules
from albench.registry.resolve import resolve_one

if TYPE_CHECKING:  # a plain select need not wait for the import of the statistics
    from albench.api.current_results import CurrentResults
    from albench.report.status import Status

Files = str | Path | Sequence[str | Path]


class Campaign(BaseCampaign):
    """Asks which rows to label, is told the answers, and says what they have brought.

    Args:
        X: A file's path, a DataFrame, an array or a sparse matrix, with any labels it has.
        selector: A spec, an instance, a class or a function ``f(pool, n)``.
        evaluator: The model that learns from the answers.
        goal: What the labels are for: ``predict`` or ``find``.
        seed: Decides ties and every random choice.
        y: The labels so far, one for each row. None, NaN and blank text mean unlabelled.
        labels: Batch files, oldest first, or patterns such as ``batch*.csv``.
        adjudication: Files whose labels overrule all others.
        skip: The label that withholds an answer.
        positive: The class to find. Needed unless the labels are like yes and no.
        scale: ``auto``, ``none``, ``standard`` or ``global``.
        **reading: How to read a file or DataFrame, as for ``compare``.

    Examples:
        >>> campaign = Campaign([[0, 0], [0, 1], [9, 9]], "coreset")
        >>> campaign.tell([0], ["cat"])
        >>> campaign.ask(1)
        array([2])
    """

    _log: Log

    def __init__(
        self,
        X: Any,
        selector: Any = "auto",
        evaluator: Any = "auto",
        goal: Any = "predict",
        seed: int = 0,
        *,
        y: Any = None,
        labels: Files = (),
        adjudication: Files = (),
        skip: str = "skip",
        positive: Any = None,
        scale: Scale = "auto",
        **reading: Unpack[ReadKeywords],
    ) -> None:
        registry, options = Registry.installed(), ReadOptions.of(reading, beside=Campaign)
        self._selector = resolve_one(registry, "selectors", selector)
        self._model = resolve_one(registry, "evaluators", evaluator)
        self._goal: Goal = resolve_one(registry, "goals", goal).plugin
        self._seed, scale = checked("seed", seed), checked("scale", scale)
        self._positive = positive

        self._file = load_partly_labelled(
            registry, X, y, as_list(labels), skip, options, as_list(adjudication)
        )
        is_guess = self._file.labels.task == "regression" and not self._file.task
        if is_path(X) or hasattr(X, "iloc") or is_guess:  # a bare array holds no other surprise
            self._file.describe()
        data = self._file.data
        self._preparation = Preparation(data.kind, resolve_scale(scale, data.X, data.kind))
        problem = Problem(
            features := self._preparation.fit_transform(data.X),
            self._file.labels.task,
            costs=1.0 if data.costs is None else data.costs[:, None],
            terms=partial(self._preparation.terms, data.X),
            with_terms=partial(self._preparation.with_terms, data.X, features),
        )
        self._start_on(problem)
        self._excluded = np.empty(0, np.intp)
        # Skill shows only in rows that several have labelled; all other files count as one person.
        compared = [None, *self._file.log.first_opinions["annotator"]]
        self._adopt_log(self._file.log, {name: k for k, name in enumerate(dict.fromkeys(compared))})

    def ask(self, n: int, *, audit: int = 0, review: int = 0) -> Rows:
        """The positions of the ``n`` best rows to label next, best first; fewer if few are left.

        A row is not offered again while its answer is out. Copies of a row that was labelled or
        offered come last.

        Args:
            n: How many rows in all.
            audit: So many of them are drawn at random and mixed in, for ``status`` to score on.
            review: Up to so many get a second look, which overrules their labels: first the rows
                that a tie left out, then the suspects.
        """
        n, audit, review = checked("n", n), checked("audit", audit), checked("review", review)
        if audit + review > n:
            raise InputError(
                f"Audit and review rows are part of the batch: {audit + review:,} do not fit "
                f"in {n:,}. Raise -n."
            )
        rng = stream(self._seed, "audit", len(self._log.origins))
        with self._running(self._selector.label):
            again = self._to_review()[:review] if review else np.empty(0, np.intp)
            count = n - audit - len(again)
            picks = self._pick(min(count, len(self._unasked()) - audit) if audit else count, again)
            drawn, weights = self._draw_audit(audit, rng)
        rows = np.concatenate([again, picks, drawn])
        counts = len(again), len(picks), len(drawn)
        purpose = np.repeat([REVIEW, "", AUDIT], counts)
        weight = np.concatenate([np.full(len(rows) - len(drawn), np.nan), weights])
        self._log = self._log.then(entries(rows, purpose=purpose, weight=weight, waiting=True))
        self.__dict__.pop("_results", None)
        # At random places, so that a batch that is labelled only in part keeps a fair sample.
        places = np.concatenate([np.linspace(0, 1, len(rows) - len(drawn)), rng.random(len(drawn))])
        return np.asarray(rows[np.argsort(places, kind="stable")])

    def tell(
        self, rows: Iterable[int], labels: Any, annotator: Hashable = None, *, final: bool = False
    ) -> None:
        """Record one annotator's answers about any rows, asked for or not.

        None withholds an answer, and the row is not offered again. Several answers about a row
        are merged by each annotator's estimated skill. A tie between annotators leaves the row
        out. ``final`` answers overrule all others, as those of an adjudication file do.
        """
        places = self._positions(rows)
        labels = labels if hasattr(labels, "shape") or labels is None else list(labels)
        spelled = single_labels(as_column(labels, len(places), "labels")).astype(object)
        withheld = holds_word(
            spelled, [self._file.skip_word, *self._file.schema.options.unlabelled]
        )
        purpose = np.where(self._log.out_as(places)["purpose"] == REVIEW, REVIEW, "")
        told = entries(places, spelled.mask(withheld), annotator, purpose=purpose)
        log = self._log.then(told.assign(purpose=ADJUDICATION) if final else told)
        numbers = {annotator: len(self._annotators)} | self._annotators
        self._adopt_log(log, numbers, np.setdiff1d(self.pool.pending, places))

    def exclude(self, rows: Iterable[int]) -> None:
        """Never offer these rows, given by position or as a mask."""
        given = np.asarray(list(rows))
        try:
            named = np.arange(self.problem.X.shape[0])[given if len(given) else []]
        except IndexError as error:
            raise InputError(f"The rows to skip must be row positions: {error}.") from error
        self._excluded = np.union1d(self._excluded, named)

    def batch(self, rows: Iterable[int], *, suggest: bool = False) -> Any:
        """These rows as a DataFrame to fill in: rank, row, their columns and an empty label.

        ``suggest`` adds the model's prediction, except on audit and review rows, where it would
        make people agree with the very model that they check.
        """
        places = self._positions(rows)
        out, suggestions = self._log.out_as(places), None
        if suggest:
            with self._running(self._model.label):
                suggestions = np.where(out["purpose"] == "", self._results.suggestions(places), "")
        return self._file.batches.outgoing(places, out["purpose"], out["weight"], suggestions)

    def model(self) -> Any:
        """A fitted scikit-learn estimator that takes raw rows, and can be pickled."""
        with self._running(self._model.label):
            return self._results.model()

    def predict(self, new_rows: Any = None) -> Array:
        """A label for each row, as the user spelt it: the given one, or else the model's.

        ``new_rows`` is a path, DataFrame, array or sparse matrix with the same columns.
        """
        with self._running(self._model.label):
            return self._results.predict(new_rows)

    def predictions(self, new_rows: Any = None) -> Any:
        """A DataFrame of row, the rows' own columns, prediction, confidence and source."""
        with self._running(self._model.label):
            return self._results.predictions(new_rows)

    def status(self, test: Any = None, metric: str | None = None) -> "Status":
        """How good the model is, whether to stop, and which labels are in doubt.

        Args:
            test: Labelled rows to score on: a path, a DataFrame or a pair (X, y). Without them,
                the score comes from the audit rows, if there are any.
            metric: ``accuracy``, ``balanced_accuracy`` or ``rmse``. By default the first, or the
                second if one class holds most rows.
        """
        with self._running(self._model.label):
            return self._results.status(self._goal, test, metric)

    def _positions(self, given: Iterable[int]) -> Rows:
        if not np.iterable(given):
            raise InputError(f"rows must be a list of row positions, such as [{given}].")
        rows, count = np.array(list(given)), self.problem.X.shape[0]
        if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
            raise InputError("rows must hold row positions: whole numbers from 0.")
        if len(outside := rows[(rows < 0) | (rows >= count)]):
            raise InputError(f"rows must hold row positions below {count:,}, not {outside[0]}.")
        return rows.astype(np.intp)

    def _start_on(self, problem: Problem) -> None:
        super().__init__(problem, self._selector.fresh(), self._model.fresh(), Draw(self._seed, 0))

    def _adopt_log(self, log: Log, annotators: dict[Hashable, int], pending: Any = ()) -> None:
        """Encode the whole log anew, since a new label can renumber classes or change the task."""
        labels, answers = log.encoded(self._file.task, self._file.decimal), log.standing
        problem = replace(
            self.problem,
            task=labels.task,
            positive=sought_class(self._positive, labels) if self._goal.seeks_positive else None,
            capacity=np.full((1, len(annotators)), np.inf),
        )
        if problem.task != self.problem.task:
            self._start_on(problem)
        self.problem, self._log, self._labels, self._annotators = problem, log, labels, annotators
        rows = answers["row"].to_numpy(np.intp)
        self.restart(
            Answers(
                np.unique(np.append(0, answers["step"]), return_inverse=True)[1][1:],
                rows,
                np.array([annotators.get(name, 0) for name in answers["annotator"]], np.intp),
                np.where(labels.known, labels.values, np.nan),
                problem.full_costs[rows, 0],
            )
        )
        self.rounds = max(self.rounds, 1)
        self.hold(np.union1d(np.setdiff1d(log.waiting, rows), pending).astype(np.intp))
        self.__dict__.pop("_results", None)

    @cached_property
    def _results(self) -> "CurrentResults":
        from albench.api.current_results import CurrentResults

        evaluator = self._evaluator
        return CurrentResults(
            self._file,
            self._log,
            self._labels,
            self.pool,
            InputPipeline(self._file.schema, self._preparation, evaluator.uses_terms),
            partial(self.inputs.of, evaluator),
            partial(self._learner.fit, evaluator),
            self.learn,
            self._seed,
        )

    @contextmanager
    def _running(self, name: str) -> Iterator[None]:
        """Seeds a plugin's work, and puts its name before its notes and refusals."""
        try:
            with (
                listening(collector := Collector(current_listener())),
                controlled(self.draw),
                one_blas_thread() if self._is_built_in else nullcontext(),
            ):
                yield
        except Skip as reason:
            raise InputError(f"{name} cannot run here: {reason}.") from reason
        except SystemExit as error:
            raise ContractError(f"{name} failed: {describe(error)}") from error
        for text in collector.notes:
            note(f"{name}: {text}")

    @cached_property
    def _is_built_in(self) -> bool:
        """Built-ins share out their work themselves. Others' code may rely on BLAS's threads."""
        return not foreign_modules(self._selector.plugin, self._model.plugin)

    @busy("Selecting")
    def _pick(self, n: int, taken: Rows) -> Rows:
        check_traits(self.selector, self.pool)
        distinct, copies = self._distinct_candidates()
        distinct = distinct[~np.isin(distinct, taken)]
        count = min(n, len(distinct))
        picks = self.questions(count, distinct)[0] if count > 0 else distinct[:0]
        self.hold(rows := np.concatenate([picks, self.pool.by_priority(copies)])[: max(n, 0)])
        return rows

    def _draw_audit(self, n: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
        if not n or not len(free := self._unasked()):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        rows, weights = self._results.draw_audit(free, n, rng)
        self.hold(rows)
        return rows, weights

    def _to_review(self) -> Rows:
        rows = self._results.doubtful_rows()
        return np.asarray(rows[~np.isin(rows, [*self._log.waiting, *self._excluded])])

    def _unasked(self) -> Rows:
        """The candidates that nobody was asked about."""
        rows = self.pool.candidates
        return np.asarray(rows[~np.isin(rows, np.concatenate([self.answers.rows, self._excluded]))])

    def _distinct_candidates(self) -> tuple[Rows, Rows]:
        """One candidate of each set of equal rows that nobody was asked about; and the others."""
        pool, groups = self.pool, self._copy_groups
        asked = np.concatenate([pool.answers.rows, pool.pending, self._excluded])
        again = np.setdiff1d(
            pool.candidates[np.isin(pool.candidates, pool.labeled)], self._excluded
        )
        new = self._unasked()
        first = np.full(len(groups), len(groups))  # the lowest priority in each group
        np.minimum.at(first, groups[new], pool.priority[new])
        first[groups[asked]] = -1
        leads = first[groups[new]] == pool.priority[new]
        return np.sort(np.concatenate([new[leads], again])), new[~leads]

    @cached_property
    def _copy_groups(self) -> Rows:
        return duplicate_groups(self.problem.X)
