"""What the studies share."""

from collections.abc import Iterator

import numpy as np

import albench
from albench import Array, Figure, Sheet

Findings = Iterator[Sheet | Figure | str]


def gain(ours: Array, theirs: Array) -> str:
    """The mean paired difference in points, with its 95% interval; rows are repeats."""
    test = albench.analysis.t_test(100 * np.mean(ours - theirs, axis=1))
    return f"{test.mean:+.1f}" + ("" if test.high is None else f" ± {test.high - test.mean:.1f}")


def percent(values: Array) -> list[str]:
    return [f"{100 * value:.1f}" for value in values]
