"""The way from rows as the user has them to a model's input."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from albench.contracts.dataset import Data
from albench.contracts.types import Array, Matrix
from albench.errors import InputError
from albench.preparation.features import Preparation
from albench.preparation.labels import Labels, as_column, encode, single_labels
from albench.preparation.messages import errors_about, listed
from albench.preparation.reading import is_path, row_count
from albench.preparation.schema import Schema
from albench.preparation.tables import find_column
from albench.preparation.unlabelled import holds_word


@dataclass(frozen=True, eq=False)
class InputPipeline:
    schema: Schema
    preparation: Preparation
    uses_terms: bool

    def inputs(self, rows: Any, data: Data | None = None) -> Matrix:
        """The arguments are those of ``Schema.apply``."""
        return self.preparation.model_input(self.schema.apply(rows, data), self.uses_terms)

    def test_set(
        self, given: Any, column: str, skip_word: str, known: Labels
    ) -> tuple[Matrix, Array]:
        """The rows that have a label, and those labels. New classes come after the ``known``."""
        X = self.inputs(given, data := self.schema.read(given))
        with errors_about(given if is_path(given) else "The test set"):
            if data.y is None and not isinstance(data.X, pd.DataFrame):
                raise InputError("it has no labels.")
            y = data.X[find_column(data.X, column, "test")] if data.y is None else data.y
            y = single_labels(as_column(y, row_count(data.X)))
            y = y.mask(holds_word(y, [skip_word, *self.schema.options.unlabelled]))
            labels = encode(y, known.task, self.schema.decimal)
            if not len(rows := np.flatnonzero(labels.known)):
                raise InputError("none of its rows has a label.")
            if known.task == "regression":
                return X[rows], labels.values[rows]
            return X[rows], _renumbered(labels, known)[labels.values[rows]]


def _renumbered(theirs: Labels, ours: Labels) -> Array:
    """Each of their classes under our number, or a new one."""
    names = pd.Series([*ours.originals, *theirs.originals], dtype=object)
    numbers = pd.factorize(encode(names, "classification").values)[0][len(ours.classes) :]
    if (numbers >= len(ours.classes)).all():
        raise InputError(
            f"its labels ({listed(theirs.classes, 5)}) are none of the classes "
            f"({listed(ours.classes, 5)}). Spell them alike."
        )
    return np.asarray(numbers)
