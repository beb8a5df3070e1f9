"""A quick harness for work on ``auto``: pairs of a selector and an evaluator, on development sets.

    python -m benchmarks.development random/logistic random/auto auto/auto --sets letter pima

It prints each pair's mean score over the curve, and how many times fewer labels it needs for the
first pair's final score; 1 if it never gets there. ``--keep`` keeps every curve in a folder: after
a change, give the pair a new tag, as in ``auto/auto#wider``.
"""

import argparse
import logging
import warnings

import joblib
import numpy as np
import pandas as pd

from benchmarks.curves import MEMBERS, Setting, curve, labels_needed

SCREEN = """
    adult ag-news banana banking77 car connect-4 hypothyroid kr-vs-kp labelme letter magic
    music-genre optdigits pendigits pima satimage segmentation shuttle waveform yeast"""


def arguments():
    allowed = [name for name, member in MEMBERS.items() if not member.held_out]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", nargs="+", metavar="SELECTOR/EVALUATOR")
    parser.add_argument("--sets", nargs="+", default=SCREEN.split(), choices=allowed, metavar="SET")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1], help="0 is the published one")
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--labels", type=int, default=300)
    parser.add_argument("--initial", type=int, default=0)
    parser.add_argument("--oracle", default="exact")
    parser.add_argument("--scenario", default="")
    parser.add_argument("--keep", metavar="FOLDER", help="where curves are kept between runs")
    return vars(parser.parse_args())


def main(pairs, sets, seeds, keep, **options):
    run = joblib.Memory(keep, verbose=0).cache(curve)
    means, saved, seconds = {}, {}, pd.Series(0.0, pairs)
    for name in sets:
        curves = 0
        for seed in seeds:
            setting = Setting(seed, test_rows=2000, **options)
            found = {pair: run(pair, name, setting) for pair in pairs}
            curves += pd.DataFrame({pair: each[0] for pair, each in found.items()}) / len(seeds)
            seconds += [each[2] for each in found.values()]
        needed = curves.apply(labels_needed, args=(curves[pairs[0]],))
        means[name], saved[name] = curves.mean(), np.maximum(curves.index[-1] / needed, 1)
    means, saved = pd.DataFrame(means).T, pd.DataFrame(saved).T
    ranks = means.rank(axis=1, ascending=False).mean()
    means.loc["mean"], saved.loc["geometric mean"] = means.mean(), np.exp(np.log(saved).mean())
    means.loc["mean rank"], means.loc["CPU seconds"] = ranks, seconds
    print(means.round(2).to_string(), saved.round(1).to_string(), sep="\n\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    main(**arguments())
