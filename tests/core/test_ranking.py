"""``rank`` and ``record``, on a third party's small suite."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import albench
from albench.analysis.leaderboard import Gains, complete_part
from albench.cli import run
from albench.errors import InputError
from albench.experiment import shipped
from albench.experiment.identity import SetIdentity
from albench.experiment.shipped import Key, Result
from albench.testing import check
from albench_plugins.selectors.uncertainty import Entropy, Margin

SUITE = """
from pathlib import Path

import albench


class Small(albench.Suite):
    budgets = (6, 12, 20)
    initial = (0, 4)
    references = albench.References(
        Path(__file__).with_name("results"), ["margin", "entropy", "coreset"], repeats=2
    )

    def members(self):
        return [
            albench.Member("blobs", "blobs[n=300]"),
            albench.Member("wines", "wine", "chemistry", held_out=True),
            albench.Member("diabetes", "diabetes", "regression"),
        ]
"""
SMALL = "small.py:Small"
RECORD = f"record --suite {SMALL} --jobs 1"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "small.py").write_text(SUITE)
    assert run(["record", "--suite", f"{folder / 'small.py'}:Small", "--jobs", "1"]) == 0
    return folder


@pytest.fixture
def suite(recorded):
    shutil.copytree(recorded, ".", dirs_exist_ok=True)


def scores(folder="results"):
    return {key: result.scores for key, result in shipped.read_results(Path(folder)).items()}


def rewrite(name, change):
    frame = pd.read_csv(path := Path("results", f"{name}.csv"))
    change(frame).to_csv(path, index=False)


def ranked(selectors=None, **options):
    return albench.rank(selectors, suite=SMALL, jobs=1, **options)


class MyMargin(Margin):
    pass


class MyEntropy(Entropy):
    pass


def test_a_copy_gets_the_shipped_scores_and_rank(suite):
    board = ranked([MyMargin, MyEntropy])
    curves = board.to_frame().groupby("selector").value.apply(list)
    assert curves["MyMargin"] == curves["margin"] != curves["entropy"] == curves["MyEntropy"]
    assert board.ranks["MyMargin"] == board.ranks["margin"]
    assert set(board.tasks[1].mean_ranks) == {"random", "coreset"}
    assert any("MyMargin refused 8 cells of diabetes" in text for text in board.remarks)
    assert not board.failures


def test_shipped_scores_are_those_of_compare(suite):
    for evaluator, query_model in (("logistic", None), ("rbf-svm", "logistic")):
        results = albench.compare(
            "wines", "entropy", evaluator, suite=SMALL, repeats=2, query_model=query_model, jobs=1
        )
        stored = scores()["entropy", "wines", evaluator, 4, 1]
        expected = results.scores("entropy", condition="initial=4")[1]
        assert list(stored.values()) == pytest.approx(expected, abs=1e-4)


def test_the_command_runs_only_the_users_selector_and_may_share_its_name(suite, cli):
    found = json.loads(cli(f"rank coreset --suite {SMALL} --jobs 1 --json --out out").out)
    twins = [each for each in found["selectors"] if each["selector"] == "coreset"]
    assert sorted(each["shipped"] for each in twins) == [False, True]
    assert twins[0]["rank"] == twins[1]["rank"]
    assert found["regression"]["datasets"] == ["diabetes"]
    assert set(pd.read_csv("out/curves.csv").selector) == {"coreset"}
    shown = cli(f"rank coreset --suite {SMALL} --jobs 1 --out out").out
    assert all(each in shown for each in ("coreset (here)", "chemistry", "held-out", "too few"))


def test_with_no_selector_the_held_out_sets_stand_apart(suite):
    titles = [sheet.title for sheet in ranked().sheets()]
    assert [title.split()[1:3] for title in titles] == [
        ["development", "classification"],
        ["held-out", "classification"],
        ["development", "regression"],
    ]


def test_a_part_shows_the_time_on_its_own_data_sets(suite):
    rewrite("margin", lambda frame: frame.assign(seconds=2 + 3 * (frame.dataset == "wines")))
    sheets = ranked().sheets()[:2]
    times = [row[-1] for sheet in sheets for row in sheet.rows if row[0] == "margin"]
    assert times == ["2.0 s", "5.0 s"]


def fails_on_wine(pool, n):
    if pool.X.shape[1] == 13:
        raise ValueError("too much wine")
    return pool.by_priority(pool.candidates)[:n]


def test_a_failure_takes_the_last_place_there(suite):
    board = ranked(fails_on_wine, datasets=["blobs", "wines"])
    assert board.failures == ["fails_on_wine failed in 8 cells of wines: ValueError: too much wine"]
    wines = board.tasks[0].where(board.tasks[0].level("dataset") == "wines")
    assert wines.mean_ranks["fails_on_wine"] == 5
    assert "lacks results on 1" in board.verdict
    with pytest.raises(Exception, match=r"Nothing can be ranked.*too much wine"):
        ranked(fails_on_wine, datasets="wines")


def test_recording_in_pieces_gives_the_same_and_keeps_what_is_there(recorded, cli):
    shutil.copy(recorded / "small.py", ".")
    assert "No results ship" in cli(f"rank margin --suite {SMALL}", expect=2).err
    assert "Added 8 curves" in cli(RECORD, "-s entropy -d wines --repeats 1").err
    assert list(ranked().sets) == ["wines"]
    assert "Added 88 curves" in cli(RECORD).err
    assert "Nothing is missing" in cli(RECORD).err
    assert scores() == scores(recorded / "results")
    identities = (Path(each, "results/identity.json").read_text() for each in (".", recorded))
    assert len(set(identities)) == 1


def test_a_selector_with_gaps_is_left_out_unless_the_part_fits(suite):
    rewrite("margin", lambda frame: frame.query("dataset == 'blobs'"))
    board = ranked()
    assert "margin" not in board.ranks
    assert any(": margin." in text for text in board.remarks)
    assert "margin" in ranked(datasets="blobs").ranks


def test_the_largest_complete_part_is_taken():
    def keys(selectors, repeats):
        return [Key(name, "a", "e", 0, repeat) for name in selectors for repeat in range(repeats)]

    both = keys(["random"], 3) + keys("bcde", 1)
    assert complete_part(both, 1) == (["random", *"bcde"], {("a", 0)})
    both = keys(["random", "b", "c"], 3) + keys("d", 1)
    assert complete_part(both, 1)[0] == ["random", "b", "c"]


def test_stale_results_fail_the_check_until_they_are_remade(suite, cli):
    check(SMALL)
    other = pd.read_csv("results/entropy.csv")
    rewrite("margin", lambda frame: other.assign(selector="margin"))
    with pytest.raises(AssertionError, match="results of margin are not"):
        check(SMALL)
    cli(RECORD, "-s margin -d blobs --discard")
    check(SMALL)


def test_a_machine_that_scores_otherwise_is_refused(suite):
    rewrite("random", lambda frame: frame.assign(**{"12": frame["12"] * 0.97}))
    with pytest.raises(InputError, match="do not compare with the shipped"):
        ranked("coreset")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("n=300", "n=300,seed=1", "spec, data"),
        ("(6, 12, 20)", "(6, 12, 24)", "in: budgets"),
        ("repeats=2", "repeats=2, version=2", "version: 1, not 2"),
    ],
)
def test_a_changed_suite_is_refused(suite, cli, old, new, cause):
    Path("small.py").write_text(SUITE.replace(old, new))
    assert cause in cli(f"rank coreset --suite {SMALL} -d blobs", expect=2).err
    assert cause in cli(RECORD, "-s ted -d blobs", expect=2).err


def test_bad_input(suite, cli):
    assert "Did you mean 'wines'" in cli(f"rank margin --suite {SMALL} -d wine", expect=2).err
    assert "Did you mean 'margin'" in cli("rank margn", expect=2).err
    Path("results/margin.csv").write_text("<<<<<<< HEAD\n1,2\n")
    assert "margin.csv holds no" in cli(f"rank --suite {SMALL}", expect=2).err


def made_up(offsets, higher_is_better=True):
    """Ten data sets, on each of which a selector scores 0.5 plus its offset."""
    traits = ("classification", 9, "score", higher_is_better, True, [5], "", [])
    sets = {name: SetIdentity(name, "table", False, name, *traits) for name in "abcdefghij"}
    results = {
        Key(selector, name, "e", 0, 0): Result(0.1, {5: 0.5 + offset})
        for selector, offset in offsets.items()
        for name in sets
    }
    return Gains.of(results, sets, ["mine"])


def test_a_difference_that_a_machine_can_make_is_a_tie():
    gains = made_up({"random": 0, "rival": 0.02, "mine": 0.0205})
    assert gains.mean_ranks == {"mine": 1.5, "rival": 1.5, "random": 3}
    assert [test.finding for test in gains.tests.values()] == ["better", "inconclusive"]
    assert made_up({"random": 0, "rival": 0.02, "mine": 0.022}).tests["mine", "rival"].low > 0


def test_a_lower_error_is_a_gain():
    gains = made_up({"random": 0, "rival": 0.02, "mine": -0.02}, higher_is_better=False)
    assert list(gains.mean_ranks) == ["mine", "random", "rival"]


def test_the_quick_suite_does_not_call_a_renamed_random_better():
    def dice(pool, n):
        return pool.rng.choice(pool.candidates, n, replace=False)

    gains = albench.rank(dice, jobs=1).tasks[0]
    assert len(gains.by_dataset) == 8
    assert gains.tests["dice", "random"].finding == "inconclusive"
