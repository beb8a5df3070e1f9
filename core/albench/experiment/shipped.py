"""The files of a suite's reference results: ``identity.json``, and a CSV for each selector.

A line is one curve: selector, dataset, evaluator, initial, repeat, seconds, and a column for each
budget. It has no scores if the selector refuses that data.
"""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from albench.errors import InputError
from albench.experiment.identity import Identity

IDENTITY = "identity.json"


class Key(NamedTuple):
    selector: str
    dataset: str
    evaluator: str
    initial: int
    repeat: int


class Result(NamedTuple):
    seconds: float
    """The time that selection took for the whole curve."""
    scores: dict[int, float]
    """By budget."""


_COLUMNS = [*Key._fields, "seconds"]


def rounded(value: float, digits: int = 4) -> float:
    """A score as it is stored. A new score is rounded too, so that equal ones tie."""
    return float(f"{value:.{digits}g}")


def file_name(selector: str) -> str:
    return re.sub(r"\W+", "-", selector).strip("-")[:100] + ".csv"


def read_identity(folder: Path) -> Identity | None:
    if not (path := folder / IDENTITY).is_file():
        return None
    try:
        return msgspec.json.decode(path.read_bytes(), type=Identity)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}).") from error


def identity_as_text(identity: Identity) -> str:
    """One line for each data set."""
    head = msgspec.json.encode(msgspec.structs.replace(identity, datasets={})).decode()
    lines = (msgspec.json.encode(dict([each])).decode()[1:-1] for each in identity.datasets.items())
    return head.removesuffix("}}") + "\n" + ",\n".join(sorted(lines)) + "\n}}\n"


def read_results(folder: Path, name: str = "*.csv") -> dict[Key, Result]:
    found = {}
    for path in sorted(folder.glob(name)):
        try:
            header, *lines = csv.reader(io.StringIO(path.read_text("utf-8")))
            budgets = list(map(int, header[len(_COLUMNS) :]))
            for selector, dataset, evaluator, initial, repeat, seconds, *scores in lines:
                key = Key(selector, dataset, evaluator, int(initial), int(repeat))
                pairs = zip(budgets, scores, strict=True)
                found[key] = Result(float(seconds), {at: float(text) for at, text in pairs if text})
        except ValueError as error:
            raise InputError(f"{path} holds no reference results ({error}).") from error
    return found


def results_as_text(results: Mapping[Key, Result]) -> str:
    budgets = sorted({budget for result in results.values() for budget in result.scores})
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*_COLUMNS, *budgets])
    for key, (seconds, scores) in sorted(results.items()):
        writer.writerow([*key, seconds, *(scores.get(budget, "") for budget in budgets)])
    return text.getvalue()
