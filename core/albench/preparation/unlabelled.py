"""Words in a label column that mean "no label"."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from albench.contracts.types import Array, Task
from albench.errors import InputError
from albench.feedback import note
from albench.preparation import spelling
from albench.preparation.labels import encode, without
from albench.preparation.messages import listed_rows
from albench.preparation.options import ReadOptions

_NEVER_A_CLASS = r"nan|<na>|#n/a|unlabell?ed"
_MISSING = r"n/?a|null"
_DOUBTFUL = r"\?+|-|\."
_OFTEN_A_CLASS = r"none|missing|unknown|todo|tbd"
_SENTINEL = r"-1|-9+|-100"
_SUSPECT = "|".join([_NEVER_A_CLASS, _MISSING, _DOUBTFUL, _OFTEN_A_CLASS, _SENTINEL])
_REGIONS = ("eu", "emea", "apac", "sa", "as")


def holds_word(column: Any, words: Any) -> Array:
    """Which rows hold one of these words, whatever its case, or -1.0 for -1."""
    if not len(words) or not column.count():
        return np.zeros(len(column), bool)
    codes, distinct = pd.factorize(column)
    found = label_keys(pd.Series(distinct)).isin(
        set(label_keys(pd.Series(list(words), dtype=object))) - {""}
    )
    return np.asarray(np.append(found.to_numpy(bool), False)[codes])


def label_keys(column: Any) -> Any:
    """Labels as text, without differences of case, padding or a number's spelling."""
    if not len(column):
        return column.astype(spelling.TEXT)
    return spelling.folded(column).str.replace(r"^\+?(-?\d+)(\.0*)?$", r"\1", regex=True)


def unlabelled_words(
    column: Any, options: ReadOptions, task: Task | None, selecting: bool
) -> list[str]:
    """The words that mean "no label": the user's, and those that can mean nothing else.

    When ``selecting``, some rows must be without a label, which makes such a word more likely.
    """
    words = list(options.unlabelled)
    if options.accept_labels or not column.count():
        return words
    counts = column[~holds_word(column, words)].value_counts()
    counts = counts.groupby(label_keys(pd.Series(counts.index)).to_numpy()).sum()
    counts = counts[(counts > 0) & (counts.index != "")]
    keys = pd.Series(counts.index, dtype=spelling.TEXT)
    suspect = spelling.matches(keys, _SUSPECT)
    if not suspect.any():
        return words
    others = keys[~suspect]
    values = np.fmax(*(spelling.numbers(others, mark) for mark in ("point", "comma")))
    if task is None and np.isfinite(values).all():
        task = encode(without(column, ~holds_word(column, others)), is_final=not selecting).task
    rest = _Rest(set(others), values, task == "regression", counts.sum() < len(column), selecting)
    for key in keys[suspect]:
        meaning = _meaning(key, counts[key] / counts.sum(), rest)
        if meaning == "class":
            continue
        rows = np.flatnonzero(holds_word(column, [key]))
        word = str(column.iloc[rows[0]]).strip().removesuffix(".0")
        if meaning == "unclear":
            raise InputError(
                f"The label '{word}' in {listed_rows(rows)} may mean that there is no label. If "
                f"so, pass --unlabelled '{word}'. If it is a label, pass --accept-labels."
            )
        way_out = "" if rest.are_amounts else " (--accept-labels makes it a class)"
        note(f"'{word}' is read as no label{way_out}.")
        words.append(word)
    return words


@dataclass(frozen=True, eq=False)
class _Rest:
    """The labels beside a suspect word."""

    names: set[str]
    numbers: Array
    """NaN for a name that is no number."""
    are_amounts: bool
    have_blanks: bool
    selecting: bool


def _meaning(word: str, share: float, rest: _Rest) -> Literal["blank", "unclear", "class"]:
    """What a suspect word stands for, given the share of the filled rows that hold it."""
    if re.fullmatch(_NEVER_A_CLASS, word):
        return "blank"
    lacks_candidates = rest.selecting and not rest.have_blanks
    if re.fullmatch(_SENTINEL, word):
        values = set(rest.numbers)
        is_sign = word == "-1" and values == {1}
        if rest.have_blanks or is_sign or (rest.numbers < 0).any():
            return "class"
        if rest.are_amounts:
            return "unclear" if share > 0.2 or word != "-1" else "class"
        if word == "-1" and values and values <= {0, 1}:  # maybe negative, neutral and positive
            return "unclear" if lacks_candidates or (share > 0.5 and 1 in values) else "class"
        return "blank" if share > 0.5 else "unclear"
    if rest.are_amounts:
        return "blank"
    if re.fullmatch(_DOUBTFUL, word):
        if not rest.names:
            return "blank"
        is_stray = "?" in word and share <= 0.05  # listed later, with any other slips
        return "class" if is_stray or (word == "-" and "+" in rest.names) else "unclear"
    among_numbers = np.isfinite(rest.numbers).all() and (rest.names or not rest.have_blanks)
    if re.fullmatch(_MISSING, word):
        if among_numbers:
            return "blank"
        # NA is North America beside EU, and beside blanks it was typed on purpose.
        is_region = word == "na" and not rest.names.isdisjoint(_REGIONS) and not lacks_candidates
        return "class" if is_region or rest.have_blanks else "unclear"
    if among_numbers and word in ("none", "missing") and not rest.have_blanks:
        return "blank"
    return "unclear" if lacks_candidates else "class"
