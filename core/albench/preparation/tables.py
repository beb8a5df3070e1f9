"""A user's table, divided into label, groups and typed feature columns."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from albench.errors import InputError, suggest
from albench.feedback import note
from albench.preparation import cells
from albench.preparation.columns import Column, read_column
from albench.preparation.options import ReadOptions

_LABEL_NAMES = ("label", "labels", "class", "target", "y")
_HEADINGS = {
    "number": "Numbers",
    "date": "Dates, as numbers",
    "category": "Categories",
    "text": "Free text",
    "identifier": "Left out as identifiers (--keep overrides)",
    "constant": "Left out as constant or empty",
    "unfinished": "Left out as mostly blank, like unfinished labels (see --label and --keep)",
    "dropped": "Left out as asked",
}


@dataclass(frozen=True, eq=False)
class Table:
    features: Any
    """A DataFrame of float, category and string columns."""
    groups: Any
    decimal: str | None


def find_column(frame: Any, name: str, option: str) -> Any:
    """The column with this name, whatever its case or padding."""
    exact = [column for column in frame.columns if str(column) == name]
    found = exact or [
        each for each in frame.columns if cells.name_key(each) == cells.name_key(name)
    ]
    if len(found) > 1:
        raise InputError(
            f"--{option} '{name}' fits {len(found)} columns. Give them distinct names."
        )
    if not found:
        hint = suggest(name, map(str, frame.columns), f"The columns are: {_listed(frame.columns)}.")
        raise InputError(f"--{option}: there is no column '{name}'. {hint}")
    return found[0]


def label_column(frame: Any, options: ReadOptions, y: Any = None) -> Any:
    """The column that the user named, or the one that is obviously the label, or None."""
    if options.label is not None:
        return find_column(frame, options.label, "label")
    if isinstance(y, pd.Series) and isinstance(y.name, str) and y.name in frame.columns:
        return y.name
    spoken_for = set(map(cells.name_key, (*options.id, *options.drop, *options.keep)))
    keys = {column: cells.name_key(column) for column in frame.columns}
    found = [
        column for column, key in keys.items() if key in _LABEL_NAMES and key not in spoken_for
    ]
    if "x" in keys.values() or len(found) > 1:  # then y is a coordinate
        found = [column for column in found if keys[column] != "y"]
    if len(found) > 1:
        raise InputError(f"The label could be any of: {_listed(found)}. Name it with --label.")
    return found[0] if found else None


def label_candidates(frame: Any) -> str:
    """The columns, those with the fewest values first."""
    counts = {
        name: cells.as_text(frame[name].head(10_000)).nunique() for name in frame.columns[-200:]
    }
    ranked = sorted(counts, key=lambda name: (counts[name] < 2, counts[name]))
    return _listed(f"{name} ({counts[name]:,} values)" for name in ranked)


def read_table(frame: Any, label: Any, options: ReadOptions, labelled: bool) -> Table:
    """Type every column but ``label``, and say in a few lines how each was read."""
    group = None if options.group is None else find_column(frame, options.group, "group")
    dropped = {
        find_column(frame, name, key) for key in ("id", "drop") for name in getattr(options, key)
    }
    kept = {find_column(frame, name, "keep") for name in options.keep}
    textual = [name for name, dtype in frame.dtypes.items() if dtype.kind not in "fiuMm"]
    mark = options.decimal or cells.decimal_mark(
        cells.folded(frame[name].head(1000)) for name in textual[:100]
    )

    columns: dict[Any, Column] = {}
    roles: dict[str, list[Any]] = defaultdict(list)
    for name in frame.columns:
        if name in dropped or name == group:
            roles["dropped"].append(name)
        elif name != label:
            try:
                columns[name] = read_column(str(name), frame[name], mark, options, name in kept)
            except InputError as error:
                raise InputError(f"Column '{name}': {error}") from error
            unfinished = not labelled and name not in kept and _looks_unfinished(columns[name])
            roles["unfinished" if unfinished else columns[name].role].append(name)
    used = {name for role in ("number", "date", "category", "text") for name in roles[role]}
    if not used:
        left_out = "; ".join(
            f"{_HEADINGS[role]}: {_listed(names)}" for role, names in roles.items() if names
        )
        raise InputError(f"No column is left to learn from. {left_out}")
    for role, heading in _HEADINGS.items():
        if roles[role]:
            note(f"{heading}: {_listed(roles[role])}.")
    features = pd.DataFrame(
        {name: each.values for name, each in columns.items() if name in used}, copy=False
    )
    return Table(features, None if group is None else frame[group], mark)


def _looks_unfinished(column: Column) -> bool:
    if column.role == "category":
        return bool((column.values == "").mean() > 0.5)
    return column.role == "number" and bool(pd.isna(column.values).mean() > 0.5)


def _listed(names: Iterable[Any]) -> str:
    shown = [str(name) for name in names]
    more = f" and {len(shown) - 10:,} more" if len(shown) > 10 else ""
    return ", ".join(shown[:10]) + more
