import json
import os
import sys
from pathlib import Path

import pytest

import albench
from support import ALBENCH, records, shell, write


def test_the_bare_command_tells_a_newcomer_what_happened():
    done = shell(*ALBENCH, "compare")
    assert max(map(len, done.stdout.splitlines())) <= 80
    text = " ".join(done.stdout.split())
    for part in (
        "digits with logistic",
        "scale global",
        "Recommendation for digits: label with albench select",
        "Full data",
        "±",
        "did best",
    ):
        assert part in text
    (folder,) = Path("albench-results").iterdir()
    assert str(folder) in done.stderr
    curves = (folder / "curves.csv").read_text()
    assert curves.startswith(
        "dataset,selector,evaluator,repeat,budget,metric,value,condition\n"
        "digits,random,logistic,0,10,accuracy,0."
    )
    names = {"random", "margin", "ted", "lapgod", "kernel-lapgod", "alnr", "auto", "uherding"}
    assert {row["selector"] for row in records(curves)} == names


@pytest.mark.data("ORL.mat")
def test_the_faces_run_transductively(cli):
    command = "compare -d orl -s lapgod -s god -s aod -e ridge --protocol transductive"
    (table,) = json.loads(cli(command, "--budgets 40:120:10 --repeats 2 --json").out)["tables"]
    assert table["budgets"] == list(range(40, 121, 10))
    assert table["selectors"][0]["mean"][-1] > 0.75


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-s lapgd", "Did you mean 'lapgod'"),
        ("-d digit", "Did you mean 'digits'"),
        ("-e logistik", "Did you mean 'logistic'"),
        ("-s alnr[mu=-1]", "mu must be a number"),
        ("-d iris --budgets 10,500", "iris has 105 rows to label"),
        ("-d iris --budgets 150 --protocol transductive", "149 or below"),
        ("--budgets 10:5", "Cannot use the budgets"),
        ("--budgets 0,5", "Cannot use the budgets"),
        ("--budgets ten", "Cannot use the budgets"),
        ("--budgets 1:99999999999", "more than 100,000"),
        ("--budgets 5 --initial 9", "below the 9 spent on starting labels"),
        ("-d iris --initial 200", "nothing to select"),
        ("--repeats 0", "repeats must be"),
        ("--repeats 99999999", "1,000,000 cells"),
        ("--repeats x", "--repeats"),
        ("--seed -1", "seed must be"),
        ("--jobs 0", "jobs must be"),
        ("--metric acuracy", "Did you mean 'accuracy'"),
        ("--metric rmse", "no metric for classification"),
        ("--scale unit", "scale must be"),
        ("--protocol holdout[test=2]", "below 1"),
        ("-d missing.csv", "no file or folder 'missing.csv'"),
        ("--bogus", "No such option"),
        ("data.csv", "write -d data.csv"),
    ],
)
def test_bad_input_is_refused_in_a_line_before_any_work(cli, arguments, message):
    ran = cli("compare", arguments, expect=2)
    assert message in ran.err
    assert len(ran.err.splitlines()) == 1
    assert not ran.out
    assert not list(Path().iterdir())


def test_a_study_file_equals_its_options_and_yields_to_them(cli):
    write(
        "study.toml",
        'datasets = ["iris"]\nselectors = ["lod[alpha=0|1]"]\nbudgets = [5, 9]\nrepeats = 9\n',
    )
    cli("compare study.toml --repeats 2 --out a")
    cli("compare -d iris -s lod[alpha=0] -s lod[alpha=1] --budgets 5,9 --repeats 2 --out b")
    assert Path("a/curves.csv").read_text() == Path("b/curves.csv").read_text()
    write("study.toml", "repeat = 3")
    assert "Did you mean 'repeats'" in cli("compare study.toml", expect=2).err


def test_different_studies_get_different_default_folders(cli):
    for options in ("--seed 0", "--seed 1", "--seed 1 -s aod"):
        cli("compare -d iris -s ted --repeats 1", options)
    assert len(list(Path("albench-results").iterdir())) == 2


def test_regression_has_its_own_defaults(cli):
    ran = cli("compare -d diabetes -s ted -s margin --repeats 2")
    assert "diabetes with ridge" in ran.out
    assert "RMSE" in ran.out
    assert "margin skipped" in ran.err


def test_long_names_and_many_budgets_fit_80_columns(cli):
    spec = "kernel-lapgod[alpha=0.01,beta=0.001,neighbors=2,criterion=sandwich]"
    out = cli(f"compare -d wine -s {spec} --budgets 3:99:3 --repeats 2").out
    assert max(map(len, out.splitlines())) <= 80
    assert out.count("…") <= 1  # in the chart's key; never in a table


def test_diff_finds_a_regression(cli):
    for folder, body in (
        ("good", "albench.select(pool.X, n, 'ted')"),
        ("bad", "pool.X[:, 0].argsort()[:n]"),
        ("broken", "1 / 0"),
    ):
        write("idea.py", f"import albench\ndef pick(pool, n):\n    return {body}\n")
        albench.compare("iris", "idea.py:pick", budgets=[9], repeats=8, out=folder)
    assert "unchanged" in cli("diff good good").out
    assert "better" in cli("diff bad good").out
    assert "Regression in: idea.py:pick" in cli("diff good bad", expect=3).out
    assert "8 failed" in cli("diff good broken", expect=3).out
    albench.compare("iris", "ted", budgets=[9], repeats=1, seed=1, out="other")
    assert "differ in seed" in cli("diff good other", expect=2).err


def test_help_version_list_and_completion(cli):
    assert "alnr[mu=0.5|1|2]" in cli("compare --help").out
    assert cli("--version").out == f"albench {albench.__version__}\n"
    assert all(
        word in cli("list").out
        for word in ("lapgod", "criterion=posterior", "afresh", ".csv", "lu2023")
    )
    assert "Did you mean 'selectors'" in cli("list selector", expect=2).err
    words = {
        "_ALBENCH_COMPLETE": "complete_bash",
        "COMP_WORDS": "albench compare -s lap",
        "COMP_CWORD": "3",
    }
    assert shell(*ALBENCH, env=os.environ | words).stdout.split() == ["lapgod", "lapdod"]


def test_help_loads_no_numeric_library():
    code = "import sys, albench.cli as c; c.run(['compare', '-h']); exit('numpy' in sys.modules)"
    assert "Usage" in shell(sys.executable, "-c", code).stdout
