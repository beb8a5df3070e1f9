"""What users wait for, at real sizes. asv and ``benchmarks.everyday`` both time it.

Each function sets some work up and returns it as a callable, which may return a remark. It may
write to ``folder``. With ``small`` the work is a token amount, enough to load and compile its code.
The work keeps to the public interface, so that an earlier release can do it too.
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import albench

from .data import POOLS, clusters, digits

THREADS = {"all": os.cpu_count(), "one": 1}
POOL_ROWS = (2000, 48_000)
"""The sizes at which every selector and learner is timed."""
LAPGOD = "lapgod[alpha=0.01,beta=0.001,neighbors=2]"


@contextmanager
def on_threads(name):
    """This reaches the libraries that are loaded, and the processes that are started."""
    count = THREADS[name]
    variables = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(count))
    with threadpool_limits(count), patch.dict(os.environ, variables):
        yield


def first_labels(y, count):
    """NaN for all other rows."""
    return np.where(np.arange(len(y)) < count, y, np.nan)


def real_rows(name, folder, small):
    """A data set's features and labels, shuffled. They are kept, so that all get the same."""
    if small:
        return tuple(each[:400] for each in digits())
    if not (path := folder / f"{name}.npz").exists():
        from .driving import prepared

        X, y = prepared(name)
        order = np.random.default_rng(0).permutation(len(y))
        np.savez(path, X=X[order], y=y[order])
    return tuple(np.load(path).values())


def batch(selector, folder, small, rows, picks, labels=0, pool=clusters, **options):
    """One call of ``select``."""
    if small:
        rows, picks, labels = 300, 5, min(labels, 40)
    X, y = pool(rows)
    options |= {"y": first_labels(y, labels), "task": "classification"} if labels else {}

    def work():
        albench.select(X, picks, selector, **options)

    return work


def many_classes(count, folder, small):
    """100 picks from 10,000 rows, of which 3,000 have labels."""

    def pool(rows):
        rng, y = np.random.default_rng(0), np.arange(rows) % count
        return rng.normal(size=(rows, 64)) + rng.normal(size=(count, 64))[y], y

    return batch("auto", folder, small, 10_000, 100, 3000, pool)


def ten_rounds(selector, evaluator, folder, small):
    """2,500 of 7,000 rows of banking77. The remark is a linear model's accuracy on the others."""
    from sklearn.linear_model import RidgeClassifier

    (X, y), size = real_rows("banking77", folder, small), 2 if small else 250
    rows, options = 300 if small else 7000, {"scale": "none", "task": "classification"}

    def work():
        known = np.full(rows, np.nan)
        if hasattr(albench, "Campaign"):
            campaign = albench.Campaign(X[:rows], selector, evaluator, **options)
            for _ in range(10):
                campaign.tell(picks := campaign.ask(size), y[picks])
                known[picks] = y[picks]
        else:  # the first release
            for _ in range(10):
                picks = albench.select(X[:rows], size, selector, y=known, **options)
                known[picks] = y[picks]
        picks = np.flatnonzero(~np.isnan(known))
        return f"{RidgeClassifier().fit(X[picks], y[picks]).score(X[rows:], y[rows:]):.1%}"

    return work


def letters(labels, folder, small):
    """A pool of 14,000 letters, the rows of it that have labels, all labels, and 6,000 new rows."""
    (X, y), rows = real_rows("letter", folder, small), 300 if small else 14_000
    return X[:rows], np.arange(min(labels, rows)), y, X[rows:]


def fit_and_predict(labels, folder, small):
    """The learner ``auto``, once the pool's graph is built."""
    X, rows, y, new = letters(labels, folder, small)
    pool = albench.testing.make_pool(X, first_labels(y[: len(X)], 50), evaluator="auto")
    pool.model()

    def work():
        pool.fit(rows, y[rows]).predict(new)

    return work


def learning(evaluator, rows, folder, small):
    """A new campaign's predictions for its pool, in which one row in sixteen has a label."""
    X, y = clusters(300 if small else rows)
    known = first_labels(y, max(60, len(y) // 16))

    def work():
        albench.Campaign(X, evaluator=evaluator, y=known, task="classification").predict()

    return work


def selection(selector, rows, folder, small):
    """200 picks, after 300 labels."""
    return batch(selector, folder, small, rows, 200, 300, evaluator="logistic")


def command(folder, *arguments):
    """A whole process, piped. The remark has its peak memory, and its longest wait for a line."""

    def work():
        line = [sys.executable, "-m", "albench", *map(str, arguments)]
        moments, said = [time.perf_counter()], []
        process = subprocess.Popen(
            line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        for text in process.stdout:
            moments.append(time.perf_counter())
            said.append(text)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError("".join(said))
        silence = np.diff([*moments, time.perf_counter()]).max()
        return f"{usage.ru_maxrss / 1e6:.1f} GB, silent for {silence:.0f} s at most"

    return work


def on_a_million(arguments, folder, small):
    """A Parquet file of 1,000,000 x 64, with 5,000 labels."""
    if not (path := folder / ("few.parquet" if small else "million.parquet")).exists():
        X, y = clusters(300 if small else 1_000_000)
        labels = pd.Categorical.from_codes(y, [f"class {k}" for k in range(20)])
        labels[60 if small else 5000 :] = None
        pd.DataFrame(X, copy=False).add_prefix("x").assign(label=labels).to_parquet(path)
    name, *options = arguments.split()
    return command(folder, name, path, *options)


def search(folder, small):
    """500 labels of a review, one at a time, from start-up to the report."""
    data, labels = ("wine", 20) if small else ("review-wilson", 500)
    study = f"compare -d {data} -s auto --goal find --batch 1 --budgets {labels} --repeats 1"
    return lambda: command(folder, *study.split(), "--out", time.time_ns())()


def annotator_loop(folder, small):
    """A study in which ``activelab`` puts 1,000 questions to several annotators."""
    options = {"budgets": [20, 40] if small else "100:1000:100", "repeats": 1, "jobs": 1}

    def work():
        albench.compare("iris" if small else "digits", "activelab", oracle="annotators", **options)

    return work


def _lapgod(rows):
    pool = partial(clusters, features=48)
    return partial(batch, LAPGOD, rows=rows, picks=100, pool=pool, scale="none")


def _wide(selector, pool):
    return partial(batch, selector, rows=20_000, picks=100, pool=POOLS[pool], scale="none")


SELECTING = {
    "lapgod, 2,000 x 48": _lapgod(2000),
    "lapgod, 20,000 x 48": _lapgod(20_000),
    "auto, 500 of 5,000": partial(batch, "auto", rows=5000, picks=500),
    "auto, 5,000 of 50,000": partial(batch, "auto", rows=50_000, picks=5000),
    "auto, 100 classes": partial(many_classes, 100),
    "auto, 1,000 classes": partial(many_classes, 1000),
    "alnr, 20,000 text rows": _wide("alnr", "text"),
    "probcover, 20,000 embeddings": _wide("probcover", "embeddings"),
}
LEARNING = {
    f"learner auto, {labels:,} labels": partial(fit_and_predict, labels)
    for labels in (100, 1000, 10_000)
}
LOOPS = {
    "auto, ten rounds": partial(ten_rounds, "auto", "logistic"),
    "auto and its learner, ten rounds": partial(ten_rounds, "auto", "auto"),
    "uherding, ten rounds": partial(ten_rounds, "uherding", "logistic"),
    "several annotators": annotator_loop,
}
COMMANDS = {
    "select, a million rows": partial(on_a_million, "select -n 100"),
    "status, a million rows": partial(on_a_million, "status"),
    "predict, a million rows": partial(on_a_million, "predict -o all.csv --force"),
    "find, 500 labels": search,
}
