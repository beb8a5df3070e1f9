"""What the tables say about conditions, goals, costs, stopping rules and other metrics."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

import albench
from albench.analysis.changes import changes
from albench.cli.report import print_results
from albench.experiment.records import LogPart, MetricInfo, Outcome, Stop
from albench.experiment.store import Store
from albench.report import page, sheets, terminal
from made_up import made_up, noisy

NOISE = "noisy[rate=0.3] long-tail[ratio=20]"


def shown(run):
    """The terminal's text at 80 columns, with each run of spaces and line ends as one space."""
    console = Console(file=io.StringIO(), width=80)
    terminal.show(console, albench.Results(run).summary)
    assert "…" not in console.file.getvalue()
    return " ".join(console.file.getvalue().split())


def with_conditions(datasets="d", gain_under_noise=-0.05):
    rng = np.random.default_rng(0)
    return made_up(
        {
            (name, condition): noisy(rng, {"random": 0, "steady": 0.05, "frail": gain})
            for name in datasets
            for condition, gain in (("", 0.1), (NOISE, gain_under_noise))
        }
    )


def test_a_gain_is_followed_across_conditions(capsys):
    results = albench.Results(with_conditions())
    print_results(results, json=True)
    document = json.loads(capsys.readouterr().out)
    assert [table["condition"] for table in document["tables"]] == ["", NOISE]
    gains = document["conditions"][0]["gains"]
    changed = {each["selector"]: each["change"] for each in gains if each["change"]}
    assert changed["frail"]["mean"] == pytest.approx(-0.15, abs=0.02)
    assert (changed["frail"]["finding"], changed["steady"]["finding"]) == ("worse", "inconclusive")
    for text in (shown(results.run), page.fragment(results.summary), repr(results)):
        assert "gain over random in accuracy, by condition" in text
        assert f"On d with m under {NOISE}, steady did best" in text


def test_scores_and_frames_name_the_condition():
    results = albench.Results(with_conditions())
    frame = results.to_frame().query("selector == 'frail' and condition == @NOISE")
    assert frame.value.tolist() == results.scores("frail", condition=NOISE).ravel().tolist()
    assert results.scores("frail").mean() > frame.value.mean() + 0.1
    for table in (frame, results.picks(), results.timings(), results.answers()):
        assert table.columns[-1] == "condition"
    with pytest.raises(albench.InputError, match="none of the conditions"):
        results.scores("frail", condition="noisy")


def test_each_condition_has_its_own_ranking():
    rankings = albench.Results(with_conditions("abcdefg")).summary.rankings
    assert {each.condition: each.gains["frail"].finding for each in rankings} == {
        "": "better",
        NOISE: "worse",
    }


def test_diff_pairs_by_condition():
    found = changes(with_conditions(), with_conditions(gain_under_noise=-0.1))
    assert [(each.where, each.selector) for each in found if each.is_regression] == [
        (f"d with m under {NOISE}", "frail"),
        ("All together", "frail"),
    ]


def test_diff_with_an_unfinished_run_fails(cli):
    for folder, missing in (("whole", 0), ("half", 60)):
        run = with_conditions()
        Path(folder).mkdir()
        for number, cell in enumerate(run.cells):
            cell.key = f"{number:03}"
        with Store(Path(folder), create=True) as store:
            store.begin(run)
            for cell in run.cells[missing:]:
                store.save(cell)
    assert "No regression" in cli("diff whole whole").out
    for command in ("diff whole half", "diff half whole"):
        ran = cli(command, expect=1)
        assert "half is unfinished: 60 of its 120 cells" in ran.out
        assert "No regression" not in ran.out


def one_table(metric="accuracy", gain=0.1, repeats=6):
    curves = noisy(np.random.default_rng(0), {"random": 0, "a": gain}, repeats)
    return made_up({"d": curves}, metric)


def test_a_gain_in_an_error_has_one_sign_in_table_and_chart():
    results = albench.Results(one_table("rmse", -0.1))
    assert results.summary.comparisons[0].standings[0].gain.mean > 0
    assert min(results.charts("differences")[0].series[0].y) > 0
    assert "Verdicts rest on RMSE: lower is better" in shown(results.run)
    assert "Always predicting the mean: 2.000" in shown(results.run)


def test_the_positive_class_and_the_majoritys_score_are_named():
    run = one_table()
    run.datasets[0].positive = "yes"
    assert "Verdicts rest on accuracy. The positive class is 'yes'." in shown(run)
    assert "Always predicting the commonest class: 50.0" in shown(run)


def test_too_few_repeats_are_named_beside_an_interval_that_leaves_out_zero():
    assert "too few" in shown(one_table(gain=0.3, repeats=4))


@pytest.mark.parametrize("repeats", [1, 2])
def test_one_or_two_repeats_get_no_intervals(repeats):
    run = one_table(repeats=repeats)
    run.datasets[0].columns = 1
    results, text = albench.Results(run), shown(run)
    assert "1 column," in text
    assert ("±" in text) == (repeats == 2)  # a standard deviation
    assert "interval)" not in text
    assert "of any size could still hide" in text
    assert not any(series.band for series in results.charts()[0].series)


def test_a_large_study_opens_with_its_summary():
    text = shown(with_conditions("abcdefg"))
    assert text.startswith("Across 7 data sets, frail has the best mean rank")
    assert text.index("Mean rank over 7") < text.index("Mean accuracy (%) over the budgets")
    assert "standard deviation" not in text


def test_too_few_data_sets_are_named_and_no_pair_is_marked():
    """With two conditions, six wins in six are too few: against random, and between rivals."""
    rng, effects = np.random.default_rng(0), {"random": 0, "a": 0.1, "b": 0.2, "c": 0.3}
    run = made_up({(d, c): noisy(rng, effects) for d in "abcdef" for c in ("", NOISE)})
    assert "c too few 1.00" in shown(run)
    assert "Too few: a verdict needs 7 data sets." in shown(run)
    assert not any(albench.Results(run).summary.ranking.beats.values())


def test_many_failures_with_one_cause_are_told_once():
    run = with_conditions("abc")
    for cell in run.cells:
        if cell.selector == "frail" and cell.dataset != "b":
            cell.outcome = Outcome("failed", "no memory")
    results = albench.Results(run)
    assert results.summary.remarks == ["frail failed on a and c (80 cells): no memory"]
    assert len(results.failures) == 4


def test_columns_that_do_not_fit_go_on_below():
    header = ["data", *(f"selector-{k}" for k in range(20))]
    console = Console(file=io.StringIO(), width=60)
    terminal.show_sheet(console, albench.Sheet("t", header, [["iris", *map(str, range(100, 120))]]))
    words = console.file.getvalue().split()
    assert [word for word in words if word.isdigit()] == [*map(str, range(100, 120))]
    assert set(header) <= set(words)
    assert words.count("iris") > 1


def test_headers_take_two_lines_before_a_table_splits():
    header = ["selector", "verdict", "labels needed", "gain (95% interval)", "area", "time"]
    row = ["my_idea.py:Outermost[order=2]", "unclear", "not reached", "-10.4 ± 3.2", "90.0", "5 ms"]
    console = Console(file=io.StringIO(), width=80)
    terminal.show_sheet(console, albench.Sheet("t", header, [row], 2))
    assert " ".join(row).split() in map(str.split, console.file.getvalue().splitlines())


def test_budgets_that_count_cost_say_so():
    run = one_table()
    run.datasets[0].counts_cost = True
    text = shown(run)
    assert "cost needed" in text
    assert "it needs a cost of" in text
    assert "number of labels" not in text


def test_find_scores_no_model_and_shows_its_totals():
    run = one_table("found")
    run.goal, run.scores_model, run.datasets[0].test_rows = "find", False, None
    run.datasets[0].totals = {"saved": MetricInfo(title="work saved")}
    for cell in run.cells:
        if cell.selector == "a" and cell.repeat < 2:
            cell.outcome.totals = {"saved": 0.5 + 0.2 * cell.repeat}
    text = shown(run)
    assert "No model is scored" in text
    assert "On d, a did best" in text
    assert "a 60.0±14.1 (2 of 6) random not reached" in text
    assert "flatters" not in text


def test_a_search_aims_at_95_percent_of_the_positives():
    """The last positive comes at the very end, so all of them would save nothing."""
    curves = {"random": [0.25, 0.5, 0.75, 1], "a": [0.9, 0.98, 0.99, 1]}
    run = made_up({"d": {name: np.tile(each, (6, 1)) for name, each in curves.items()}}, "found")
    run.goal, run.scores_model = "find", False
    saving = "16 labels instead of 38 to find 95% of the positives, which is 57% less reading"
    assert saving in shown(run)
    assert ">a: 57% less reading than random<" in page.page(albench.Results(run).summary)


def test_a_stopping_rule_shows_what_it_lost_and_wasted():
    run = made_up({"d": {"random": np.tile([0.5, 0.7, 0.7, 0.8], (4, 1))}})
    run.stops = ["stable", "never"]
    for cell in run.cells[:3]:
        cell.outcome.stops = {"stable": Stop(26 + cell.repeat, {"accuracy": 0.7})}
    assert sheets.stopping_rules(albench.Results(run).summary.comparisons[0]).rows == [
        ["stable", "random", "3 of 4", "27", "70.0", "10.0", "7"],
        ["never", "random", "0 of 4", "", "", "", ""],
    ]
    assert "stable random 3 of 4" in shown(run)


def test_answers_spell_labels_and_leave_an_abstention_blank():
    run = one_table()
    run.cells[0].outcome.log[1] = LogPart([7, 7], [2, 2], [0, 3], [None, 1], [1, 2.5])
    answers = albench.Results(run).answers()
    assert answers.fillna("").iloc[:, 4:10].to_numpy().tolist() == [
        [20, 2, 7, 0, "", 1],
        [20, 2, 7, 3, "yes", 2.5],
    ]


def test_the_verdicts_metric_changes_without_running(cli):
    cli("compare -d diabetes -s ted --repeats 2 --budgets 20,40 --out out")
    results = albench.Results.load("out")
    r2 = results.to_frame().query("selector == 'ted' and metric == 'r2'").value
    assert results.with_metric("R²").scores("ted").ravel().tolist() == r2.tolist()
    assert json.loads(cli("report out --metric r2 --json").out)["tables"][0]["metric"] == "r2"
    assert "Verdicts rest on R²" in Path("out/report.html").read_text("utf-8")
    assert "It has rmse, r2" in cli("report out --metric accuracy", expect=2).err


def test_diff_shows_a_loss_that_is_too_small_for_any_one_data_set():
    signs = np.random.default_rng(0).permuted(np.tile([-1, 1], (12, 4)), axis=1)

    def run(loss):
        flat = np.full((8, 4), 0.7)
        return made_up(
            {
                f"set{k}": {"random": flat, "mine": flat - loss * (1 + 1.5 * own[:, None])}
                for k, own in enumerate(signs)
            }
        )

    worse = [each for each in changes(run(0), run(0.01)) if each.is_regression]
    assert [(each.where, each.selector) for each in worse] == [("All together", "mine")]
    assert worse[0].gain.mean == pytest.approx(-0.01)
