"""What is said about ``select``'s pair, and against another reference than random."""

import numpy as np
import pytest

import albench
from albench.report import charts, page
from made_up import made_up, noisy


def with_pair(learner, pair, rival=0.0, datasets="d"):
    """Random rises by 1/150 a label and ends at 40, so a lead of 0.1 saves 15 labels."""
    rng, effects = np.random.default_rng(0), {"random": 0, "ted": rival, "auto": 0}
    curves = {name: noisy(rng, effects | {"+random": learner, "+auto": pair}) for name in datasets}
    run = made_up(curves)
    run.selectors = list(effects)
    for info in run.datasets:
        info.evaluators = ["m", "auto"]
    for cell in run.cells:
        if cell.selector.startswith("+"):
            cell.evaluator, cell.selector = "auto", cell.selector[1:]
    return albench.Results(run)


def recommendation(results):
    return results.verdict.splitlines()[-1]


def test_a_saving_is_split_between_the_learner_and_selection():
    results = with_pair(learner=0.04, pair=0.14)
    (found,) = results.summary.recommendations
    alone, both = (round(each.saving.labels) for each in (found.learner, found.pair))
    assert (alone, both) == pytest.approx((34, 19), abs=1)
    text = recommendation(results)
    assert f"need {both} labels to reach" in text
    assert "where random labels with m need 40" in text
    assert f"needs {alone} ({40 / alone:.1f}x fewer)" in text
    assert f"selection cuts that to {both} (another {alone / both:.1f}x)" in text
    assert f'"headline">{both} labels instead of 40<' in page.page(results.summary)
    assert recommendation(results.with_names({"auto": "A", "random": "R"})) == text
    assert recommendation(results.with_reference("ted")) == text


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ((-0.05, 0.1), "All of the saving comes from selection"),
        ((0.12, 0.1), "All of the saving comes from the learner"),
        ((0, 0), "no reason to go beyond random labels with m"),
        ((0, -0.1), "albench select did worse than them"),
        ((0.04, 0.08, 0.15), "label with ted and m"),
        ((0, 0, 0.1), "% accuracy, where random labels with m need 40."),
        ((0.04, 0.3), "need at most 10 labels"),
        ((0.25, 0.3), "So does the learner on random labels"),
    ],
)
def test_the_pair_gets_only_the_credit_that_it_earned(effects, words):
    results = with_pair(*effects)
    assert words in recommendation(results)
    assert words in recommendation(results.with_reference("ted"))


def test_the_pairs_cells_leave_the_ranking_alone():
    summary = with_pair(0.04, 0.14, rival=0.05, datasets="abcdef").summary
    assert (summary.ranking.winner, summary.ranking.left_out) == ("ted", [])
    assert summary.ranking.gains["auto"].mean == pytest.approx(0, abs=0.01)
    assert summary.ranking.label_shares["ted"] == pytest.approx(32.5 / 40, abs=0.03)
    assert "in 6 of 6 cases" in page.page(summary)


def test_any_selector_can_be_the_reference():
    rng, effects = np.random.default_rng(0), {"random": 0, "margin": 0.05, "mine": 0.15}
    run = made_up({(d, c): noisy(rng, effects) for d in "abcdefgh" for c in ("", "noisy")})
    summary = albench.Results(run).with_reference("margin").summary
    gains = {name: gain.mean for name, gain in summary.ranking.gains.items()}
    assert gains == pytest.approx({"mine": 0.1, "random": -0.05}, abs=0.01)
    assert {each.selector for each in summary.robustness[0].gains} == {"mine", "random"}
    for line in summary.verdict.splitlines():
        assert "beats margin" in line
        assert "random did worse than margin" in line
    assert "than random" not in page.page(summary)


def test_a_share_of_a_study_lacks_cells_and_is_shown_all_the_same():
    run = with_pair(0.04, 0.14, datasets="abc").run
    run.cells = [each for each in run.cells if each.dataset != "b" and each.repeat % 2]
    run.cells = [each for each in run.cells if (each.dataset, each.selector) != ("c", "ted")]
    summary = albench.Results(run).summary
    assert [each.curves.dataset.name for each in summary.main_comparisons] == ["a", "c"]
    assert "Not ranked, for lack of results on some data sets: ted" in page.page(summary)


def test_the_pair_keeps_its_selectors_colour_and_the_learner_takes_no_others():
    summary = with_pair(learner=0.04, pair=0.14).summary
    study, chart = (
        {series.name: series.colour for series in each.series}
        for each in (
            charts.learning_curves(summary.main_comparisons[0]),
            charts.recommended(summary.recommendations[0]),
        )
    )
    assert chart["auto picks, auto learner"] == study["auto"]
    assert chart["random picks, auto learner"] not in study.values()
