"""Accuracy with each approximation, beside that of the exact method on the same splits.

    python -m benchmarks.approximation

The pool is the digits, each also shifted by a pixel in all eight directions.
"""

import sys
from unittest.mock import patch

import numpy as np
from scipy.ndimage import shift

import albench
from albench.analysis import t_test
from albench.feedback import Collector, listening
from albench_plugins.selectors import sampling
from albench_plugins.selectors.alnr import selector as alnr
from benchmarks.suites.data import digits

CASES = {  # selector: approximation, pool rows, repeats
    "auto": ("2,000 rows drawn by doubt", 5000, 10),
    "uherding": ("4,000 rows", 6000, 10),
    "maxherding": ("4,000 rows", 10_000, 20),
    "probcover": ("4,000 rows", 10_000, 20),
    "typiclust": ("4,000 rows or more", 12_000, 10),
    "lapgod": ("approximate neighbours", 12_000, 20),
    "kernel-lapgod": ("rank-256 kernel", 4000, 20),
    "maed": ("4,000 rows", 5000, 6),
    "ted": ("half of the rows", 12_000, 20),
    "badge": ("half of the rows", 12_000, 20),
    "coreset": ("half of the rows", 12_000, 20),
    "alnr": ("half of the rows", 8000, 10),
}


def shifted_digits():
    X, y = digits()
    moves = [(0, down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    return np.vstack(
        [shift(X.reshape(-1, 8, 8), move, order=0).reshape(-1, 64) for move in moves]
    ), np.tile(y, 9)


def main(names):
    data = shifted_digits()
    print(
        "| selector | approximation | pool | exact (%) | approximate - exact |",
        "|---|---|--:|--:|--:|",
        sep="\n",
    )
    for name in names or CASES:
        what, rows, repeats = CASES[name]
        # The limits of 100,000 and 20,000 rows are lowered to where the exact method is quick.
        limit = rows // 2 if what.startswith("half") else 10**6
        with (
            patch.object(sampling, "STREAMING_ROWS", limit),
            patch.object(alnr, "EXACT_ROWS", limit),
            listening(Collector()),
        ):
            results = albench.compare(
                data,
                [name, exact := f"{name}[exact=true]"],
                protocol=f"holdout[test={1 - rows / len(data[1])}]",
                budgets="100:500:100",
                repeats=repeats,
                jobs=1,
            )
        gap = t_test(100 * (results.scores(name) - results.scores(exact)).mean(axis=1))
        print(
            f"| {name} | {what} | {rows:,} | {100 * results.scores(exact).mean():.1f} "
            f"| {gap.mean:+.2f} ± {gap.high - gap.mean:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
