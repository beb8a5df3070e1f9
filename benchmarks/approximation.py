"""Accuracy with each approximation, beside that of the exact method on the same splits.

    python -m benchmarks.approximation digits|clusters [SELECTOR]...

The digits are each also shifted by a pixel in all eight directions and, for the largest pools, by
half a pixel too.
"""

import sys
from unittest.mock import patch

import numpy as np
from scipy.ndimage import shift

import albench
from albench.analysis import t_test
from albench.feedback import Collector, listening
from albench_plugins.selectors import herding, sampling
from benchmarks.suites.data import clusters, digits

HALF = "half of the rows"
"""These sample only above 100,000 rows; here the limit is lowered."""

CASES = {  # selector: approximation, pool rows, repeats
    "maxherding": ("shortlists", 12_000, 30),
    "uherding": ("shortlists", 12_000, 20),
    "typiclust": ("ten steps", 12_000, 30),
    "kmeans": ("ten steps", 12_000, 30),
    "lapgod": ("approximate neighbours", 12_000, 40),
    "kernel-lapgod": ("rank 256", 4000, 20),
    "ted": (HALF, 12_000, 40),
    "badge": (HALF, 12_000, 40),
    "coreset": (HALF, 12_000, 40),
    "probcover": ("shortlists", 41_000, 16),
    "alnr": ("20,000 rows", 40_000, 12),
    "auto": ("2,000 rows drawn by doubt", 8000, 10),
    "maed": ("4,000 rows", 8000, 8),
}


def shifted_digits(rows):
    X, y = digits()
    steps = np.linspace(-1, 1, 3 if rows < 9 * len(y) else 5)
    moves = [(0, down, right) for down in steps for right in steps]
    images = [shift(X.reshape(-1, 8, 8), move, order=1, mode="grid-constant") for move in moves]
    return np.vstack(images).reshape(-1, 64), np.tile(y, len(moves))


POOLS = {"digits": shifted_digits, "clusters": lambda rows: clusters(max(rows, 12_000) + 4000)}


def main(pool, *names):
    print(f"| selector | approximation | rows | repeats | exact (%) | difference on {pool} |")
    print("|---|---|--:|--:|--:|--:|")
    for name in names or CASES:
        what, rows, repeats = CASES[name]
        data, limit = POOLS[pool](rows), rows // 2 if what == HALF else sampling.STREAMING_ROWS
        with (
            patch.object(sampling, "STREAMING_ROWS", limit),
            patch.object(herding, "NEAR_PAIRS_ROWS", 0),  # or only the first round approximates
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
            f"| {name} | {what} | {rows:,} | {repeats} | {100 * results.scores(exact).mean():.1f} "
            f"| {gap.mean:+.2f} ± {gap.high - gap.mean:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
