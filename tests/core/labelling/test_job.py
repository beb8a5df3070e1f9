"""Whole labelling jobs, through the command line and files alone."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import albench
from albench.preparation.batch_files import batch_paths
from albench.preparation.reading import read_file
from albench.preparation.spelling import as_text
from albench.registry.catalog import Registry
from albench.report.files import as_csv
from albench.report.predictions import write_predictions
from support import clusters, records, write

X, Y = clusters(200, 2)
X = X + 3 * np.eye(3)[Y, :2]
NAMES = np.array(["Cat", "007", "=emu"])[Y]
FRAME = pd.DataFrame(
    {"id": [f"{k:04}" for k in range(200)], "a": X[:, 0].round(2), "b": X[:, 1].round(2)}
).assign(source=np.array(["=1+1", "a, b"])[np.arange(200) % 2], label="")
JOB = "data.csv -e logistic"


@pytest.fixture(autouse=True)
def data():
    FRAME.to_csv("data.csv", index=False)


def read(name):
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def fill(name, truth=NAMES, column="label"):
    batch = read(name)
    batch[column] = np.asarray(truth)[batch["row"].astype(int)]
    batch.to_csv(name, index=False)
    return batch


def status(cli, arguments, job=JOB):
    return json.loads(cli(f"status {job} --json {arguments}").out)


def rounds(cli, count, options, job=JOB, truth=NAMES, column="label"):
    for number in range(count):
        labels = "--labels batch*.csv" if number else ""
        cli(f"select {job} {options} {labels} -o batch{number}.csv")
        fill(f"batch{number}.csv", truth, column)


def test_from_no_labels_to_predictions(cli):
    rounds(cli, 2, "-n 20 --audit 8")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert (read("batch1.csv")["purpose"] == "audit").sum() == 8
    found = status(cli, "--labels batch0.csv batch1.csv")
    assert (found["labelled"], sum(found["classes"].values())) == (40, 40)
    assert set(found["classes"]) == set(NAMES)
    assert (found["score"]["metric"], found["score"]["rows"]) == ("accuracy", 16)
    screen = cli(f"status {JOB} --labels batch*.csv").out
    assert max(map(len, screen.splitlines())) <= 80
    assert "from 16 audit rows" in " ".join(screen.split())

    cli(f"predict {JOB} --labels batch*.csv -o all.csv")
    table = read("all.csv")
    assert list(table) == [
        "row",
        "id",
        "a",
        "b",
        "source (file)",
        "label",
        "prediction",
        "confidence",
        "source",
    ]
    assert table["id"].tolist() == FRAME["id"].tolist()
    assert set(table["source (file)"]) == {"'=1+1", "a, b"}
    right = table["prediction"].str.removeprefix("'") == NAMES
    assert right[table["source"] == "label"].sum() == 40
    assert found["score"]["low"] < right.mean() <= found["score"]["high"] + 0.01

    FRAME[["source", "b", "a"]][:9].to_csv("new.csv", index=False)
    cli(f"predict {JOB} --labels batch*.csv --rows new.csv -o new.xlsx")
    new = read_file(Registry(), Path("new.xlsx")).X
    assert (new["prediction"].tolist(), set(new["source"])) == (NAMES[:9].tolist(), {"model"})
    for target in ("data.csv", "batch1.csv", "new.csv"):
        ran = cli(f"predict {JOB} --labels batch*.csv --rows new.csv --force -o {target}", expect=2)
        assert "never overwritten" in ran.err
    assert {path: path.read_bytes() for path in before} == before


def test_an_audit_survives_a_spreadsheet_and_a_copy_and_misses_its_weights(cli):
    rounds(cli, 2, "-n 20 --audit 8")
    expected = status(cli, "--labels batch*.csv")["score"]
    batch = read("batch0.csv").sort_values("label")
    batch["audit weight"] = [each and f"{each},00" for each in batch["audit weight"]]
    batch.to_csv("batch0.csv", sep=";", index=False)
    assert status(cli, "--labels batch1.csv --labels batch0.csv")["score"] == expected
    read("batch1.csv").to_csv("copy.csv", index=False)
    assert status(cli, "--labels batch*.csv copy.csv")["score"] == expected
    batch.drop(columns="audit weight").to_csv("batch0.csv", index=False)
    assert "needs its number" in cli(f"status {JOB} --labels batch*.csv", expect=2).err
    assert "Raise -n" in cli(f"select {JOB} -n 3 --audit 4", expect=2).err


def test_without_an_audit_or_a_test_set_there_is_no_score(cli):
    rounds(cli, 1, "-n 20")
    assert "purpose" not in read("batch0.csv")
    assert status(cli, "--labels batch0.csv")["score"] is None
    assert "--audit N" in cli(f"status {JOB} --labels batch0.csv").out
    FRAME.assign(a=FRAME["a"] + 0.001, label=NAMES).to_csv("test.csv", index=False)
    score = status(cli, "--labels batch0.csv --test test.csv")["score"]
    assert (score["rows"], score["value"] > 0.9) == (200, True)


def test_a_files_own_purpose_and_suggestion_are_not_ours(cli):
    FRAME.assign(purpose="audit", suggestion="x").to_csv("data.csv", index=False)
    rounds(cli, 1, "-n 12")
    batch = read("batch0.csv")  # earlier versions wrote these columns under their own names
    batch.rename(columns=lambda name: name.removesuffix(" (file)")).to_csv("old.csv", index=False)
    for name in ("batch0.csv", "old.csv"):
        found = status(cli, f"--labels {name}")
        assert (found["labelled"], found["score"]) == (12, None)


def test_rows_of_an_unfinished_batch_are_not_offered_again(cli):
    cli(f"select {JOB} -n 20 --audit 5 -o ann.csv")
    assert "holds no label" in cli(f"select {JOB} -n 20 --labels ann.csv -o bo.csv").err
    batch = fill("ann.csv")
    batch.loc[batch.index[batch["purpose"] == "audit"][:2], "label"] = ""
    batch.to_csv("ann.csv", index=False)
    found = status(cli, "--labels ann.csv bo.csv")
    assert (found["labelled"], found["waiting"], found["blank_audit_rows"]) == (18, 22, 2)
    rest = records(cli(f"select {JOB} -n 200 -s random --labels *.csv").out)
    rows = [*batch["row"], *read("bo.csv")["row"], *(each["row"] for each in rest)]
    assert sorted(map(int, rows)) == list(range(200))


def test_disputes_are_listed_and_an_adjudication_overrules(cli):
    write("ann.csv", "row,label\n0,Cat\n1,007\n2,Cat\n3,Cat\n4,007\n")
    write("bo.csv", "row,label\n0,cat\n1,Cat\n2,007\n3,skip\n4,7\n")
    write("cy.csv", "row,label,annotator\n1,007,Cy\n")
    people = "--labels ann.csv bo.csv cy.csv"
    found = status(cli, people)
    assert (found["conflicts"], found["classes"]) == ([1, 2], {"007": 2, "Cat": 2})
    assert {each["annotator"]: each["rows"] for each in found["annotators"]} == {
        "ann.csv": 4,
        "bo.csv": 4,
        "Cy": 1,
    }
    assert "row 2: Cat (ann.csv), 007 (bo.csv); left out" in cli(f"status {JOB} {people}").out
    write("final.csv", "row,label\n2,emu\n1,Cat\n0,skip\n4,\n")
    found = status(cli, "--labels *.csv --adjudication final.csv")
    assert (found["conflicts"], found["classes"]) == ([], {"007": 1, "Cat": 2, "emu": 1})
    assert "Batches go after --labels" in cli(f"status {JOB} ann.csv", expect=2).err
    assert "No file matches" in cli(f"status {JOB} --labels none*.csv", expect=2).err


def test_a_planted_mistake_is_suspected_and_mended_by_a_second_look(cli):
    rounds(cli, 1, "-n 60 -s random")
    batch = read("batch0.csv")
    row = int(batch["row"][0])
    batch.loc[0, "label"] = NAMES[(row + 1) % 200]
    batch.to_csv("batch0.csv", index=False)
    assert status(cli, "--labels batch0.csv")["suspects"][0] == row
    cli(f"select {JOB} -n 5 --review 1 --labels batch0.csv -o batch1.csv")
    again = fill("batch1.csv")
    assert again["row"][again["purpose"] == "review"].tolist() == [str(row)]
    found = status(cli, "--labels batch*.csv")
    assert (found["labelled"], found["conflicts"], row in found["suspects"]) == (64, [], False)
    table = records(cli(f"predict {JOB} --labels batch*.csv").out)
    assert table[row]["prediction"].removeprefix("'") == NAMES[row]


def test_a_suggestion_is_never_read_as_a_label(cli):
    rounds(cli, 1, "-n 20")
    cli(f"select {JOB} -n 10 --audit 3 --suggest --labels batch0.csv -o batch1.csv")
    batch = read("batch1.csv")
    assert ((batch["suggestion"] == "") == (batch["purpose"] == "audit")).all()
    assert status(cli, "--labels batch*.csv")["labelled"] == 20
    batch.drop(columns="label").assign(annotator=1).to_csv("batch1.csv", index=False)
    assert "no column 'label'" in cli(f"status {JOB} --labels batch*.csv", expect=2).err


def test_amounts_keep_their_decimal_comma_and_a_bad_one_is_found(cli):
    known = pd.Series(X[:, 0] + np.sin(np.arange(200))).round(1)[:30]
    FRAME.assign(label=known).to_csv("data.csv", sep=";", decimal=",", index=False)
    said = [each["prediction"] for each in records(cli("predict data.csv").out)]
    assert not any("." in each for each in said)
    assert [float(each.replace(",", ".")) for each in said[:30]] == known.tolist()
    write("more.csv", "row,label\n7,3.5\n9,many\n")
    write("most.csv", "row,label\n9,2.5\n")
    ran = cli("status data.csv --task regression --labels more.csv most.csv", expect=2)
    assert "'many' in row 9" in ran.err


def test_batches_go_by_their_numbers():
    names = ["b10.csv", "z.csv", "b2.xlsx", "a.csv", "b1.csv", "./z.csv"]
    assert list(map(str, batch_paths(names))) == ["b1.csv", "z.csv", "b2.xlsx", "a.csv", "b10.csv"]


@given(st.lists(st.text('a1e.-+=@ ,"\n\r\té', max_size=5), min_size=30, max_size=30))
def test_predictions_are_written_as_batches_are(texts):
    table = pd.DataFrame({"row": range(30), "=x": pd.Series(texts, dtype=object)})
    write_predictions(table, Path("out.csv"))
    expected = as_csv([["row", "=x"], *enumerate(texts)])
    assert Path("out.csv").read_bytes().decode("utf-8-sig") == expected


@given(st.lists(st.floats() | st.floats(-1e11, 1e11) | st.integers(0, 10**17), min_size=1))
def test_numbers_are_written_as_their_text_is(values):
    numbers = pd.Series(values, dtype=float)
    for name, column in ("numbers.csv", numbers), ("text.csv", as_text(numbers)):
        write_predictions(pd.DataFrame({"row": 0, "x": column}), Path(name))
    assert Path("numbers.csv").read_text() == Path("text.csv").read_text()


@pytest.mark.data("banking77_train.csv")
def test_a_job_on_banking77(cli):
    whole = read(Path(os.environ["ALBENCH_DATA"], "banking77_train.csv"))[:1200]
    whole[["text"]].to_csv("data.csv", index=False)
    rounds(cli, 2, "-n 50 --audit 20", "data.csv", whole["category"])
    found = status(cli, "--labels batch*.csv", "data.csv")
    table = pd.DataFrame(records(cli("predict data.csv --labels batch*.csv").out))
    right = (table["prediction"] == whole["category"])[table["source"] == "model"].mean()
    assert 0.6 < found["score"]["low"] < right < found["score"]["high"]


@pytest.mark.data("review_ace.csv")
def test_a_job_on_a_review(cli):
    whole = read(Path(os.environ["ALBENCH_DATA"], "review_ace.csv"))
    whole = whole.rename(columns={"label_included": "included"})
    whole = whole[(whole["included"] == "1") | (whole.index % 6 == 0)]
    whole[["title"]].to_csv("data.csv", index=False)
    job, wanted = "data.csv --goal find", (whole["included"] == "1").sum()
    rounds(cli, 3, "-n 40", job, whole["included"])
    found = status(cli, "--labels batch*.csv", job)
    assert wanted / 2 < found["search"]["found"] == found["classes"]["1"]
    assert (found["search"]["most_left"] >= wanted - found["classes"]["1"], found["stop"]) == (
        True,
        False,
    )
    assert len(records(cli(f"predict {job} --labels batch*.csv").out)) == len(whole)


def test_a_slip_is_traced_to_its_batch(cli):
    write("good.csv", "row,label\n" + "".join(f"{k},business\n" for k in range(8)))
    write("bad.csv", "row,label,annotator\n8,sport,Ana\n9,Busness,Ana\n")
    error = cli(f"status {JOB} --labels good.csv bad.csv", expect=2).err
    assert "'Busness' in row 9 (typed in bad.csv) looks like 'business'" in error


def test_first_mistakes_are_told_the_way_out(cli):
    assert "leave out --label" in cli(f"select {JOB} -n 5 --label topic", expect=2).err
    assert "looks like a batch" not in cli(f"select {JOB} -n 9 -s random -o batch.csv").err
    fill("batch.csv")
    assert "This looks like a batch" in cli("status batch.csv -e logistic").err
    with pytest.raises(albench.InputError, match=r"such as \[5\]"):
        albench.Campaign("data.csv").tell(5, "Cat")
