"""Budgets: how many questions, or how much of their cost, is spent when a curve is scored."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from numbers import Integral

from albench.errors import InputError

MAX_BUDGETS = 100_000
Budgets = str | int | Iterable[int | str]


@dataclass(frozen=True)
class Schedule:
    """Budgets as the user gave them, ascending."""

    amounts: list[int]
    percentages: list[Fraction]
    ladder: Sequence[int] = ()
    """A suite's budgets, of which a pool gets those within three quarters of its size."""

    def for_pool(self, total: float) -> list[int]:
        """The budgets for a pool whose rows all together cost ``total``."""
        shares = (max(1, math.ceil(share * Fraction(total) / 100)) for share in self.percentages)
        fitting = [each for each in self.ladder if each <= 0.75 * total] or self.ladder[:1]
        return sorted({*self.amounts, *shares, *fitting})

    def __str__(self) -> str:
        return ",".join(
            filter(
                None, [_as_text(self.amounts or self.ladder, ""), _as_text(self.percentages, "%")]
            )
        )


def parse_budgets(given: Budgets) -> Schedule:
    """Read ``10:100:10`` (which includes 100), ``10,20,50``, ``1%:10%:1%`` or a collection."""
    items = given.split(",") if isinstance(given, str) else given
    amounts: set[int] = set()
    percentages: set[Fraction] = set()
    try:
        for item in items if isinstance(items, Iterable) else [items]:
            if not isinstance(item, str | Integral):
                raise ValueError
            if "%" in (text := str(item)):
                if ":" in text and not text.split(":")[0].strip().endswith("%"):
                    raise ValueError  # 10:50%:10 may mean labels or shares
                percentages.update(_steps(text.replace("%", ""), given))
            elif text.strip():
                amounts.update(int(str(value)) for value in _steps(text, given))
            _check_count(len(amounts) + len(percentages), given)
        if min(map(float, amounts | percentages)) <= 0 or max(percentages, default=0) > 100:
            raise ValueError
    except InputError:
        raise
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"Cannot use the budgets '{given}'. Write whole numbers above 0, as 10,20,50 or as "
            "first:last:step (10:100:10); or shares of the pool, as 1%:10%:1%."
        ) from None
    return Schedule(sorted(amounts), sorted(percentages))


def _steps(text: str, given: Budgets) -> list[Fraction]:
    first, *rest = map(Fraction, text.split(":"))
    last, step = [*rest, Fraction(1)] if len(rest) == 1 else rest or [first, Fraction(1)]
    _check_count(count := (last - first) // step + 1, given)
    if count < 1:
        raise ValueError
    return [first + k * step for k in range(count)]


def _check_count(count: int, given: Budgets) -> None:
    if count > MAX_BUDGETS:
        raise InputError(f"'{given}' is more than {MAX_BUDGETS:,} budgets. Take larger steps.")


def _as_text(values: Sequence[int | Fraction], unit: str) -> str:
    steps = {later - earlier for earlier, later in pairwise(values)}
    is_range = len(values) > 3 and len(steps) == 1
    shown = [values[0], values[-1], steps.pop()] if is_range else values
    return (":" if is_range else ",").join(f"{float(value):.15g}{unit}" for value in shown)


@dataclass(frozen=True)
class Limits:
    """What one data set can spend under every condition of a study, in the budgets' units."""

    dataset: str
    total: float
    """The cost of the smallest pool."""
    start: float
    """The most that starting labels cost."""
    price: float
    """The mean cost of a question."""
    batch: int | None
    """The largest batch that the user set."""

    def default(self, classes: int, goal: str | None) -> list[int]:
        """The goal's budgets; else about ten round steps, to 100 labels or five a class."""
        start = math.ceil(self.start)
        if goal:
            budgets = [each for each in parse_budgets(goal).for_pool(self.total) if each > start]
        else:
            span = max(1, int(min(max(100, 5 * classes) * self.price, (self.total - start) / 2)))
            steps = (digit * 10**power for power in range(18) for digit in (1, 2, 5))
            step = next(step for step in steps if span // step <= 14)
            budgets = list(range(start + step, start + span + 1, step))
        if self.batch and self._too_close(budgets):
            step = math.ceil(self.batch * self.price)
            last = min(max(budgets[-1], start + 4 * step), int(self.total))
            budgets = list(range(start + step, last + 1, step)) or budgets
        return budgets

    def check_reach(self, budget: int) -> None:
        if budget > math.ceil(self.total):
            has = f"{self.total:,.0f} rows to label"
            has = has if self.price == 1 else f"rows that cost {self.total:,.0f} in all"
            raise InputError(
                f"A budget of {budget:,} is too large: {self.dataset} has {has}. "
                f"Keep --budgets at {self.total:,.0f} or below."
            )

    def check_steps(self, budgets: list[int]) -> None:
        if budgets[0] < self.start:
            raise InputError(
                f"A budget of {budgets[0]:,} is below the {self.start:,.0f} spent on starting "
                "labels, which it includes. Raise --budgets or lower --initial."
            )
        if gap := self._too_close(budgets):
            raise InputError(
                f"--batch {self.batch:,} conflicts with the budgets of {self.dataset}, which are "
                f"only {gap:,.0f} apart: a round ends at each budget. Lower --batch, or space "
                "--budgets at least a batch apart."
            )

    def _too_close(self, budgets: list[int]) -> float | None:
        """The smallest gap between budgets, if a batch does not fit in it."""
        gap = min((b - a for a, b in pairwise(budgets)), default=budgets[0] - self.start)
        return gap if self.batch and 0 < gap < self.batch * self.price else None
