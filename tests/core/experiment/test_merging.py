import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import albench
from albench import InputError
from albench.experiment import fingerprint
from albench.experiment.merging import merge_runs
from support import ROOT, write

IDEA = "def pick(pool, n):\n    return pool.candidates[{}:][:n]\n"


def study(out=None, datasets="iris", selectors="margin", **options):
    options = {"budgets": [6, 12], "repeats": 2, "jobs": 1, "out": out} | options
    return albench.compare(datasets, selectors, **options)


def files(*folders):
    return {path: path.read_bytes() for folder in folders for path in Path(folder).iterdir()}


def test_three_folders_give_the_single_runs_files(cli, monkeypatch):
    whole = {"datasets": ["iris", "wine", "diabetes"], "selectors": ["ted", "margin", "coreset"]}
    single = study("single", **whole, initial=[0, 3])
    for axis, parts in [*whole.items(), ("share", ["3/3", "1/3", "2/3"])]:
        folders = [f"{axis}{k}" for k in range(3)]
        for folder, part in zip(folders, parts, strict=True):
            monkeypatch.setattr(fingerprint, "core_digest", lambda machine=folder: machine)
            study(folder, **whole | {axis: part}, initial=[0, 3])
        before = files(*folders)
        cli("merge", folders, f"--out {axis}")
        assert files(*folders) == before
        for name in ("curves.csv", "picks.csv", "answers.csv"):
            assert Path(axis, name).read_bytes() == Path("single", name).read_bytes()
        stored = albench.Results.load(axis)
        assert stored.verdict == single.verdict
        assert stored.charts("picks")[1].series[-1].x
        for merged, info in zip(stored.run.datasets, single.run.datasets, strict=True):
            assert merged.map == info.map


def test_a_missing_share_is_shown_until_it_is_merged_in_too(cli):
    for k in (1, 2, 3):
        study(f"s{k}", ["iris", "wine", "moons"], repeats=1, share=f"{k}/3")
    assert "has not run on moons" in cli("merge s1 s2 --out most", expect=1).err
    cli("merge most s3 --out all")
    cli("merge s1 s2 s3 --out most")
    assert Path("most/curves.csv").read_text() == Path("all/curves.csv").read_text()
    study("half", share="1/2")
    assert [each.repeats for each in albench.merge("half").failures] == [[1], [1]]


def test_a_study_goes_on_in_the_merged_folder(caplog):
    study("a"), study("b", "wine")
    albench.merge(["a", "b"], "both")
    study("both", ["iris", "wine"])
    assert "12 of 12 cells are stored" in caplog.text


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"seed": 1}, "seed: 0, not 1"),
        ({"seed": 1, "datasets": "wine"}, "seed: 0, not 1"),
        ({"budgets": [6, 13]}, "budgets: 6,12, not 6,13"),
        ({"initial": 2}, "initial: 0, not 2"),
        ({"protocol": "transductive"}, "protocol: holdout, not transductive"),
        ({"datasets": {"iris": "wine"}}, "iris is not the same data"),
    ],
)
def test_folders_that_do_not_pair_are_refused_with_the_cause(other, cause):
    study("a"), study("b", **other)
    with pytest.raises(InputError, match=f"a and b do not pair .{cause}"):
        albench.merge(["a", "b"], "both")
    assert not Path("both").exists()


def test_other_libraries_pair_as_long_as_random_gives_the_same():
    here, there = study().run, study(selectors="ted").run
    there.versions = there.versions | {"numpy": "9.9"}
    random = there.cells[0].outcome

    def merged():
        return merge_runs({"a": [here], "b": [there]}, "")

    random.scores["accuracy"][0] += 1e-6
    assert merged().versions["numpy"].endswith(" and 9.9")
    random.scores["accuracy"][0] -= 0.04
    with pytest.raises(InputError, match=r"random on iris .* differs by 0.01 .* numpy .* not 9.9"):
        merged()
    random.log[0].rows[0] += 1
    with pytest.raises(InputError, match="the splits differ"):
        merged()


def test_data_and_code_are_known_by_content_whatever_their_paths():
    X, y = np.random.default_rng(0).random((40, 2)), np.arange(40) % 2
    for k, (start, line_end) in enumerate([(0, "\n"), (0, "\r\n"), (1, "\n")], 1):
        home = Path(f"home{k}")
        home.mkdir()
        np.savez(home / "data.npz", X=X, y=y)
        (home / "idea.py").write_text(IDEA.format(start), newline=line_end)
        study(f"s{k}", str(home / "data.npz"), f"{home}/idea.py:pick", repeats=3, share=f"{k}/3")
    frame = albench.merge(["s1", "s2"]).to_frame()
    assert (frame.dataset.nunique(), frame.selector.nunique(), frame.repeat.nunique()) == (1, 2, 2)
    assert albench.merge(["s1", "s3"]).to_frame().selector.nunique() == 3
    write("home1/idea.py", IDEA.format(1))
    study("edited", "home1/data.npz", "home1/idea.py:pick", repeats=3, share="3/3")
    with pytest.raises(InputError, match=r"the code of home1/idea.py:pick differs"):
        albench.merge(["s1", "edited"])


def test_a_folders_earlier_runs_count_unless_a_later_one_outdates_them(caplog):
    write("idea.py", IDEA.format(0))
    study("out", selectors=["idea.py:pick", "ted"])
    write("idea.py", IDEA.format(20))
    study("out", "wine")
    latest = study("out", selectors="idea.py:pick").to_frame()
    frame = albench.merge("out").to_frame()
    assert "Left out run 1 of out" in caplog.text
    assert list(frame.dataset.unique()) == ["wine", "iris"]
    assert frame.query("dataset == 'iris'").reset_index(drop=True).equals(latest)


def test_format_1_merges_and_stays_format_1(cli):
    Path("old").mkdir()
    with closing(sqlite3.connect("old/results.sqlite")) as db:
        db.executescript((ROOT / "tests/core/experiment/format-1.sql").read_text())
    shutil.copytree("old", "copy")
    before, old = files("old"), albench.Results.load("old")
    new = study("new", "moons", seed=old.run.seed, repeats=old.run.repeats).to_frame()
    frame = albench.merge(["old", "copy", "new"], "all").to_frame()
    assert files("old") == before
    assert frame[: -len(new)].equals(old.to_frame())
    assert albench.Results.load("all").to_frame().equals(frame)


def test_bad_arguments_get_clear_messages(cli):
    study("a")
    assert "one of the folders to merge" in cli("merge a --out ./a/../a", expect=2).err
    assert "holds no study" in cli("merge a nowhere --out b", expect=2).err
    assert "count from 1" in cli("compare -d iris --share 0/3", expect=2).err
    assert "11 shares are too many" in cli("compare -d iris -s ted --share 1/11", expect=2).err
