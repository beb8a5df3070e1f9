"""One turn of the loop: select, label in a spreadsheet, select again."""

from pathlib import Path
from typing import Any

import pandas as pd

from albench.analysis.units import Units
from albench.contracts.dataset import Data
from albench.contracts.pool import Pool
from albench.errors import ContractError, InputError, describe
from albench.experiment.choosing import Chooser
from albench.feedback import note
from albench.preparation import cells
from albench.preparation.batches import Batches
from albench.preparation.labels import encode
from albench.preparation.options import ReadOptions
from albench.preparation.reading import blaming, read_file, understand
from albench.preparation.tables import label_column
from albench.registry.catalog import Registry


def next_batch(
    registry: Registry, chooser: Chooser, n: int, files: list[Path], options: ReadOptions, skip: str
) -> Any:
    """The next batch for the first of ``files``; the others are its filled-in batches."""
    path, *earlier = files
    data = read_file(registry, path, options.sheet)
    with blaming(path):
        label = label_column(data.X, options) if isinstance(data.X, pd.DataFrame) else None
    batches = Batches(path, data, label or _new_label_name(data))
    answers = batches.labels({each: read_file(registry, each) for each in earlier})
    skipped = (cells.folded(answers) == skip.strip().lower()).to_numpy(bool) & bool(skip.strip())
    with blaming(path):
        # Batches must not change how the file's columns are read, so their labels come after.
        understood, decimal = understand(data, label, options)
        labels = encode(answers.mask(skipped), options.task or data.task, decimal)
    known = f"{labels.known.sum():,} of {len(skipped):,} rows are labelled"
    note(f"Label ({batches.label}): {known}{f', with {labels}' if labels.known.any() else ''}.")
    if skipped.any():
        note(f"Rows marked '{skip}' are left out: {skipped.sum():,} (--skip sets another word).")

    pool = chooser.pool(understood, labels)
    try:
        rows = chooser.choose(pool, n, skipped)
        _report_score(chooser, pool)
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        raise ContractError(f"{chooser.selector.label} failed: {describe(error)}") from error
    if len(rows) < n:
        note(f"Only {len(rows):,} rows are left to label, not {n:,}.")
    return batches.outgoing(rows)


def _new_label_name(data: Data) -> str:
    """The file may have a column called label that the user has declared something else."""
    taken = isinstance(data.X, pd.DataFrame) and "label" in map(cells.name_key, data.X.columns)
    return "new label" if taken else "label"


def _report_score(chooser: Chooser, pool: Pool) -> None:
    if score := chooser.cross_validate(pool):
        units = Units.of(*score)
        note(
            f"Cross-validated {units.title} of {chooser.evaluator.label} so far: "
            f"{units.value(score[1])}. Chosen rows are no random sample, so this is no estimate "
            "for new data: watch the trend, and stop when it levels off."
        )
