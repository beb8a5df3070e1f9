from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import albench
from albench.analysis import labels_saved, rank, t_test
from albench.analysis.curves import area, collect
from albench.analysis.paired import Difference, holm, signed_rank_test
from albench.analysis.summary import summarize
from albench.experiment.records import LogPart
from made_up import BUDGETS, made_up, noisy


def study(curves, metric="accuracy"):
    return summarize(made_up(curves, metric))


def test_few_false_winners_and_planted_effects_are_found():
    rng, nothing = np.random.default_rng(0), dict.fromkeys(["random", *"abcde"], 0)
    false = sum("beats random" in study({"d": noisy(rng, nothing)}).verdict for _ in range(100))
    found = sum(
        "a did best" in study({"d": noisy(rng, nothing | {"a": 0.02})}).verdict for _ in range(50)
    )
    assert false <= 5
    assert found >= 40


def test_three_repeats_are_inconclusive_and_say_what_could_hide():
    verdict = study({"d": noisy(np.random.default_rng(0), {"random": 0, "a": 0.15}, 3)}).verdict
    assert verdict.startswith("Unclear")
    assert "points of accuracy could still hide" in verdict
    assert "at least 6 repeats" in verdict


def test_no_more_than_a_hundred_points_are_said_to_hide():
    curves = noisy(np.random.default_rng(0), {"random": 0, "a": 0}, 2)
    curves["a"] = np.asarray(curves["a"]) + np.array([[0.2], [-0.2]])
    assert "a difference from random of any size could still hide" in study({"d": curves}).verdict


def test_a_lower_error_is_better():
    curves = noisy(np.random.default_rng(0), {"random": 0, "low": -0.1, "high": 0.1})
    verdict = study({"d": curves}, "rmse").verdict
    assert "low did best" in verdict
    assert "lower is better" in verdict
    assert "high did worse" in verdict


def test_only_complete_pairs_count():
    curves = noisy(np.random.default_rng(0), {"random": 0, "a": 0.05})
    curves["a"][:3], curves["random"][2:5] = np.nan, np.nan
    summary = study({"d": curves})
    gain = summary.comparisons[0].standings[0].gain
    assert gain.pairs == 15
    assert gain.mean == pytest.approx((curves["a"] - curves["random"])[5:].mean())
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


def test_the_t_test_keeps_its_level_when_repeats_correlate():
    rng = np.random.default_rng(0)
    studies = np.sqrt(0.3) * rng.normal(size=(600, 1)) + np.sqrt(0.7) * rng.normal(size=(600, 10))
    assert np.mean([t_test(each).p < 0.05 for each in studies]) > 0.25
    assert 0.03 < np.mean([t_test(each, correlation=0.3).p < 0.05 for each in studies]) < 0.07


@pytest.mark.parametrize(
    ("fixed", "test_rows", "expected"),
    [([], 30, 0), (["a"], 30, 0.15), (["a"], None, 0.5), (["a", "random"], None, 1)],
)
def test_repeats_correlate_by_the_picks_and_test_rows_that_they_share(fixed, test_rows, expected):
    run = made_up({"d": noisy(np.random.default_rng(0), {"random": 0, "a": 0})})
    run.datasets[0].test_rows = test_rows
    for cell in run.cells:
        if cell.selector in fixed:
            first = 1000 * (1 + fixed.index(cell.selector))
            cell.outcome.log = [LogPart([first + k]) for k in range(len(BUDGETS))]
    assert collect(run)[0].overlap.correlation("a", "random") == pytest.approx(expected)


def test_holms_correction():
    tests = {
        p: partial(lambda p, _: Difference(20, 1, 0.5, 2, p), p) for p in (0.04, 0.01, 0.03, 0.005)
    }
    judged = holm(tests).values()
    assert [each.p for each in judged] == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert [each.finding for each in judged] == ["inconclusive", "better"] * 2


@pytest.mark.parametrize("test", [t_test, signed_rank_test])
@given(seed=st.integers(0, 999), pairs=st.integers(6, 15))
def test_an_interval_leaves_out_zero_just_when_there_is_a_finding(test, seed, pairs):
    rng = np.random.default_rng(seed)
    samples = rng.normal(np.linspace(-1.5, 1.5, 12)[:, None], 1, (12, pairs)).round(1)
    for each in holm({k: partial(test, sample) for k, sample in enumerate(samples)}).values():
        assert (each.finding == "better") == (each.low is not None and each.low > 0)
        assert (each.finding == "worse") == (each.high is not None and each.high < 0)


def test_labels_saved_interpolates_and_admits_defeat():
    random = np.tile([0.5, 0.6, 0.7, 0.8], (5, 1))
    saving = labels_saved(np.tile([0.7, 0.9, 0.6, 0.9], (5, 1)), random, BUDGETS)
    assert (saving.labels, saving.factor, saving.low) == pytest.approx((15, 40 / 15, 40 / 15))
    assert labels_saved(random - 0.01, random, BUDGETS).factor is None
    assert labels_saved(random, random, BUDGETS).factor == pytest.approx(1)


def test_labels_saved_aims_at_randoms_final_score_and_not_its_peak():
    random = np.tile([0.5, 0.7, 0.9, 0.7], (6, 1))
    saving = labels_saved(np.tile([0.7, 0.75, 0.8, 0.8], (6, 1)), random, BUDGETS)
    assert (saving.labels, saving.reference_labels, saving.factor) == pytest.approx((10, 20, 2))


def test_a_saving_is_claimed_only_where_its_interval_allows():
    curves = noisy(np.random.default_rng(0), {"random": 0, "a": 0.1})
    assert "it needs 24 labels instead of 40" in study({"d": curves}).verdict
    curves["random"][:, -1] += np.tile([0.4, -0.4], 10)  # the target is now uncertain
    summary = study({"d": curves})
    assert summary.comparisons[0].standings[0].saving.factor > 1.5
    assert "beats random" in summary.verdict
    assert "instead of" not in summary.verdict


def test_random_saves_nothing_against_random():
    def another(pool, n):
        return pool.rng.choice(pool.candidates, n, replace=False)

    results = albench.compare("digits", another, budgets="10:60:10", repeats=30, jobs=1)
    scores = results.scores("another"), results.scores("random")
    savings = [labels_saved(*pair, list(range(10, 61, 10))) for pair in (scores, scores[::-1])]
    assert 1 <= max(saving.factor or 0 for saving in savings) < 1.15
    assert not any(saving.clear for saving in savings)


EFFECTS = {"random": 0, "good": 0.05, "twin": 0.05, "bad": -0.05}


def test_data_sets_are_the_units_across_data_sets():
    rng = np.random.default_rng(0)
    first, *_ = study({str(k): noisy(rng, EFFECTS) for k in range(5)}).verdict.splitlines()
    assert first.startswith("Unclear across 5")
    assert first.endswith("needs at least 6 data sets.")
    summary = study({str(k): noisy(rng, EFFECTS) for k in range(10)})
    first, *_ = summary.verdict.splitlines()
    assert "good and twin beat random." in first
    assert first.endswith("bad did worse than random.")
    assert [set(clique) for clique in summary.ranking.cliques] == [{"good", "twin"}]


def test_one_family_counts_once():
    rng = np.random.default_rng(0)
    family = {f"gaussians[n={n}]": noisy(rng, EFFECTS) for n in range(300, 308)}
    assert study(family).ranking is None
    summary = study(family | {"wine": noisy(rng, EFFECTS)})
    assert summary.verdict.startswith("Unclear across 2 families of data sets")
    assert "The 8 data sets of the family gaussians count as one." in summary.caveats


@given(st.integers(0, 999))
def test_seven_wins_in_seven_single_out_one_of_five_however_skewed(seed):
    rng = np.random.default_rng(seed)
    values = {name: rng.normal(size=7) for name in "abcd"}
    values |= {"random": np.zeros(7), "winner": rng.lognormal(0, 3, 7)}
    assert rank(values).gains["winner"].finding == "better"


@pytest.mark.parametrize("draw", ["normal", "lognormal"])
def test_few_false_winners_across_data_sets(draw):
    def names_a_winner(values):
        gains = rank(dict(zip(["random", *"abc"], values, strict=True))).gains
        return any(gain.finding == "better" for gain in gains.values())

    studies = getattr(np.random.default_rng(0), draw)(size=(400, 4, 12))
    assert np.mean(list(map(names_a_winner, studies))) < 0.07  # 5%, and two standard errors


def test_ranks_follow_scipy_against_any_reference():
    samples = np.random.default_rng(0).normal([[0], [1], [2]], 1, (3, 12))
    values = dict(zip(["random", "a", "b"], samples, strict=True))
    ranking = rank(values)
    assert ranking.friedman_p == pytest.approx(stats.friedmanchisquare(*samples).pvalue)
    wilcoxon = stats.wilcoxon(values["b"], values["random"], alternative="greater")
    assert ranking.gains["b"].p == pytest.approx(2 * wilcoxon.pvalue)
    assert sum(ranking.mean_ranks.values()) == pytest.approx(6)
    assert rank(values, reference="b").gains["random"].finding == "worse"
    with pytest.raises(albench.InputError, match="not among"):
        rank(values, reference="c")


@pytest.mark.parametrize("levels", [2, 5, 1000])
def test_ranks_and_friedmans_test_are_scipys_with_ties_too(levels):
    values = np.random.default_rng(0).integers(levels, size=(4, 9)).astype(float)
    names = ["random", "a", "b", "c"]
    found = rank(dict(zip(names, values, strict=True)))
    means = stats.rankdata(-values, axis=0).mean(axis=1)
    assert [found.mean_ranks[name] for name in names] == pytest.approx(means)
    assert found.friedman_p == pytest.approx(stats.friedmanchisquare(*values).pvalue)
