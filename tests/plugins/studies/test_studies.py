"""Short versions of the reproductions."""

import os
from pathlib import Path

import numpy as np
import pytest

import albench
from albench_plugins.studies.lapgod import LapgodORL, LapgodYale
from albench_plugins.studies.lu2023 import PUBLISHED
from support import SELECTORS


def table(number=0):
    """The rows of one of the tables in findings.md."""
    tables = [
        part for part in Path("out/findings.md").read_text().split("\n\n") if part.startswith("|")
    ]
    return [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in tables[number].splitlines()[2:]
    ]


def test_no_name_lists_the_studies(cli):
    assert all(
        name in cli("reproduce").out for name in ("lapgod-yale", "alnr-sensitivity", "leaderboard")
    )
    assert "Did you mean 'lu2023'" in cli("reproduce lu2024", expect=2).err
    assert "takes no -d" in cli("reproduce alnr-toy -d iris", expect=2).err
    assert "two classes" in cli("reproduce lu2023 -d iris", expect=2).err


@pytest.mark.data("Yale.mat", "ORL.mat")
@pytest.mark.parametrize("study", [LapgodYale, LapgodORL])
def test_the_lapgod_tables(cli, study):
    cli(f"reproduce lapgod-{study.dataset} --repeats 6 --jobs 1 --out out")
    error = {row[0]: float(row[2]) for row in table()}
    for name in ("AOD", "GOD", "LapGOD"):
        assert error[name] == pytest.approx(np.mean(study.published[name]), abs=5)
    assert error["auto"] < error["LapGOD"] < error["random"] < error["LapGOD as printed"]
    assert study is LapgodYale or error["LapGOD"] < error["GOD"] < error["AOD"]
    assert Path(f"out/figures/lapgod-{study.dataset}.png").is_file()


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.data(f"{name}-svmstyle.txt")) for name in PUBLISHED],
)
def test_lu2023_matches_the_published_seeds(cli, name):
    given = str(Path(os.environ["ALBENCH_DATA"], "heart-svmstyle.txt")) if name == "heart" else name
    cli("reproduce lu2023 --repeats 3 --jobs 1 --out out -d", [given])
    assert [float(row[2]) for row in table()[2:]] == pytest.approx(PUBLISHED[name][2], abs=0.005)


def test_the_toys(cli):
    cli("reproduce lapgod-toy --repeats 3 --out out")
    norm = {row[0]: float(row[2]) for row in table()}
    assert norm["AOD"] > 1.3 > norm["MAED"]
    assert "not this study's" in cli("reproduce alnr-toy --out out", expect=2).err
    Path("out").rename("lapgod")
    cli("reproduce alnr-toy --repeats 3 --out out")
    gap = {row[0]: float(row[3]) for row in table()}
    assert gap["ALNR, our defaults"] < gap["TED"]


@pytest.mark.data("Yale.mat")
def test_alnr_on_yale_needs_our_parameters(cli):
    cli("reproduce alnr-yale --repeats 3 --jobs 1 --out out")
    accuracy = {row[0]: float(row[5]) for row in table()}
    assert accuracy["ALNR, paper's μ and λ"] < accuracy["random"] < accuracy["ALNR, our defaults"]


@pytest.mark.data("Yale.mat")
def test_the_sensitivity_sweep(cli):
    cli("reproduce alnr-sensitivity --repeats 1 --jobs 1 --out out")
    by_lambda = list(map(float, table(1)[1][1:]))
    assert by_lambda[6] > by_lambda[2]  # on unit rows, λ = 2 beats the paper's 0.5


def test_the_leaderboard_is_computed_as_the_shipped_one_was(cli):
    study = "leaderboard[labels=20,without=(refine,epig,committee)]"
    cli(f"reproduce {study} -d blobs --repeats 1 --jobs 1 --out out")
    rows, results = {row[0]: row[1:] for row in table()}, albench.Results.load("out")
    left_out = {"refine", "epig", "committee", "activelab", "per-cost", "top-score"}
    assert set(SELECTORS) - set(rows) == left_out
    warm = results.to_frame().query("condition == 'initial=10' and budget > 10")
    means = warm.query("metric == 'accuracy'").groupby("selector").value.mean()
    for name in ("ted", "entropy"):  # which queries logistic, since the SVM has no probabilities
        gain = 100 * (means[name] - means["random"])
        assert float(rows[name][5]) == pytest.approx(gain, abs=0.06)
    assert "Did you mean 'refine'" in cli("reproduce leaderboard[without=(refin)]", expect=2).err
