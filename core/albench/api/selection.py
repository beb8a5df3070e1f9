"""``select``: which rows do I label next?"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from albench.api.arguments import checked
from albench.contracts.types import Rows, Scale
from albench.errors import InputError
from albench.experiment.choosing import Chooser
from albench.feedback import note
from albench.preparation.labels import encode
from albench.preparation.options import ReadKeywords, ReadOptions
from albench.preparation.reading import as_data, is_path, read_file, understand
from albench.preparation.tables import label_column
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve_one


def select(
    X: Any,
    n: int,
    selector: Any = "auto",
    *,
    y: Any = None,
    evaluator: Any = "logistic",
    seed: int = 0,
    scale: Scale = "auto",
    skip: Sequence[int] | Rows = (),
    **reading: Unpack[ReadKeywords],
) -> Rows:
    """The positions of the ``n`` best rows to label next, best first.

    Copies of a labelled or picked row come last. If fewer than ``n`` rows are left, all of them
    are returned, with a warning.

    Args:
        X: An array, a sparse matrix, a DataFrame or a file's path.
        n: How many rows to choose.
        selector: A spec, an instance, a class or a function ``f(pool, n)``.
        y: The labels so far, one for each row. None, NaN and blank text mean unlabelled.
        evaluator: The model that a label-aware selector queries.
        seed: Decides ties and every random choice.
        scale: ``auto``, ``none``, ``standard`` or ``global``.
        skip: The positions of rows that must not be chosen.
        **reading: How to read a file or DataFrame, as for ``compare``.

    Examples:
        >>> select([[0, 0], [0, 1], [9, 9]], 1, "coreset", y=["cat", None, None])
        array([2])
    """
    n, options = checked("n", n), ReadOptions.of(reading, beside=select)
    registry = Registry.installed()
    chooser = make_chooser(registry, selector, evaluator, seed, scale)
    if options.test is not None:
        raise InputError("select takes no test set.")
    data = read_file(registry, Path(X), options.sheet) if is_path(X) else as_data(X)
    data = data if y is None else replace(data, y=y)
    label = label_column(data.X, options, data.y) if hasattr(data.X, "iloc") else None
    data, decimal = understand(data, label, options)
    labels = encode(data.y, options.task or data.task, decimal)
    if labels.task == "regression" and not (options.task or data.task):
        note(f"The labels are read as {labels}.")
    skipped = np.zeros(len(labels.known), bool)
    try:
        skipped[np.asarray(skip) if len(skip) else []] = True
    except IndexError as error:
        raise InputError(f"skip must hold row positions: {error}.") from error
    rows = chooser.choose(chooser.pool(data, labels), n, skipped)
    if len(rows) < n:
        warnings.warn(f"Only {len(rows):,} rows are left to label, not {n:,}.", stacklevel=2)
    return rows


def make_chooser(
    registry: Registry, selector: Any, evaluator: Any, seed: int, scale: str
) -> Chooser:
    return Chooser(
        resolve_one(registry, "selectors", selector),
        resolve_one(registry, "evaluators", evaluator),
        checked("seed", seed),
        checked("scale", scale),
    )
