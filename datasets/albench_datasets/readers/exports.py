"""The exports of labelling tools as plain tables, with a row for each answer."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from albench import Data, InputError, note

Record = dict[str, Any]

_STUDIO_ANSWERS = ("choices", "taxonomy", "rating", "number")
_STUDIO_BOOKKEEPING = (
    *("annotation_id", "created_at", "updated_at", "lead_time", "agreement", "was_cancelled"),
    "history",
)
_STUDIO_TEMPLATES = ("label", "choice", "sentiment")
"""What Label Studio's classification templates call their question."""
_PRODIGY_BOOKKEEPING = {
    "answer",
    "options",
    "config",
    "tokens",
    "spans",
    "score",
    "priority",
    "flagged",
}


def from_records(records: list[Record]) -> Data:
    """JSON objects as a table, whether or not a labelling tool wrote them."""
    import pandas as pd

    label = None
    if records and all(map(is_studio_task, records)):
        records = _studio_rows(records)
    elif _are_prodigy_tasks(records):
        label = "accept" if any("accept" in record for record in records) else "label"
        records = _prodigy_rows(records, label)
    elif label := _short_form_question(records):
        records = [record | {label: _studio_label(record.get(label))} for record in records]
    return from_tool_table(pd.DataFrame([dict(_flattened(record)) for record in records]), label)


def from_tool_table(frame: Any, label: str | None = None) -> Data:
    """Drop the bookkeeping columns, if Label Studio or doccano wrote this table."""
    if all(name in frame.columns for name in ("annotation_id", "annotator", "lead_time")):
        frame = frame.drop(columns=list(_STUDIO_BOOKKEEPING), errors="ignore")
        label = label or next((name for name in _STUDIO_TEMPLATES if name in frame.columns), None)
        if label:
            frame[label] = frame[label].map(_studio_label)
    elif all(name in frame.columns for name in ("id", "text", "label", "Comments")):
        comments = frame["Comments"].map(lambda cell: isinstance(cell, str) and cell != "")
        if comments.mean() < 0.5:
            note("doccano's column Comments is left out.")
            frame = frame.drop(columns="Comments")
            frame["label"] = frame["label"].map(_doccano_labels)
    return Data(frame, label=label if label in frame.columns else None)


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested keys become a.b. Whole numbers become text, so that a gap cannot round them."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value) if type(value) is int else value


def is_studio_task(record: Record) -> bool:
    is_new = record.keys() <= {"id", "data", "meta", "predictions"}
    is_done = isinstance(record.get("annotations"), list)
    return isinstance(record.get("data"), dict) and (is_new or is_done)


def _studio_rows(tasks: list[Record]) -> list[Record]:
    """The full JSON form. A model's predictions and cancelled annotations are no answers."""
    rows: list[tuple[Record, Record]] = []
    for task in tasks:
        data = ({"id": task["id"]} if "id" in task else {}) | task["data"]
        done = [each for each in task.get("annotations", []) if not each.get("was_cancelled")]
        for annotation in done or [{}]:
            results = annotation.get("result") or []
            answers = {
                result.get("from_name", "label"): _studio_label(result["value"])
                for result in results
                if result.get("type") in _STUDIO_ANSWERS and "start" not in result["value"]
            }
            if results and not answers:
                raise InputError(
                    f"task {task.get('id')} is annotated with {results[0].get('type')}. "
                    "albench needs one choice, rating or number for a whole task."
                )
            person = annotation.get("completed_by")
            person = person.get("email") or person.get("id") if isinstance(person, dict) else person
            rows.append((data if person is None else data | {"annotator": person}, answers))
    questions = sorted({question for _, answers in rows for question in answers})
    if len(questions) > 1:
        note(f"Label Studio asked several questions: {', '.join(questions)}.")
        return [data | answers for data, answers in rows]
    return [
        data | {"label": next(iter(answers.values()), data.get("label"))} for data, answers in rows
    ]


def _short_form_question(records: list[Record]) -> str | None:
    """In JSON-MIN, an answer is the key before ``annotator``, and follows the task's ``id``."""
    if not all("annotator" in record and "annotation_id" in record for record in records):
        return None
    annotated = (list(record) for record in records if record["annotation_id"])
    before = Counter(keys[keys.index("annotator") - 1] for keys in annotated)
    return next((key for key, _ in before.most_common() if key != "id"), None)


def _studio_label(answer: Any) -> Any:
    """The label or labels in one of Label Studio's answers, such as {"choices": ["a", "b"]}."""
    if isinstance(answer, str) and answer.startswith(('{"', '[{"')):
        with suppress(ValueError):
            answer = json.loads(answer)
    if isinstance(answer, list) and len(answer) == 1 and isinstance(answer[0], dict):
        answer = answer[0]
    if not isinstance(answer, dict):
        return answer
    if "taxonomy" in answer:
        return ["/".join(path) for path in answer["taxonomy"]]
    return next((answer[kind] for kind in _STUDIO_ANSWERS if kind in answer), str(answer))


def _doccano_labels(cell: Any) -> Any:
    """Its CSV joins several labels with #."""
    parts = cell.split("#") if isinstance(cell, str) else []
    return parts if len(parts) > 1 and all(parts) else cell


def _are_prodigy_tasks(records: list[Record]) -> bool:
    answered = [record for record in records if record.get("answer")]
    return bool(answered) and all(
        record["answer"] in ("accept", "reject", "ignore")
        and not record.keys().isdisjoint({"_input_hash", "accept", "label"})
        for record in answered
    )


def _prodigy_rows(tasks: list[Record], label: str) -> list[Record]:
    """Where every task asks about the same label, rejecting it is the other class."""
    is_yes_or_no = label == "label" and len({str(task.get(label)) for task in tasks}) == 1
    passing = ("ignore",) if is_yes_or_no else ("reject", "ignore")
    if passed := sum(task.get("answer") in passing for task in tasks):
        note(f"Prodigy: {passed:,} tasks with the answer {' or '.join(passing)} have no label.")
    return [_prodigy_row(task, label, is_yes_or_no) for task in tasks]


def _prodigy_row(task: Record, label: str, is_yes_or_no: bool) -> Record:
    row = {
        key: value
        for key, value in task.items()
        if key not in _PRODIGY_BOOKKEEPING and key[:1] != "_"
    }
    if isinstance(meta := row.pop("meta", None), dict):  # what the annotator sees beside the task
        row = {key: meta[key] for key in ("rank", "row", "id") if key in meta} | row
    if person := task.get("_annotator_id"):
        row["annotator"] = person
    if label == "accept" and "label" in row and not row["label"]:
        del row["label"]
    answers = {
        "accept": task.get(label),
        "reject": f"not {task.get(label)}" if is_yes_or_no else None,
    }
    return row | {label: answers.get(task.get("answer", ""))}
