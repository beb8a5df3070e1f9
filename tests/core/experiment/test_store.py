import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

import albench
from albench import InputError
from albench.analysis.changes import changes
from albench.experiment import fingerprint, store
from albench.experiment.curve import Curve
from albench.preparation.features import Preparation
from support import ROOT, write

COUNTING = """
from pathlib import Path
import helper

def pick(pool, n, a: int = 0, b: int = 0):
    with Path("calls").open("a") as log:
        log.write(".")
    if Path("fail").exists():
        raise RuntimeError("not today")
    return pool.candidates[helper.START :][:n]
"""


@pytest.fixture
def calls(monkeypatch):
    """Runs a study into one folder, and counts the cells that its selector had to run."""
    write("idea.py", COUNTING)
    write("helper.py", "START = 0\n")
    monkeypatch.delitem(sys.modules, "helper", raising=False)

    def run(selectors="idea.py:pick", **options):
        write("calls", "")
        albench.compare(
            selectors=selectors,
            **{"datasets": "iris", "budgets": [9], "repeats": 2, "out": "out"} | options,
        )
        return len(Path("calls").read_text())

    return run


def test_only_what_is_new_runs(calls):
    assert calls() == 2
    curves = Path("out/curves.csv").read_text()
    assert calls() == 0
    assert Path("out/curves.csv").read_text() == curves
    assert calls(["ted", "idea.py:pick"]) == 0
    assert calls(repeats=3) == 1
    assert calls("idea.py:pick[a=1,b=2]") == 2
    assert calls("idea.py:pick[b=2,a=1]") == 0


def test_a_folder_accepts_more_data_sets_each_with_its_own_budgets(calls, caplog):
    assert calls() == 2
    assert calls(datasets="wine", budgets=[7], repeats=3) == 3
    assert "out also keeps iris" in caplog.text
    assert not albench.Results.load("out").run.exploratory
    assert calls(datasets=["iris", "wine"], budgets={"iris": [9], "wine": [7]}) == 0
    assert set(albench.Results.load("out").to_frame().dataset) == {"iris", "wine"}


def test_a_stored_study_prepares_no_data_and_keeps_its_map(calls, monkeypatch):
    calls()
    first = albench.Results.load("out").run.datasets[0].map
    monkeypatch.delattr(Preparation, "fit_transform")
    again = albench.compare("iris", "idea.py:pick", budgets=[9], repeats=2, out="out")
    assert again.run.datasets[0].map == first
    assert len(first.rows) == 105


def test_the_full_data_model_is_trained_once_for_all_starts(monkeypatch):
    trained, train = [], Curve.of_full_data
    monkeypatch.setattr(Curve, "of_full_data", lambda curve: trained.append(1) or train(curve))
    results = albench.compare("iris", "random", budgets=[9], initial=[0, 4], repeats=2, jobs=1)
    cold, warm = (each.curves.full_data for each in results.summary.comparisons)
    assert (len(trained), cold) == (2, warm)
    assert cold > 0.9


def test_an_edit_is_never_served_stale_numbers(calls, monkeypatch):
    assert calls() == 2
    write("idea.py", COUNTING + "# edited\n")
    assert calls() == 2
    write("helper.py", "START = 10\n")
    assert [calls(), calls()] == [2, 0]
    monkeypatch.setattr(fingerprint, "core_digest", lambda: "another core, or other libraries")
    assert calls() == 2


def test_edited_data_is_run_again(calls):
    X, y = np.random.default_rng(0).random((30, 2)), np.arange(30) % 2
    for change, expected in ((0, 2), (0, 0), (1e-9, 2)):
        X[7, 1] += change
        np.savez("data.npz", X=X, y=y)
        assert calls(datasets="data.npz") == expected


def test_code_without_a_source_file_is_never_cached(calls):
    notebook = {"__name__": "__main__"}
    exec(COUNTING.replace("import helper", "").replace("helper.START", "0"), notebook)
    assert [calls(notebook["pick"]), calls(notebook["pick"])] == [2, 2]
    assert "pick" in set(albench.Results.load("out").to_frame().selector)


def test_a_failed_cell_is_kept_shown_and_tried_again(calls):
    write("fail", "")
    assert calls() == 2
    assert "not today" in albench.Results.load("out").failures[0].message
    Path("fail").unlink()
    assert calls() == 2
    assert not albench.Results.load("out").failures


def test_earlier_runs_stay_readable(calls):
    calls()
    first = albench.Results.load("out").to_frame()
    calls("ted")
    assert albench.Results.load("out", run=1).to_frame().equals(first)


def test_added_repeats_make_the_verdict_exploratory(calls):
    calls()
    assert "xploratory" not in albench.Results.load("out").verdict
    calls(repeats=8)
    assert albench.Results.load("out").verdict.startswith("(Exploratory)")


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"seed": 1, "datasets": "wine"},
        {"budgets": [8]},
        {"positive": "setosa"},
    ],
)
def test_another_study_is_not_overwritten(calls, other):
    calls()
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    with pytest.raises(InputError, match=f"another study .{next(iter(other))}"):
        calls(**other)
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_strangers_files_are_not_overwritten(calls):
    write("out/report.html", "mine")
    with pytest.raises(InputError, match="would be overwritten"):
        calls()
    Path("out/report.html").rename("out/notes.html")
    with closing(sqlite3.connect("out/results.sqlite")) as theirs:
        theirs.execute("CREATE TABLE things (x)")
    with pytest.raises(InputError, match="not written by albench"):
        calls()


def test_a_newer_or_damaged_store_gets_a_clear_message(calls, cli):
    calls()
    path = Path("out/results.sqlite")
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade albench" in cli("report out", expect=2).err
    for content in (path.read_bytes()[:5000], b"rubbish" * 99):
        path.write_bytes(content)
        assert "is damaged" in cli("report out", expect=2).err
    assert "holds no study" in cli("report elsewhere", expect=2).err


def test_a_full_disk_gets_a_clear_message_and_loses_nothing(cli, monkeypatch):
    connect, command = sqlite3.connect, "compare -d iris -s ted --repeats 40 --jobs 1 --out out"

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 16")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(store.sqlite3, "connect", cramped)
        assert "disk is full" in cli(command, expect=1).err
    assert "cells are stored in out already" in cli(command).err


def test_a_file_studied_under_format_1_can_be_compared_with_a_later_study():
    options = {"budgets": [6, 12], "repeats": 2, "jobs": 1}
    new = albench.compare("iris", "random", **options).run

    def with_info(**fields):
        return structs.replace(new, datasets=[structs.replace(new.datasets[0], **fields)])

    assert changes(with_info(digest="other", test_overlap=None), new)[0].gain.mean == 0
    for other in (with_info(digest="other"), with_info(rows=149, test_overlap=None)):
        with pytest.raises(albench.InputError, match="not the same data"):
            changes(other, new)


def test_format_1_opens_whole(cli):
    """The fixture is a dump of a store as first released. Never regenerate it: add a new one."""
    Path("old").mkdir()
    with closing(sqlite3.connect("old/results.sqlite")) as db:
        db.executescript((ROOT / "tests/core/experiment/format-1.sql").read_text())
    cli("report old")
    expected = (ROOT / "tests/core/experiment/format-1.csv").read_text()
    lines = [line.rpartition(",") for line in Path("old/curves.csv").read_text().splitlines()]
    assert [line[0] for line in lines] == expected.splitlines()
    assert {line[2] for line in lines} == {"condition", ""}


def test_a_cell_is_on_disk_before_the_next_begins(monkeypatch):
    save, on_disk = store.Store.save, []

    def save_slowly(*arguments):
        time.sleep(0.1)
        save(*arguments)

    def looks(pool, n):
        with closing(sqlite3.connect("out/results.sqlite")) as db:
            on_disk.append(db.execute("SELECT count(*) FROM cells").fetchone()[0])
        return pool.candidates[:n]

    monkeypatch.setattr(store.Store, "save", save_slowly)
    results = albench.compare("iris", looks, budgets=[9], repeats=2, jobs=1, out="out")
    assert on_disk == [k for k, cell in enumerate(results.run.cells) if cell.selector == "looks"]
