"""Batches that go through labelling tools, spreadsheets and time."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from albench import InputError
from albench.preparation.options import ReadOptions
from albench.preparation.partly_labelled import load_partly_labelled
from albench.registry.catalog import Registry
from support import write

THINGS = ["door", "tap", "lamp", "till", "oven", "sink", "fan"]
TEXTS = [f"the café {thing} is out of order" for thing in THINGS]
FRAME = pd.DataFrame({"id": [f"{k:03}" for k in range(101, 108)], "text": TEXTS, "topic": ""})
ANSWERS = ["repair", "billing", "repair"]


@pytest.fixture(autouse=True)
def data():
    FRAME.to_csv("data.csv", index=False)


def labels(*batches, path="data.csv", **options):
    job = load_partly_labelled(
        Registry(), path, batch_files=batches, options=ReadOptions.of(options)
    )
    return job.data.y.dropna().to_dict()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_json_lines_come_back_from_doccano_prodigy_and_an_editor(cli):
    cli("select data.csv --label topic -n 3 -s random -o batch.jsonl")
    tasks = [json.loads(line) for line in Path("batch.jsonl").read_text("utf-8").splitlines()]
    assert [task["text"] for task in tasks] == [TEXTS[task["row"]] for task in tasks]
    pairs = list(zip(tasks, ANSWERS, strict=True))
    prodigy = {"_input_hash": 1, "options": [{"id": "repair"}], "answer": "accept"}
    for export in (
        [task | {"label": [answer], "Comments": []} for task, answer in pairs],
        [task | prodigy | {"accept": [answer]} for task, answer in pairs],
        [task | {"topic": answer} for task, answer in pairs],
    ):
        found = labels(write("done.jsonl", lines(export)), label="topic")
        assert found == {task["row"]: answer for task, answer in pairs}


def test_tasks_come_back_from_label_studio_in_each_of_its_forms(cli):
    cli("select data.csv --label topic -n 3 -s random -o batch.json")
    tasks = [task["data"] for task in json.loads(Path("batch.json").read_text("utf-8"))]
    full, short = [], []
    for k, (task, answer) in enumerate(zip(tasks, ANSWERS, strict=True), 1):
        result = {"from_name": "kind", "type": "choices", "value": {"choices": [answer]}}
        full.append(
            {"id": k, "data": task, "annotations": [{"completed_by": 1, "result": [result]}]}
        )
        short.append(
            task | {"id": k, "kind": answer, "annotator": 1, "annotation_id": k, "lead_time": 2}
        )
    pd.DataFrame(short).to_csv("short.csv", index=False)
    expected = {task["row"]: answer for task, answer in zip(tasks, ANSWERS, strict=True)}
    for name in (
        write("full.json", json.dumps(full)),
        write("min.json", json.dumps(short)),
        "short.csv",
    ):
        assert labels(name, label="topic") == expected


def test_a_table_without_text_gets_one_to_show(cli):
    write("sizes.csv", "height,girth\n1.5,2\n3,4.5\n")
    cli("select sizes.csv -n 2 -s random -o batch.jsonl")
    assert '"text": "height: 1.5\\ngirth: 2"' in Path("batch.jsonl").read_text()


@pytest.mark.parametrize(
    "content",
    [
        "row,label\n4,a\n1,b\n",
        "ID,label\n105,a\n102,b\n",
        "id,topic,comment\n105,a,hard\n102,b,\n103,,\n",
        f"text,label\n{TEXTS[4]},a\n{TEXTS[1]},b\n",
    ],
)
def test_plain_lists_of_labels(content):
    assert labels(write("done.csv", content), label="topic") == {1: "b", 4: "a"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("row,label\n4,\n1,\n", "holds no label"),
        ("id,label\n999,a\n", "no row with '999' under 'id'"),
        ("name,label\nx,a\n", "needs a column 'row'"),
        (f"id,text,label\n101,{TEXTS[3]},a\n", "its row 0 has"),
        ("row,verdict\n1,a\n", "no column 'topic'"),
        ("rank,row,height,label\n1,2,1.5,a\n", "none of the file's columns"),
    ],
)
def test_a_file_that_labels_nothing_here_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        labels(write("done.csv", content), label="topic")


@pytest.mark.parametrize(
    "values",
    [
        80_000_000 + np.arange(60),
        1_700_000_000 + 7 * np.arange(60),
        1_700_000_000 + np.arange(60) / 100,
        10**17 + np.arange(60),
        pd.date_range("2024-03-01", periods=60, freq="s"),
    ],
)
def test_labels_never_move_to_a_neighbour_when_rows_are_deleted(values):
    frame = pd.DataFrame({"placed": values, "kind": ["a", "b", "c", "d", "e"] * 12})
    frame.to_csv("orders.csv", index=False)
    batch = frame.iloc[[3, 20]].assign(row=[3, 20], label=["x", "y"])
    batch.to_csv("done.csv", index=False)
    assert labels("done.csv", path="orders.csv") == {3: "x", 20: "y"}
    frame.drop(range(5, 10)).to_csv("orders.csv", index=False)
    with pytest.raises(InputError, match="its row 20 has"):
        labels("done.csv", path="orders.csv")
    batch.drop(columns="row").to_csv("done.csv", index=False)
    assert labels("done.csv", path="orders.csv") == {3: "x", 15: "y"}


def test_a_number_that_a_spreadsheet_cut_short_needs_other_columns_to_vouch_for_it():
    write("a.csv", "order,size\n123456789012,0.123456789012\n123456789013,2.5\n123456789014,2.5\n")
    header = "row,order,size,label\n"
    assert labels(write("b.csv", f"{header}0,1.23457E+11,0.123456789,x\n"), path="a.csv") == {
        0: "x"
    }
    with pytest.raises(InputError, match="under 'order'"):
        labels(write("b.csv", f"{header}1,1.23457E+11,2.5,x\n"), path="a.csv")


def test_a_word_for_no_label_gives_way_to_a_batch():
    FRAME.assign(topic=[0, 1, 2, -1, -1, -1, -1]).to_csv("data.csv", index=False)
    found = labels(write("done.csv", "row,label\n3,2\n4,-1\n"), label="topic")
    assert found == {0: "0", 1: "1", 2: "2", 3: "2"}


RELEASED = {
    "table.csv": (
        "id,row,price,seen,note,label\n007,1,1.50,2024-03-01,=1+1,\n008,2,2.25,2024-03-02,plain,\n"
        '009,1,3.00,2024-03-05,"a, b",\n010,3,0.75,2024-03-09,plain,\n',
        "rank,row,id,row (file),price,seen,note,label\n1,3,010,3,0.75,2024-03-09,plain,x\n"
        "2,0,007,1,1.50,2024-03-01,'=1+1,y\n",
        {3: "x", 0: "y"},
    ),
    "first row taken for a header.data": (
        "oak,north,1.2\nash,south,7.9\noak,north,2.4\nash,north,5.5\n",
        "rank,row,oak,north,1.2,label\n1,2,ash,north,5.5,x\n2,0,ash,south,7.9,y\n",
        {3: "x", 1: "y"},
    ),
    "lists.jsonl": (
        '{"text": "the pump is out", "tags": ["a", 1], "v": [0.5, 1]}\n'
        '{"text": "the bill is wrong", "tags": [], "v": [2, 1.5]}\n',
        """rank,row,text,tags,v,label\n1,1,the bill is wrong,[],"['2', 1.5]",x\n"""
        """2,0,the pump is out,"['a', '1']","[0.5, '1']",y\n""",
        {1: "x", 0: "y"},
    ),
    "array.npy": (
        None,
        "rank,row,check,label\n1,3,x49daafec,x\n2,0,xfc62429c,y\n",
        {3: "x", 0: "y"},
    ),
}
"""Files, batches that the first release wrote for them (filled in), and their labels."""


@pytest.mark.parametrize("name", RELEASED)
def test_batches_of_the_first_release_still_read(name):
    content, batch, expected = RELEASED[name]
    write(name, content) if content else np.save(name, np.arange(8).reshape(4, 2))
    assert labels(write("done.csv", batch), path=name) == expected
