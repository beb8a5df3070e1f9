import csv
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import albench
from support import clusters, records, write

X, Y = clusters(60, 2)
NAMES = np.array(["cat", "dog", "=emu"])


@pytest.fixture(autouse=True)
def table():
    rows = [
        {
            "id": f"{k:03}",
            "row": k % 4,
            "Rank": "ab"[k % 2],
            "a": f"{a:.2f}0",
            "b": f"{b:.2f}",
            "note": "=1+1",
            "label": "",
        }
        for k, (a, b) in enumerate(X)
    ]
    save("data.csv", rows)
    return rows


def save(name, rows, **dialect):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


def filled(rows):
    return [row | {"label": NAMES[Y[int(row["row"])]]} for row in rows]


def numbers(ran):
    return [int(row["row"]) for row in records(ran.out)]


def test_the_batch_has_the_files_own_cells_and_an_empty_label(cli, table):
    before = Path("data.csv").read_bytes()
    batch = records(cli("select data.csv -n 5").out)
    assert list(batch[0]) == [
        "rank",
        "row",
        "id",
        "row (file)",
        "Rank (file)",
        "a",
        "b",
        "note",
        "label",
    ]
    for rank, row in enumerate(batch, 1):
        own = table[int(row["row"])] | {"note": "'=1+1", "row": str(int(row["row"]) % 4)}
        assert list(row.values()) == [str(rank), row["row"], *own.values()]
    assert [int(row["row"]) for row in batch] == albench.select("data.csv", 5).tolist()
    assert Path("data.csv").read_bytes() == before


def test_a_batch_read_back_equals_labels_typed_into_the_file(cli, table):
    batch = filled(records(cli("select data.csv -n 22").out))
    save("batch.csv", batch)
    second = cli("select data.csv -n 5 --labels batch.csv")
    assert "3 classes (=emu: " in second.err
    for row in batch:
        table[int(row["row"])]["label"] = row["label"]
    save("typed.csv", table)
    assert numbers(cli("select typed.csv -n 5")) == numbers(second)

    # What a spreadsheet does: sorts, drops zeros, uses its own separators.
    respelt = [
        row | {"id": int(row["id"]), "a": f"{float(row['a'])}".replace(".", ","), "note": "=1+1"}
        for row in batch
    ]
    save("saved.csv", sorted(respelt, key=lambda row: row["label"]), delimiter=";")
    assert numbers(cli("select data.csv -n 5 --labels saved.csv --labels batch.csv")) == numbers(
        second
    )


def test_a_workbook_keeps_text_as_text_and_reads_back(cli):
    cli("select data.csv -n 60 -o batch.xlsx")
    header, *rows = (
        CalamineWorkbook.from_path("batch.xlsx")
        .get_sheet_by_name("batch", load_merged_cells=False)
        .to_python()
    )
    assert {"007", "=1+1"} <= {cell for row in rows for cell in row}
    frame = pd.DataFrame(rows[:6], columns=header).assign(label=["x", "y"] * 3)
    frame.to_excel(
        "filled.xlsx",
        index=False,
        engine="xlsxwriter",
        engine_kwargs={"options": {"strings_to_formulas": False}},
    )
    assert "6 of 60 rows are labelled" in cli("select data.csv -n 3 --labels filled.xlsx").err


def test_a_workbook_shows_long_texts_whole(cli):
    texts = [f"Story {k} goes on" + " and on" * 30 for k in range(9)]
    pd.DataFrame({"story": texts, "size": X[:9, 0].round(2)}).to_csv("news.csv", index=False)
    cli("select news.csv -n 3 -s random -o batch.xlsx")
    with ZipFile("batch.xlsx") as book:
        assert b'<col min="3" max="3" width="60' in book.read("xl/worksheets/sheet1.xml")
        assert b'wrapText="1"' in book.read("xl/styles.xml")


def test_foreign_batches_are_refused(cli, table):
    batch = filled(records(cli("select data.csv -n 5").out))
    save("batch.csv", batch)
    save("other.csv", table[::-1])
    assert (
        "is no batch of other.csv" in cli("select other.csv -n 5 --labels batch.csv", expect=2).err
    )
    save("beyond.csv", [batch[0] | {"row": 60}])
    assert "has no row '60'" in cli("select data.csv -n 5 --labels beyond.csv", expect=2).err


def test_skipped_rows_never_return_and_are_no_class(cli):
    batch = [row | {"label": " Skip"} for row in records(cli("select data.csv -n 5").out)]
    save("batch.csv", batch)
    ran = cli("select data.csv -n 60 --labels batch.csv")
    assert set(numbers(ran)) == set(range(60)) - {int(row["row"]) for row in batch}
    assert "0 of 60 rows are labelled" in ran.err
    assert "Only 55 rows are left" in ran.err


def test_a_fully_labelled_file_gives_an_empty_batch(cli, table):
    save("done.csv", [row | {"label": "x"} for row in table])
    ran = cli("select done.csv -n 5")
    assert (records(ran.out), "Only 0 rows" in ran.err) == ([], True)


def test_labels_are_never_overwritten(cli, monkeypatch):
    cli("select data.csv -n 5 -o batch.csv")
    before = Path("batch.csv").read_bytes()
    assert "--force" in cli("select data.csv -n 3 -o batch.csv", expect=2).err
    assert "never overwritten" in cli("select data.csv -n 3 -o ./data.csv --force", expect=2).err
    assert (
        "never overwritten"
        in cli("select data.csv -n 3 --labels batch.csv -o batch.csv --force", expect=2).err
    )

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in cli("select data.csv -n 3 -o batch.csv --force", expect=1).err
    assert Path("batch.csv").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["batch.csv", "data.csv"]
    cli("select data.csv -n 3 -o batch.csv --force")
    assert len(records(Path("batch.csv").read_text())) == 3


def test_arrays_get_a_check_column_that_ties_a_batch_to_them(cli):
    np.save("a.npy", X), np.save("b.npy", X + 1)
    save("batch.csv", filled(records(cli("select a.npy -n 6").out)))
    assert "6 of 60" in cli("select a.npy -n 2 --labels batch.csv").err
    assert "no batch of b.npy" in cli("select b.npy -n 2 --labels batch.csv", expect=2).err


def test_a_failing_selector_is_a_line_and_status_1(cli):
    write("idea.py", "def pick(pool, n):\n    return 1 / 0\n")
    assert cli("select data.csv -n 2 -s idea.py:pick", expect=1).err.endswith("division by zero\n")


def test_copies_come_last():
    rows = np.repeat([[0.0], [1], [2]], 4, axis=0)
    with pytest.warns(UserWarning, match="Only 11 rows"):
        picks = albench.select(rows, 20, "random", y=["a", *[None] * 11])
    assert sorted(rows[picks[:2], 0]) == [1, 2]
    assert sorted(picks) == list(range(1, 12))
    assert set(albench.select(rows, 2, skip=range(10))) == {10, 11}
