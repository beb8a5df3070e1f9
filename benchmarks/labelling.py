"""The figures of docs/status.md and docs/annotators.md, from simulated labelling jobs.

python -m benchmarks.labelling score      # coverage and width of the interval; calibration
python -m benchmarks.labelling suspects   # beside cleanlab, which it needs
python -m benchmarks.labelling stop       # beside the published rules; --held-out for those sets
python -m benchmarks.labelling find       # the guess and the bound of the positives left
python -m benchmarks.labelling scale      # time and memory on 1,000,000 x 64, in --folder
"""

import argparse
import logging
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from albench import Array, Campaign, Data, Rows
from albench.analysis.assessment import Assessment
from albench.analysis.estimates import Evidence, one_hot, tallies
from albench.analysis.learned import as_predictions
from albench.contracts.arrays import take
from albench.preparation.options import ReadOptions
from albench.preparation.sources import Source, load_sources
from albench.registry.catalog import Registry
from albench_plugins import stops
from albench_plugins.suites import POOL_ROWS, Standard

SETS = {
    "score": "satimage adult hypothyroid ag-news cpu-act",
    "suspects": "satimage adult optdigits ag-news segmentation",
    "stop": "adult banana car kr-vs-kp letter magic mushroom optdigits pendigits satimage "
    "segmentation waveform yeast hypothyroid cpu-act pol",
    "find": "review-ace review-nudging review-virus review-wilson",
}
PUBLISHED = (stops.StabilisingPredictions, stops.ClassificationChange, stops.OverallUncertainty)
NEW_ROWS = 3000


@cache
def source_of(name: str) -> Source:
    return load_sources(Registry.installed(), name, ReadOptions())[0]


@dataclass
class Job:
    """A campaign on some rows of a data set. At least 30% are kept back as new rows."""

    campaign: Campaign
    truth: Array
    new_X: Any
    new_y: Array

    @classmethod
    def of(cls, name: str, seed: int, options: argparse.Namespace, **others: Any) -> "Job":
        source = source_of(name)
        data, rng = source.data, np.random.default_rng([options.seed, seed])
        order = rng.permutation(len(data.y))
        if data.groups is not None:  # a group's rows stay together
            order = order[np.argsort(rng.permutation(len(order))[data.groups[order]], stable=True)]
        pool, new = np.split(order, [min(options.rows, int(0.7 * len(order)))])
        own = Data(take(data.X, pool), task=source.task, kind=data.kind)
        campaign = Campaign(own, evaluator=options.evaluator, seed=seed, **others)
        return cls(campaign, data.y[pool], take(data.X, new[:NEW_ROWS]), data.y[new[:NEW_ROWS]])

    def label(self, n: int, audit: int = 0, answers: Array | None = None) -> Rows:
        rows = self.campaign.ask(n, audit=audit)
        self.campaign.tell(rows, (self.truth if answers is None else answers)[rows])
        return rows


def jobs(options: argparse.Namespace, **others: Any) -> Iterator[tuple[str, Job]]:
    for seed in range(options.jobs):
        for name in options.sets:
            yield name, Job.of(name, seed, options, **others)


def as_test(metric: str, predicted: Array, truth: Array) -> Evidence:
    chances = truth if metric == "rmse" else one_hot(truth, truth.max() + 1)
    return Evidence.of_test_rows(metric, tallies(metric, predicted, chances))


def assessed(campaign: Campaign) -> Assessment:
    """What ``status`` rests on. Using it directly spares the fits of the curve."""
    return Assessment(campaign._results.learned, campaign.pool.by_priority(), None, 0)


def calibration_error(confidence: Array, right: Array) -> float:
    return float(np.abs(np.bincount((confidence * 9.999).astype(int), confidence - right)).sum())


def score(options: argparse.Namespace) -> None:
    """Four batches of 50, each with 15 audit rows."""
    records, rng = [], np.random.default_rng(0)
    for name, job in jobs(options):
        for _ in range(4):
            job.label(50, audit=15)
        campaign, assessment = job.campaign, assessed(job.campaign)
        found = assessment.score(metric := assessment.default_metric(campaign._goal))
        assert found
        table, learned = campaign.predictions(), assessment.learned
        predicted, on_new = table["prediction"].to_numpy(copy=True), campaign.predict(job.new_X)
        unlabelled = (table["source"] == "model").to_numpy()
        confidence, right = table["confidence"][unlabelled], (predicted == job.truth)[unlabelled]
        predicted[learned.rows] = campaign._results.labels.decode(as_predictions(learned.held_out))
        on_pool = as_test(metric, predicted, job.truth).value()
        true = as_test(metric, on_new, job.new_y).value()
        record = {
            "set": name,
            "new rows": true,
            "bias, pool": found.value - on_pool,
            "bias, new": found.value - true,
            "covers pool": found.low <= on_pool <= found.high,
            "covers new": found.low <= true <= found.high,
            "width": found.high - found.low,
        }
        for size in (found.rows, 2 * found.rows):
            rows = rng.choice(len(on_new), size, replace=False)
            low, high = as_test(metric, on_new[rows], job.new_y[rows]).interval(rng)
            record[f"random {size}"] = high - low
        if learned.n_classes:
            record["overconfidence"] = confidence.mean() - right.mean()
            record["ECE"] = calibration_error(confidence.to_numpy(), right) / len(right)
        records.append(record)
    show(pd.DataFrame(records))


def suspects(options: argparse.Namespace) -> None:
    """300 labels, a tenth of them changed to another class. Both get the same held-out outputs."""
    from cleanlab.filter import find_label_issues

    records, rng = [], np.random.default_rng(0)
    for name, job in jobs(options):
        classes = job.truth.max() + 1
        is_wrong = rng.random(len(job.truth)) < 0.1
        answers = (job.truth + is_wrong * rng.integers(1, classes, len(is_wrong))) % classes
        for _ in range(4):
            job.label(75, answers=answers)
        ours, learned = np.array(job.campaign.status().suspects, int), job.campaign._results.learned
        chances = np.exp(learned.held_out)
        places = find_label_issues(
            learned.labels,
            chances / chances.sum(axis=1, keepdims=True),
            return_indices_ranked_by="self_confidence",
            n_jobs=1,
        )
        theirs = learned.rows[places]
        both = min(len(ours), len(theirs))
        lists = {
            "ours": ours,
            "cleanlab": theirs,
            "ours, cut": ours[:both],
            "cleanlab, cut": theirs[:both],
        }
        record = {"set": name, "planted": is_wrong[learned.rows].sum()}
        for title, rows in lists.items():
            record |= {title: len(rows), f"{title}: right": is_wrong[rows].sum()}
        records.append(record)
    table = pd.DataFrame(records).groupby("set").sum()
    table.loc["all"] = table.sum()
    for title in lists:
        table[f"{title}: right"] /= table[title]
    print(table.round(3).to_string())


def stop(options: argparse.Namespace) -> None:
    """Batches of 50, up to 1,000 labels. The loss is in points of the metric, or of R²."""
    records = []
    for name, job in jobs(options):
        fired: dict[str, int] = {}
        curve = trace(job, fired)
        end = max(curve)
        for rule in ("status", *(each.__name__ for each in PUBLISHED)):
            at = fired.get(rule, end)
            lost = 100 * (curve[end] - curve[at])
            records.append(
                {"set": name, "rule": rule, "stops": at < end, "saved": 1 - at / end, "lost": lost}
            )
    table = pd.DataFrame(records).assign(**{"lost under 1": lambda each: each["lost"] < 1})
    print(table[table["rule"] == "status"].drop(columns="rule").groupby("set").mean().round(2))
    print(table.drop(columns="set").groupby("rule").mean().round(3))


def trace(job: Job, fired: dict[str, int]) -> dict[int, float]:
    """The score on new rows by the number of labels. Notes where each rule first says stop."""
    campaign, curve = job.campaign, {}
    rules = [rule() for rule in PUBLISHED if job.truth.dtype.kind != "f"]
    while len(campaign.pool.labeled) + 50 <= min(1000, len(job.truth)):
        job.label(50)
        size, pool = len(campaign.pool.labeled), campaign.pool
        if not pool.has_model:
            continue
        curve[size] = quality(campaign.predict(job.new_X), job.new_y)
        if "status" not in fired and assessed(campaign).is_settled():
            fired["status"] = size
        for rule in rules:
            if type(rule).__name__ not in fired and rule.should_stop(pool):
                fired[type(rule).__name__] = size
    return curve


def quality(predicted: Array, truth: Array) -> float:
    if truth.dtype.kind == "f":
        return float(1 - np.mean((predicted - truth) ** 2) / truth.var())
    is_skewed = np.bincount(truth).max() >= 0.8 * len(truth)
    return as_test("balanced_accuracy" if is_skewed else "accuracy", predicted, truth).value()


def find(options: argparse.Namespace) -> None:
    """The status after 100, 200, 400 and 800 labels, in batches of 50."""
    records = []
    for _, job in jobs(options, goal="find", positive=1):
        for size in range(50, 801, 50):
            job.label(50)
            if size in (100, 200, 400, 800) and (search := job.campaign.status().search):
                left = job.truth.sum() - search.found
                guess = np.nan if search.likely_left is None else search.likely_left
                record = {"set": size, "left": left, "guess": guess, "error": abs(guess - left)}
                records.append(
                    record | {"bound": search.most_left, "holds": left <= search.most_left}
                )
    show(pd.DataFrame(records))


def scale(options: argparse.Namespace) -> None:
    """Each command as a whole process, with default threads and 5,000 labels."""
    rng, folder = np.random.default_rng(0), Path(options.folder)
    y = rng.integers(10, size=options.rows)
    X = rng.normal(size=(options.rows, 64)) + 0.5 * rng.normal(size=(10, 64))[y]
    rows = rng.choice(options.rows, 5000, replace=False)
    audit = {"purpose": np.where(np.arange(5000) < 500, "audit", ""), "audit weight": 1}
    folder.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"row": rows, "label": y[rows], **audit}).to_csv(folder / "batch.csv", index=False)
    np.save(folder / "pool.npy", X)
    if options.csv:
        pd.DataFrame(X.round(4)).add_prefix("x").to_csv(folder / "pool.csv", index=False)
    del X
    for command in ("select -n 100 --audit 20 -o out.csv", "status", "predict -o out.csv"):
        (folder / "out.csv").unlink(missing_ok=True)
        file = "pool.csv" if options.csv else "pool.npy"
        words = [*command.split(), file, "--labels", "batch.csv", "-e", options.evaluator]
        began = time.perf_counter()
        child = subprocess.Popen([sys.executable, "-m", "albench", *words], cwd=folder)
        _, code, used = os.wait4(child.pid, 0)
        wall, cpu, size = time.perf_counter() - began, sum(used[:2]), used.ru_maxrss / 1e6
        print(f"{command}: {wall:.0f} s, {cpu:.0f} s of CPU, {size:.1f} GB, exit {code}")


def show(table: Any) -> None:
    means = table.groupby("set").mean()
    means.loc["all"] = table.drop(columns="set").mean()
    print(f"{means.round(3).to_string()}\n{len(table)} cases")


def main() -> None:
    parts = {each.__name__: each for each in (score, suspects, stop, find, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--held-out", action="store_true", help="the suite's held-out sets")
    parser.add_argument("--jobs", type=int, help="simulated jobs on each set")
    parser.add_argument("--rows", type=int, help="the largest pool")
    parser.add_argument("--evaluator", default="auto")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", default="albench-results/scale")
    parser.add_argument("--csv", action="store_true", help="scale: a table, not an array")
    options = parser.parse_args()
    part = options.part
    options.jobs = options.jobs or {"score": 40, "suspects": 4}.get(part, 2)
    usual = {"scale": 1_000_000, "stop": 2000, "find": 2000}.get(part, 1000)
    options.rows = options.rows or (POOL_ROWS if options.held_out else usual)
    options.sets = options.sets or SETS.get(part, "").split()
    if options.held_out:
        options.sets = [each.dataset for each in Standard("held-out").members()]
    logging.getLogger("albench").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "The number of unique classes")
    with threadpool_limits(1):
        parts[part](options)


if __name__ == "__main__":
    main()
