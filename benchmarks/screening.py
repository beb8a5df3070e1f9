"""The figures of docs/finding.md and docs/stopping.md.

    python -m benchmarks.screening loss --asreview PATH [--held-out]
    python -m benchmarks.screening speed --asreview PATH
    python -m benchmarks.screening stopping

PATH is the Python of an environment with asreview 3.0.8, which needs pandas below 3.
``stopping`` needs the package buscarpy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd

import albench
from albench import numerics as nx
from albench.contracts.protocol import Draw
from albench.experiment.campaign import BaseCampaign, Problem
from albench.preparation.features import Preparation
from albench_datasets.reviews import DATASETS
from albench_plugins.goals import Find
from albench_plugins.selectors.screening import Screening

DEVELOPMENT = ["review-ace", "review-nudging", "review-virus", "review-wilson"]
HELD_OUT = ["review-kitchenham", "review-adhd", "review-nsaids"]
KNOWN = "whole[known=1]"
SIMULATE = """
import sys
from asreview.simulation import cli

class Recorded(cli.Simulate):
    def review(self):
        super().review()
        self._results["record_id"].to_json("order.json", orient="values")

cli.Simulate = Recorded
cli._cli_simulate(sys.argv[1:])
"""
"""``asreview simulate``. Its own way to keep the order, a project file, would slow it down."""


def load(name):
    data = DATASETS[name]().load()
    return data.X.astype(pd.StringDtype()), data.y == "included"


def process_seconds(folder, *command):
    """Of a whole process, which works in this folder."""
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def our_orders(name, selector, repeats, budget="100%"):
    """For each repeat, the rows in the order of reading; the first two were known."""
    settings = {"goal": "find", "protocol": KNOWN, "batch": 1, "budgets": budget, "jobs": 1}
    answers = albench.compare(name, selector, repeats=repeats, **settings).answers()
    return [
        log.row.to_numpy() for _, log in answers[answers.selector == selector].groupby("repeat")
    ]


def their_run(options, name, known):
    """ASReview's default, ELAS u4, until its last positive: its order, and its seconds."""
    kept = options.keep / f"{name}-{known[0]}-{known[1]}.json"
    if not kept.exists():
        papers, included = load(name)
        with tempfile.TemporaryDirectory() as folder:
            table, written = Path(folder, "papers.csv"), Path(folder, "order.json")
            papers.assign(label_included=included.astype(int)).to_csv(table, index=False)
            arguments = [table, "--ai", "elas_u4", "--seed", 0, "--prior-idx", *known]
            seconds = process_seconds(folder, options.asreview, "-c", SIMULATE, *arguments)
            kept.write_text(json.dumps([json.loads(written.read_text()), seconds]))
    order, seconds = json.loads(kept.read_text())
    assert set(order[:2]) == set(known)
    return np.array(order), seconds


def loss(order, included):
    """ASReview's definition, which leaves out the two known rows."""
    hits = included[order[2:]]
    assert hits.sum() == included.sum() - 1
    return np.cumsum(~hits)[hits].mean() / ((~included).sum() - 1)


def compare_losses(options):
    ratios = []
    for name in options.review or (HELD_OUT if options.held_out else DEVELOPMENT):
        included, orders = load(name)[1], our_orders(name, "auto", options.repeats)
        ours = np.mean([loss(order, included) for order in orders])
        theirs = np.mean([loss(their_run(options, name, o[:2])[0], included) for o in orders])
        ratios.append(ours / theirs)
        print(f"{name}: auto {ours:.2%}, ASReview {theirs:.2%}, ratio {ratios[-1]:.2f}", flush=True)
    print(f"geometric mean of the ratios: {np.exp(np.log(ratios).mean()):.3f}")


def compare_speeds(options):
    """Both make as many picks as ASReview needs, one at a time. Only albench writes a report."""
    for name in options.review or DEVELOPMENT:
        order, theirs = their_run(options, name, our_orders(name, "random", 1, budget=3)[0][:2])
        with tempfile.TemporaryDirectory() as folder:
            ours = process_seconds(
                folder,
                *(sys.executable, "-m", "albench", "compare", "-d", name, "-s", "auto"),
                *("--goal", "find", "--protocol", KNOWN, "--batch", 1, "--budgets", len(order)),
                *("--repeats", 1, "--jobs", 1, "--out", Path(folder, "run")),
            )
        times = f"albench {ours:.1f} s, ASReview {theirs:.1f} s, ratio {theirs / ours:.1f}"
        print(f"{name}, {len(order):,} labels: {times}", flush=True)


class Tabled(Screening):
    """``auto`` under find, with its kernels worked out once for all the runs of a review."""

    def __init__(self, pool):
        super().__init__()
        self.scores(pool)
        for ranker in self._rankers:
            ranker._similarity = (
                ranker._similarity(np.arange(len(pool.priority))).copy().__getitem__
            )


def search(problem, included, selector, repeat):
    """Whether each row is positive, in the order of a run from no labels, in the goal's rounds."""
    campaign = BaseCampaign(problem, selector, None, Draw(0, repeat))
    while campaign.pool.labels.sum() < included.sum():
        n = min(Find().batch(len(campaign.answers)), len(campaign.pool.candidates))
        rows, annotators = campaign.questions(n)
        campaign.record(rows, annotators, included[rows])
    return included[np.concatenate([campaign.answers.rows, campaign.pool.candidates])]


def first_stop(hits, strict):
    """After how many labels the test fires, if it is consulted after every single one."""

    def fires(at):
        return nx.recall_reached(hits[:at], len(hits) - at, strict=strict)

    # The p-value falls with each negative, so it is lowest just before a positive.
    ends = [*np.flatnonzero(hits), len(hits)]
    start, end = next(pair for pair in pairwise([0, *ends]) if fires(pair[1]))
    return start + 1 + bisect_left(range(start + 1, end), True, key=fires)


def check_stopping(options):
    from buscarpy import calculate_h0

    records, gaps = [], []
    for name in options.review or DEVELOPMENT:
        papers, included = load(name)
        preparation = Preparation("table", "auto")
        X, terms = preparation.fit_transform(papers), preparation.terms(papers)
        problem = Problem(X, "classification", 2, 1, terms=lambda terms=terms: terms)
        auto = Tabled(BaseCampaign(problem, None, None, Draw(0, 0)).pool)
        for repeat in range(options.runs):
            shuffled = np.random.default_rng(repeat).permutation(included)
            orders = {"auto": search(problem, included, auto, repeat), "random": shuffled}
            for (selector, hits), strict in product(orders.items(), (True, False)):
                at = first_stop(hits, strict)
                missed = hits[:at].sum() < 0.95 * hits.sum()
                records.append((selector, strict, name, missed, at / len(hits)))
            seen = orders["auto"][: len(X) * (repeat + 1) // (options.runs + 1)]
            theirs = np.nan_to_num(calculate_h0(seen.astype(int), len(X)))  # NaN if H0 cannot be
            gaps.append(abs(theirs - nx.recall_p_value(seen, len(X) - len(seen))))
    table = pd.DataFrame(records, columns=["selector", "strict", "review", "missed", "read"])
    for keys in (["selector", "strict", "review"], ["selector", "strict"]):
        print(table.groupby(keys).agg({"missed": ["sum", "count"], "read": "mean"}).round(3))
    print(f"largest difference from buscarpy in {len(gaps)} p-values: {max(gaps):.1e}")


if __name__ == "__main__":
    tasks = {"loss": compare_losses, "speed": compare_speeds, "stopping": check_stopping}
    parser = argparse.ArgumentParser()
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--asreview", type=lambda path: Path(path).absolute())
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--review", action="append")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--runs", type=int, default=50, help="of each review, for stopping")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep ASReview's runs")
    with tempfile.TemporaryDirectory() as scratch:
        options = parser.parse_args()
        options.keep = options.keep or Path(scratch)
        tasks[options.task](options)
