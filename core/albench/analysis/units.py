"""How scores are shown."""

from dataclasses import dataclass

import numpy as np

from albench.experiment.records import DatasetInfo, MetricInfo


@dataclass(frozen=True)
class Units:
    name: str
    percent: bool
    decimals: int
    sign: int
    """1 if higher is better, else -1. A difference times the sign is a gain."""

    @classmethod
    def for_metric(cls, key: str, info: MetricInfo, typical: float = 1.0) -> "Units":
        """A score that is no fraction gets enough decimals for three digits of a typical one."""
        decimals = 1 if info.percent else max(0, 2 - int(np.floor(np.log10(abs(typical) or 1))))
        name = info.title or key.replace("_", " ")
        return cls(name, info.percent, decimals, 1 if info.higher_is_better else -1)

    @property
    def factor(self) -> int:
        return 100 if self.percent else 1

    @property
    def title(self) -> str:
        """As in "accuracy (%)" or "RMSE (lower is better)"."""
        hints = ["%"] * self.percent + ["lower is better"] * (self.sign < 0)
        return f"{self.name} ({', '.join(hints)})" if hints else self.name

    def value(self, value: float) -> str:
        return f"{value * self.factor:z.{self.decimals}f}"

    def change(self, value: float) -> str:
        return f"{value * self.factor:+z.{self.decimals}f}"

    def score(self, value: float) -> str:
        """As in "87.1% accuracy" or "RMSE 0.35"."""
        number = self.value(value)
        return f"{number}% {self.name}" if self.percent else f"{self.name} {number}"

    def amount(self, value: float) -> str:
        """As in "2.1 points of accuracy" or "0.35 in RMSE"."""
        return f"{self.value(value)} {'points of' if self.percent else 'in'} {self.name}"


POINTS = Units("gain", percent=True, decimals=1, sign=1)
"""For gains across data sets."""


def budget_name(info: DatasetInfo) -> str:
    """What the budgets count."""
    return "cost" if info.counts_cost else "labels"


def spending(info: DatasetInfo, amount: float) -> str:
    """As in "38 labels" or "a cost of 38"."""
    number = f"{amount:,.0f}"
    return f"a cost of {number}" if info.counts_cost else f"{number} label{'s' * (number != '1')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
