import numpy as np
import pytest
from scipy import stats

import albench
from albench.analysis import labels_saved, rank, t_test
from albench.analysis.curves import area
from albench.analysis.paired import Difference, holm
from albench.analysis.summary import summarize
from albench.experiment.records import Cell, DatasetInfo, Outcome, Run

BUDGETS = [10, 20, 30, 40]


def study(datasets, metric="accuracy"):
    """A summary of made-up curves: {data set: {selector: array (repeats, budgets)}}."""
    task = "regression" if metric == "rmse" else "classification"
    infos = [
        DatasetInfo(name, "", task, 99, 2, [], 70, 29, "none", BUDGETS, metric, ["m"])
        for name in datasets
    ]
    cells = [
        Cell(name, "m", selector, repeat, "", outcome(curve, metric))
        for name, curves in datasets.items()
        for selector, scores in curves.items()
        for repeat, curve in enumerate(scores)
    ]
    first = next(iter(datasets.values()))
    return summarize(
        Run(infos, list(first), [], "holdout", len(first["random"]), 0, {}, "", {}, cells)
    )


def outcome(curve, metric):
    if np.isnan(curve).any():
        return Outcome("failed", "made up")
    return Outcome("ok", scores={metric: curve.tolist()}, seconds=[0.1])


def noisy(rng, effects, repeats=20):
    """The paired difference of any two selectors has a standard deviation of 0.02."""
    split = np.linspace(0.6, 0.8, 4) + rng.normal(0, 0.03, (repeats, 1))
    return {
        name: split + effect + rng.normal(0, 0.02 / np.sqrt(2), (repeats, 1))
        for name, effect in effects.items()
    }


def test_few_false_winners_and_planted_effects_are_found():
    rng, nothing = np.random.default_rng(0), dict.fromkeys(["random", *"abcde"], 0)
    false = sum("beats random" in study({"d": noisy(rng, nothing)}).verdict for _ in range(200))
    found = sum(
        "a did best" in study({"d": noisy(rng, nothing | {"a": 0.02})}).verdict for _ in range(200)
    )
    print(f"false winners: {false} of 200; planted effects found: {found} of 200")
    assert false <= 18
    assert found >= 160


def test_three_repeats_are_inconclusive_and_say_what_could_hide():
    verdict = study({"d": noisy(np.random.default_rng(0), {"random": 0, "a": 0.15}, 3)}).verdict
    assert verdict.startswith("Inconclusive")
    assert "points of accuracy could still hide" in verdict
    assert "at least 6 repeats" in verdict


def test_a_lower_error_is_better():
    verdict = study(
        {"d": noisy(np.random.default_rng(0), {"random": 0, "low": -0.1, "high": 0.1})}, "rmse"
    ).verdict
    assert "low did best" in verdict
    assert "high did worse" in verdict


def test_only_complete_pairs_count():
    curves = noisy(np.random.default_rng(0), {"random": 0, "a": 0.05})
    curves["a"][:3], curves["random"][2:5] = np.nan, np.nan
    summary = study({"d": curves})
    gain = summary.tables[0].standings[0].gain
    assert (gain.pairs, gain.mean) == (
        15,
        pytest.approx((curves["a"] - curves["random"])[5:].mean()),
    )
    assert "6 of 40 cells are missing" in summary.caveats[-1]


def test_area_of_a_flat_curve_is_its_height():
    assert area(np.full(3, 0.7), [5, 6, 50]) == pytest.approx(0.7)
    assert area(np.array([0.0, 1, 1]), [0, 10, 40]) == pytest.approx(35 / 40)


def test_the_t_test_is_scipys():
    differences = np.random.default_rng(0).normal(0.3, 1, 12)
    ours, theirs = t_test(differences), stats.ttest_1samp(differences, 0)
    assert (ours.p, ours.low, ours.high) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )
    assert t_test(np.zeros(9)).p == 1


def test_holms_correction():
    judged = holm([Difference(20, 1, 0, 2, p) for p in (0.04, 0.01, 0.03, 0.005)])
    assert [each.p for each in judged] == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert [each.finding for each in judged] == ["inconclusive", "better"] * 2


def test_labels_saved_interpolates_and_admits_defeat():
    random = np.tile([0.5, 0.6, 0.7, 0.8], (5, 1))
    saving = labels_saved(np.tile([0.7, 0.9, 0.6, 0.9], (5, 1)), random, BUDGETS)
    assert (saving.labels, saving.factor, saving.low) == pytest.approx((15, 40 / 15, 40 / 15))
    assert labels_saved(random - 0.01, random, BUDGETS).factor is None
    assert labels_saved(random, random, BUDGETS).factor == pytest.approx(1)


def test_random_saves_nothing_against_random():
    def another(pool, n):
        return pool.rng.choice(pool.candidates, n, replace=False)

    results = albench.compare("digits", another, budgets="10:60:10", repeats=30, jobs=1)
    scores = results.scores("another"), results.scores("random")
    factors = [
        labels_saved(*pair, list(range(10, 61, 10))).factor for pair in (scores, scores[::-1])
    ]
    assert 1 <= max(factor or 0 for factor in factors) < 1.15


def test_data_sets_are_the_units_across_data_sets():
    rng, effects = np.random.default_rng(0), {"random": 0, "good": 0.05, "twin": 0.05, "bad": -0.05}
    assert study({str(k): noisy(rng, effects) for k in range(5)}).overall.startswith(
        "Inconclusive across 5"
    )
    summary = study({str(k): noisy(rng, effects) for k in range(10)})
    assert "beat random. bad did worse" in summary.overall
    assert [set(clique) for clique in summary.ranking.cliques] == [{"good", "twin"}]


def test_ranks_follow_scipy():
    values = dict(
        zip(
            ["random", "a", "b"],
            np.random.default_rng(0).normal([[0], [1], [2]], 1, (3, 12)),
            strict=True,
        )
    )
    ranking = rank(values)
    assert ranking.friedman_p == pytest.approx(stats.friedmanchisquare(*values.values()).pvalue)
    assert ranking.gains["b"].p == pytest.approx(
        2 * stats.wilcoxon(values["b"], values["random"]).pvalue
    )
    assert sum(ranking.mean_ranks.values()) == pytest.approx(6)
