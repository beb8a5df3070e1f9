"""The limits and ticks of an axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from albench.contracts.types import Array

_MARGIN = 0.04


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    ticks: dict[float, str] = field(default_factory=dict)
    """Empty if the axis is hidden."""
    log: bool = False

    def share(self, values: Array | Sequence[float]) -> Array:
        """How far along the axis each value lies, from 0 to 1."""
        numbers = np.array([self.low, self.high, *values], float)
        low, high, *_ = numbers = np.log(numbers.clip(1e-300)) if self.log else numbers
        return np.asarray((numbers[2:] - low) / (high - low))

    def text(self, value: float) -> str:
        """With as many decimals as a reader can see on this axis."""
        return _number(value, abs(value) / 100 if self.log else (self.high - self.low) / 100)


def axis(
    values: Array,
    label: str,
    *,
    log: bool = False,
    limits: tuple[float, float] | None = None,
    ticks: Sequence[float] = (),
    names: Sequence[str] = (),
    most_ticks: int = 6,
) -> Axis:
    """An axis that holds the values, unless its limits are given."""
    low, high = limits or _limits(values, log)
    if names:
        return Axis(low, high, label, dict(zip(ticks, names, strict=True)), log)
    if not label:
        return Axis(low, high, log=log)
    if log and not ticks:
        ticks = _log_ticks(low, high, most_ticks)
    ticks = ticks or _even_ticks(low, high, values, most_ticks)
    inside = [tick for tick in ticks if low <= tick <= high]
    return Axis(low, high, label, {tick: f"{tick:z,.8g}" for tick in inside}, log)


def _limits(values: Array, log: bool) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    if log:
        low, high = _limits(np.log(values[values > 0]), log=False)
        return math.exp(low), math.exp(high)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 0)
    is_flat = high - low <= 1e-6 * abs(high)
    margin = 0.1 * abs(high) or 1 if is_flat else _MARGIN * (high - low)
    return low - margin, high + margin


def _even_ticks(low: float, high: float, values: Array, most: int) -> list[float]:
    """At multiples of 1, 2 or 5 times a power of ten; whole numbers, if the values are."""
    least = (high - low) / most
    if high - low >= 1 and np.all(values == values.round()):
        least = max(least, 1)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    """Empty if the axis is too short to hold two."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        every = (factor * 10.0**power for power in powers for factor in factors)
        ticks = [tick for tick in every if low <= tick <= high]
        if len(ticks) < most:
            break
    return ticks[:: 1 + len(ticks) // most] if len(ticks) > 1 else []


def _number(value: float, precision: float) -> str:
    decimals = max(0, -math.floor(math.log10(precision or 1)))
    return f"{value:z,.{decimals}f}" if decimals < 7 and abs(value) < 1e9 else f"{value:.3g}"
