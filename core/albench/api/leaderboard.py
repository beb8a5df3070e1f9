"""What ``rank`` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from albench.analysis.leaderboard import Gains
from albench.contracts.sheet import Sheet
from albench.experiment.identity import SetIdentity
from albench.experiment.shipped import Key, Result
from albench.report import leaderboard as shown
from albench.report.markup import markdown
from albench.report.text import for_markdown


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard:
    """Selectors ranked on a suite. It prints as tables and a verdict."""

    results: Mapping[Key, Result]
    """Every curve, shipped or run here. ``to_frame`` gives them as a table."""
    sets: Mapping[str, SetIdentity]
    """By name, the data sets that the ranking covers."""
    own: Sequence[str] = ()
    """The selectors that were run here, to be compared with the shipped ones."""
    remarks: Sequence[str] = ()
    """What the ranking covers, and what it leaves out."""
    failures: Sequence[str] = ()
    """Why cells of the own selectors have no result."""
    folder: Path | None = None
    """Where the run is stored, if it is."""

    @cached_property
    def tasks(self) -> list[Gains]:
        """Classification comes first, then regression."""
        return Gains.of(self.results, self.sets, self.own).by_task()

    @property
    def ranks(self) -> dict[str, float]:
        """The mean ranks, best first; on classes, unless the suite has only regression."""
        return self.tasks[0].mean_ranks

    @property
    def verdict(self) -> str:
        """How each own selector did, in plain sentences."""
        return "\n\n".join(shown.verdict(each, name) for each in self.tasks for name in each.own)

    def sheets(self) -> list[Sheet]:
        """The standings; and for own selectors, the tests and where they win and lose."""
        return [sheet for each in self.tasks for sheet in shown.sheets(each)]

    def to_frame(self) -> pd.DataFrame:
        """Every score: selector, dataset, evaluator, initial, repeat, budget, metric, value.

        A last column, seconds, has the selection time of the whole curve.
        """
        rows = (
            (*key, budget, self.sets[key.dataset].metric, score, result.seconds)
            for key, result in sorted(self.results.items())
            for budget, score in result.scores.items()
        )
        return pd.DataFrame(rows, columns=[*Key._fields, "budget", "metric", "value", "seconds"])

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints. Regression has its own entry, if there are classes too."""
        first, *others = map(shown.document, self.tasks)
        words = {"verdict": self.verdict, "remarks": self.remarks, "failures": self.failures}
        return first | {each["task"]: each for each in others} | words

    def __repr__(self) -> str:
        words = [*self.verdict.splitlines(), *self.remarks, *self.failures]
        paragraphs = (f"{for_markdown(text)}\n" for text in words if text)
        return "\n".join([*map(markdown, self.sheets()), *paragraphs])
