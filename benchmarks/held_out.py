"""The figures of docs/savings.md, on the standard suite's held-out sets. Tune nothing on them.

python -m benchmarks.held_out saving regression selector pairs learner hard all-labels --keep FOLDER

It needs the extra ``embed``, and about two hours of CPU. Empty the folder after any change to the
code. The real crowds and ``all-labels`` are development sets, since no held-out set is like them.
"""

import argparse
import logging
import warnings

import joblib
import numpy as np
import pandas as pd

from albench_plugins.suites import Quick, Standard
from benchmarks import curves
from benchmarks.curves import MEMBERS, Setting, labels_needed

COLD, WARM = Setting(), Setting(initial=10)
BOTH_STARTS = [Setting(repeat=k, initial=initial) for k in range(2) for initial in (0, 10)]
LEARNERS = ("logistic", "rbf-svm", "forest", "boosting")
RANKED = ("random", *Quick.references.selectors)
"""Every selector on the leaderboard."""


def mean_curves(pairs, name, settings):
    tables = [{pair: curve(pair, name, each)[0] for pair in pairs} for each in settings]
    return sum(map(pd.DataFrame, tables)) / len(tables)


def savings(found, comparisons):
    """How many times fewer labels than the reference's last budget, and than it needs itself.

    The second, strict figure is the one that ``compare`` gives and the manual quotes.
    A curve that never reaches the reference's last score counts as if it did at the last budget.
    """
    row, last = {}, found.index[-1]
    for title, (ours, reference) in comparisons.items():
        needed, usual = (labels_needed(found[each], found[reference]) for each in (ours, reference))
        row[title] = last / min(needed, last)
        row[f"{title}, strictly"] = usual / min(needed, last)
        row[f"{title}, reached"] = needed < np.inf
    return row


def show_savings(rows):
    table = pd.DataFrame(rows).T.astype(float)
    counts = table.columns.str.endswith("reached")
    table.loc["together"] = np.where(counts, table.sum(), np.exp(np.log(table).mean()))
    print(table.round(2).to_string())


def show_scores(rows):
    table = pd.DataFrame(rows).T
    table.loc["mean"], table.loc["mean rank"] = table.mean(), table.rank(1, ascending=False).mean()
    print(table.round(2).to_string())


def saving(sets, neutral="logistic"):
    """Against random labels and a linear model, and split into the learner and the selection."""
    usual = f"random/{neutral}"
    comparisons = {
        "both": ("auto/auto", usual),
        "learner": ("random/auto", usual),
        "selector": ("auto/auto", "random/auto"),
        f"selector with {neutral}": (f"auto/{neutral}", usual),
    }
    pairs = [usual, "random/auto", f"auto/{neutral}", "auto/auto"]
    found = {name: mean_curves(pairs, name, BOTH_STARTS) for name in sets}
    show_savings({name: savings(each, comparisons) for name, each in found.items()})


def regression(_):
    saving(held_out(regression=True), "ridge")


def selector(sets):
    """Mean scores over the curve under the learner ``auto``. ``refine`` is slow: one repeat."""
    pairs = [f"{each}/auto" for each in ("auto", "uherding", "margin", "random")]
    for settings in (BOTH_STARTS[::2], BOTH_STARTS[1::2]):
        show_scores({name: mean_curves(pairs, name, settings).mean() for name in sets})
    for start in (COLD, WARM):
        every = [*pairs, "refine/auto"]
        show_scores({name: mean_curves(every, name, [start]).mean() for name in sets})


def pairs(sets):
    """Against the pair of a rival and an ordinary learner that has the best mean score.

    Two rivals try every learner. The others get ``logistic``, which suits those two best.
    """
    others = [f"{each}/logistic" for each in Standard.references.selectors if each != "auto"]
    others += [f"{each}/{learner}" for each in ("margin", "uherding") for learner in LEARNERS[1:]]
    scores = {name: mean_curves(["auto/auto", *others], name, [COLD]).mean() for name in sets}
    show_scores(scores)
    best = pd.DataFrame(scores).loc[others].mean(axis=1).idxmax()
    found = {name: mean_curves(["auto/auto", best], name, BOTH_STARTS) for name in sets}
    show_savings({name: savings(each, {best: ("auto/auto", best)}) for name, each in found.items()})


def learner(sets):
    """Mean scores over the curve, on the picks of ``auto``."""
    table = {}
    for name in sets:
        ours, rows, _ = curve("auto/auto", name, COLD)
        scores = {each: curve_on(rows, [*ours.index], each, name, COLD).mean() for each in LEARNERS}
        table[name] = {"auto": ours.mean(), **scores, "best in hindsight": max(scores.values())}
    show_scores(table)


def hard(sets):
    """Mean scores up to 300 labels under the learner ``auto``, with wrong labels or a long tail."""
    pairs = [f"{each}/auto" for each in RANKED]
    noisy = Setting(labels=300, oracle="noisy[rate=0.2]")
    show_scores({name: mean_curves(pairs, name, [noisy]).mean() for name in sets})
    tail = Setting(labels=300, scenario="long-tail")
    several = [name for name in sets if curves.source(name).data.y.max() > 1]
    show_scores({name: mean_curves(pairs, name, [tail]).mean() for name in several})
    crowds = [Setting(repeat=k, labels=300, oracle="recorded") for k in range(3)]
    pairs.append("activelab/auto")
    show_scores(
        {name: mean_curves(pairs, name, crowds).mean() for name in ("labelme", "music-genre")}
    )


def all_labels(_):
    """Beside logistic regression on TF-IDF, whose terms and C are chosen by cross-validation."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import Pipeline

    for name in ("banking77", "sst2", "ag-news"):
        repeat = curves.prepared(name, COLD)
        data, count = repeat.source.data, len(repeat.pool_rows)
        texts = data.X.astype(str).agg(" ".join, axis=1).to_numpy()
        steps = [
            ("terms", TfidfVectorizer(sublinear_tf=True)),
            ("model", LogisticRegression(solver="newton-cg")),
        ]
        grid = {"terms__ngram_range": [(1, 1), (1, 2)], "model__C": [1, 10, 100]}
        peer = GridSearchCV(Pipeline(steps), grid, cv=3).fit(
            texts[repeat.pool_rows], repeat.truth.y
        )
        ours = curve_on(np.arange(count), [count], "auto", name, COLD)[count]
        theirs = 100 * peer.score(texts[repeat.test_rows], repeat.y_test)
        print(f"{name}: auto {ours:.1f}, TF-IDF {theirs:.1f} with {peer.best_params_}")


def held_out(regression=False):
    members = (each for each in MEMBERS.values() if each.held_out)
    return [each.name for each in members if (each.kind == "regression") == regression]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="+")
    parser.add_argument("--sets", nargs="+", default=held_out())
    parser.add_argument("--keep", metavar="FOLDER", help="where curves are kept between runs")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    curve, curve_on = map(
        joblib.Memory(given.keep, verbose=0).cache, (curves.curve, curves.curve_on)
    )
    for part in given.parts:
        print(f"# {part}")
        globals()[part.replace("-", "_")](given.sets)
