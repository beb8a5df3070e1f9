"""Time albench beside its peers, in one run and on one thread.

    python -m benchmarks.peers [selectors wide designs alnr scale reading process]

Each measurement runs in a process of its own, after a warm-up on a small pool, so imports and
compilation count for neither side. Memory is the growth of that process's peak.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra
from tests import textbook
from threadpoolctl import threadpool_limits

from albench import numerics as nx
from albench_plugins.selectors.alnr import geometry
from albench_plugins.selectors.alnr.solver import Reconstruction
from benchmarks import rivals
from benchmarks.suites.data import POOLS, clusters, digits
from benchmarks.suites.driving import SELECTORS, accuracy, choose, prepared
from benchmarks.timing import head, show, timed

ALBENCH = [sys.executable, "-m", "albench"]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(function, *arguments).result()


def picking(chooser, name, rows, rounds=1, pool="clusters"):
    chooser(name, *POOLS[pool](300))
    X, y = POOLS[pool](rows)
    with threadpool_limits(1):
        run = timed(lambda: chooser(name, X, y, rounds))
    return run._replace(result=(run.result, accuracy(X, y, run.result)))


def versus(name, peers, rows, rounds=1, pool="clusters"):
    ours = apart(picking, choose, name, rows, rounds, pool)
    for peer in peers:
        theirs = apart(picking, peer, name, rows, rounds, pool)
        same = np.array_equal(ours.result[0], theirs.result[0])
        agreement = "same picks" if same else f"{ours.result[1]:.1%} / {theirs.result[1]:.1%}"
        show(
            name.partition("[")[0],
            f"{rows:,} {pool}, {rounds} x {100 // rounds}",
            peer.__name__,
            f"{ours.seconds:.3g} / {theirs.seconds:.3g}",
            f"{theirs.seconds / ours.seconds:.1f}x",
            f"{ours.megabytes:,.0f} / {theirs.megabytes:,.0f}",
            agreement,
        )


VERSUS = (
    "selector",
    "pool, rounds",
    "peer",
    "seconds, ours / theirs",
    "ratio",
    "MB",
    "picks or accuracy",
)


def selectors():
    head(*VERSUS)
    for rounds in (1, 10):
        for rows in (2000, 20_000):
            versus("maxherding", [rivals.skactiveml, rivals.apricot], rows, rounds)
            versus("probcover", [rivals.skactiveml], rows, rounds)
        for name in ("badge", "typiclust", "coreset", "margin"):
            versus(name, [rivals.skactiveml], 20_000, rounds)


def wide():
    head(*VERSUS)
    for name in ("maxherding", "probcover", "badge", "typiclust", "coreset", "margin"):
        versus(name, [rivals.skactiveml], 4000, 1, "embeddings")
        if name != "badge":  # the peer's gradients would take 6 GB
            versus(name, [rivals.skactiveml], 2000, 1, "text")


def designs():
    head(*VERSUS)
    spec = "lapgod[alpha=0.01,beta=0.1]"
    for rounds in (1, 10):
        for name in (spec, f"kernel-{spec[:-1]},gamma={1 / 64}]"):
            versus(name, [rivals.table], 2000, rounds)
    for rows in (2000, 20_000):
        print(f"lapgod at {rows:,} rows: {passes(spec, rows):.1f} passes over the data a pick")


def passes(spec, rows):
    """Rows of the factor that are read, in whole factors a pick."""
    read, engine = [0], nx.FactorPosterior

    class Counting(engine):
        def _block(self, some, columns):
            is_pass = columns is None or 6 * len(columns) >= rows
            read[0] += len(some) + (rows if is_pass else len(columns))
            return super()._block(some, columns)

        def _gwg_column(self, row, g):
            read[0] += rows
            return super()._gwg_column(row, g)

        def _restart(self, F):
            read[0] += 4 * rows  # a fold, the variances, and two for the summed variances
            super()._restart(F)

    nx.FactorPosterior = Counting
    try:
        choose(spec, *clusters(rows))
    finally:
        nx.FactorPosterior = engine
    return read[0] / rows / 100


def alnr_pair(pool):
    """Both solve one problem from the graph on; the descent stops within 1e-6 of our objective."""
    X = nx.lifted(digits()[0][:1000] if pool == "digits" else clusters(1000)[0], 8)
    neighbors, lengths = nx.nearest_neighbors(X, 5, np.arange(1000))
    graph, mu, lam = (
        geometry.weighted_graph(neighbors, lengths),
        0.8 / np.median(lengths[:, -1]),
        np.full(1000, 5.0),
    )

    def ours():
        cost = geometry.pairs_in_reach(geometry.geodesic(graph, 2 / mu), 1000, 2 / mu, None, True)
        problem = Reconstruction(X, mu * cost)
        problem.solve(lam, 1e-7)
        return problem.objective(lam)

    with threadpool_limits(1):
        goal, began = ours() * (1 + 1e-6), time.perf_counter()
        D, unclocked = dijkstra(graph), 0
        for sweeps, A in enumerate(textbook.alnr_block_descent(X, D, mu, 5.0, 10_000), 1):  # noqa: B007
            paused = time.perf_counter()
            reached = textbook.alnr_objective(X, A, D, mu, 5.0) <= goal
            unclocked += time.perf_counter() - paused
            if reached:
                break
        theirs = time.perf_counter() - began - unclocked
        return timed(ours).seconds, theirs, sweeps


def alnr():
    head("alnr, 1,000 rows", "ours (s)", "block descent (s)", "its sweeps", "ratio")
    for pool in ("clusters", "digits"):
        ours, theirs, sweeps = apart(alnr_pair, pool)
        show(pool, ours, theirs, sweeps, f"{theirs / ours:.0f}x")


def at_scale(name):
    choose(name, *clusters(300), picks=5)
    pools = [("clusters", 20_000), ("clusters", 200_000), ("embeddings", 20_000), ("text", 20_000)]
    with threadpool_limits(1):
        return [timed(partial(choose, name, *POOLS[pool](rows)), runs=1) for pool, rows in pools]


def scale():
    head("selector", "20,000", "200,000", "ratio", "MB at 200,000", "embeddings", "text")
    for name in SELECTORS:
        small, large, *wide = apart(at_scale, name)
        growth = f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes:,.0f}"
        show(name, small.seconds, large.seconds, *growth, *(each.seconds for each in wide))


def command(arguments, **options):
    """The seconds of a whole process."""
    began = time.perf_counter()
    subprocess.run(arguments, check=True, capture_output=True, **options)
    return time.perf_counter() - began


def reading_with(reader, path):
    reader(path.with_stem("small"))
    return timed(lambda: len(reader(path)))


def reading():
    head("500,000 x 50 CSV", "ours (s)", "pandas.read_csv (s)", "ratio", "memory / array")
    with tempfile.TemporaryDirectory() as folder:
        X, y = clusters(500_000, 50)
        for kind, values in (
            ("6 decimals", X.round(6)),
            ("17 digits", X),
            ("whole numbers", (100 * X).astype(int)),
        ):
            frame, path = (
                pd.DataFrame(values).add_prefix("x").assign(label=y),
                Path(folder, "large.csv"),
            )
            frame.to_csv(path, index=False)
            frame[:100].to_csv(path.with_stem("small"), index=False)
            ours, theirs = (apart(reading_with, reader, path) for reader in (prepared, pd.read_csv))
            show(
                kind,
                ours.seconds,
                theirs.seconds,
                ours.seconds / theirs.seconds,
                ours.megabytes * 1e6 / X.nbytes,
            )


def process():
    head("whole processes", "ours (s)", "theirs (s)", "ratio")

    def study(*options):
        with tempfile.TemporaryDirectory() as out:
            return command([*ALBENCH, "compare", *options, "--out", out], env=ONE_THREAD)

    def pair(what, ours, theirs, runs):
        ours, theirs = np.min([(ours(), theirs()) for _ in range(runs)], axis=0)
        show(what, ours, theirs, f"{theirs / ours:.2f}x")

    def python(code):
        return command([sys.executable, "-c", code], env=ONE_THREAD)

    names = ("margin", "badge", "coreset", "typiclust", "probcover", "maxherding")
    seven = [*(f"-s{name}" for name in names), "--repeats=5", "--budgets=10:100:10", "--jobs=1"]
    loop = "from benchmarks.rivals import study; study()"
    pair(
        "compare, against a scikit-activeml loop", partial(study, *seven), partial(python, loop), 2
    )
    importing = partial(python, "import sklearn.linear_model")
    pair(
        "--help, against importing scikit-learn",
        lambda: command([*ALBENCH, "--help"]),
        importing,
        5,
    )
    pair(
        "two jobs, against one",
        *(partial(study, "--repeats=20", f"--jobs={jobs}") for jobs in (2, 1)),
        1,
    )
    with tempfile.TemporaryDirectory() as out:
        thousand = [
            *ALBENCH,
            "compare",
            "-diris",
            "-sted",
            "-smargin",
            "--repeats=250",
            "--out",
            out,
        ]
        first, again = command(thousand), command(thousand)
        show("1,000 stored cells, against running them", again, first, f"{first / again:.2f}x")


if __name__ == "__main__":
    every = selectors, wide, designs, alnr, scale, reading, process
    parts = {part.__name__: part for part in every}
    for name in sys.argv[1:] or parts:
        parts[name]()
