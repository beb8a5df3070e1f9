"""What ``status`` says, as values and as one screen of text."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from albench.analysis.agreement import Agreement
from albench.analysis.assessment import Outlook, Point
from albench.analysis.estimates import Score
from albench.analysis.search import Search
from albench.analysis.stability import FEWEST_LABELS
from albench.analysis.units import counted
from albench.report.text import for_terminal, shortened

_MARGIN, _SHOWN, _MOST_CLASSES, _NAME = 11, 3, 12, 40
_GLUE = "\N{NO-BREAK SPACE}"
"""A space at which no line is broken."""
_TITLES = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "rmse": "RMSE"}


@dataclass(frozen=True)
class Dispute:
    row: int
    answers: list[tuple[str, str]]
    """Who said what."""
    label: str | None
    """What the model learns; None if the row is left out."""


@dataclass(frozen=True)
class Suspect:
    row: int
    label: str
    likelier: str
    """What a model without this label says."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Status:
    """Where a labelling job stands. Print it, or read the fields; ``--json`` has the same."""

    rows: int
    """How many rows the data has."""
    labelled: int
    """How many of them have a label."""
    waiting: int
    """How many were handed out, and still wait for an answer."""
    skipped: int
    """How many were skipped."""
    classes: dict[str, int]
    """The number of labels in each class; empty in regression."""
    score: Score | None = None
    """The model's score and its interval; None without audit or test rows, or without a model."""
    blank_audit_rows: int
    """How many audit rows were left without a label."""
    curve: list[Point] = field(default_factory=list)
    """How the model did with fewer of the labels."""
    outlook: Outlook | None = None
    """What another batch may bring."""
    search: Search | None = None
    """Under the goal ``find``: how many positives were found, and how many may be left."""
    stop: bool = False
    """Whether albench advises you to stop labelling."""
    conflicts: list[int]
    """The rows whose answers disagree."""
    suspects: list[int] = field(default_factory=list)
    """The rows whose labels may be wrong, with the likeliest mistake first."""
    disputes: list[Dispute]
    """More about each of ``conflicts``."""
    doubts: list[Suspect] = field(default_factory=list)
    """More about each of ``suspects``."""
    annotators: list[Agreement]
    """How far each annotator agrees with the others."""

    def __repr__(self) -> str:
        return self.text(80)

    def text(self, width: int) -> str:
        parts = {
            "Labels": _labels,
            "Found": _found,
            "Score": _score,
            "Curve": _curve,
            "Next": _outlook,
            "Stop": _stop,
            "Disputes": _disputes,
            "Agreement": _agreement,
            "Suspects": _suspects,
        }
        lines = []
        for title, part in parts.items():
            body = [
                line
                for text in part(self)
                for line in textwrap.wrap(
                    for_terminal(text), max(width - _MARGIN, 20), break_on_hyphens=False
                )
            ]
            lines += [f"{'' if k else title:<{_MARGIN}}{line}" for k, line in enumerate(body)]
        return "\n".join(lines).replace(_GLUE, " ")


def _labels(status: Status) -> Iterator[str]:
    others = {"still out": status.waiting, "skipped": status.skipped}
    more = "".join(f", {count:,} {name}" for name, count in others.items() if count)
    yield f"{status.labelled:,} of {status.rows:,} rows{more}"
    by_size = sorted(status.classes.items(), key=lambda item: -item[1])
    shown = [f"{shortened(name, _NAME)}:{_GLUE}{count:,}" for name, count in by_size]
    if len(shown) > _MOST_CLASSES:
        shown = [*shown[:4], "…", *shown[-2:]]
        yield f"{len(by_size):,} classes; --json has them all"
    yield ", ".join(shown)


def _found(status: Status) -> Iterator[str]:
    if search := status.search:
        guess = "" if search.likely_left is None else f"probably about {search.likely_left:,}, and "
        yield (
            f"{counted(search.found, 'positive')}. Among the {search.unread:,} unread rows are "
            f"{guess}at most {search.most_left:,} (95% sure)."
        )


def _score(status: Status) -> Iterator[str]:
    if score := status.score:
        value, low, high = (_shown(status, each) for each in (score.value, score.low, score.high))
        source = counted(score.rows, f"{score.source} row")
        yield f"{_TITLES[score.metric]} {value} (95% interval {low} to {high}), from {source}"
        if status.blank_audit_rows and score.source == "audit":
            yield (
                f"Without a label: {counted(status.blank_audit_rows, 'audit row')}. If those are "
                "the hard ones, the score flatters the model."
            )
    elif status.search is None and not status.curve:
        yield "There is no model yet: it needs two different labels."
    elif status.search is None:
        yield (
            "Cannot be known from these labels, which are no random sample. To find out, add "
            "--audit N to your next select, or pass --test FILE."
        )


def _curve(status: Status) -> Iterator[str]:
    if len(points := status.curve) < 2:
        return
    table = {"labels": [f"{each.labels:,}" for each in points]}
    if status.score:
        table[_TITLES[status.score.metric]] = [_shown(status, each.score) for each in points]
    name = "predictions changed" if status.classes else "predictions moved by"
    table[name] = [_shown(status, each.change) for each in points]
    for name, values in table.items():
        yield f"{name:<20}" + "".join(f"{value:>10}" for value in values)


def _outlook(status: Status) -> Iterator[str]:
    if not (outlook := status.outlook):
        return
    change, gain = _shown(status, outlook.change), ""
    if status.classes:
        effect = f"change about {change} of the predictions"
        if outlook.gain is not None:
            gain = f", and add about {100 * outlook.gain:.1f} points"
    else:
        effect = f"move predictions by about {change}"
        if outlook.gain is not None:
            gain = f", and lower the RMSE by about {abs(outlook.gain):.2g}"
    yield f"{outlook.labels:,} more labels may {effect}{gain}."


def _stop(status: Status) -> Iterator[str]:
    if status.labelled + status.skipped == status.rows:
        yield "Yes. No row is left to label."
    elif status.search and status.stop:
        yield "Yes. A test says that at least 95% of the positives are found."
    elif status.search:
        yield "Not yet. More than 5% of the positives may still be unread."
    elif status.stop:
        yield "Yes. The later half of the labels hardly changed the model."
    elif status.labelled < FEWEST_LABELS:
        yield f"Not yet. It takes {FEWEST_LABELS} labels to tell."
    else:
        yield "Not yet. The model has not settled."


def _disputes(status: Status) -> Iterator[str]:
    if not (disputes := status.disputes):
        return
    rule = "The majority stands, weighed by skill; a tie is left out."
    yield f"{counted(len(disputes), 'row')}. {rule if status.classes else 'Answers are averaged.'}"
    for each in disputes[:_SHOWN]:
        said = ", ".join(f"{shortened(label, _NAME)} ({who})" for who, label in each.answers)
        outcome = "left out" if each.label is None else shortened(each.label, _NAME)
        yield f"row {each.row}: {said}; {outcome}"
    yield _others(status.conflicts[_SHOWN:])


def _agreement(status: Status) -> Iterator[str]:
    yield ", ".join(
        f"{each.annotator}: {each.share:.0%} on {counted(each.rows, 'row')}"
        for each in status.annotators
    )


def _suspects(status: Status) -> Iterator[str]:
    if not (doubts := status.doubts):
        return
    yield f"{counted(len(doubts), 'label')} may be wrong. For a second look: select --review N"
    for each in doubts[:_SHOWN]:
        label, likelier = (shortened(name, _NAME) for name in (each.label, each.likelier))
        yield f"row {each.row}: {label}, but the model says {likelier}"
    yield _others(status.suspects[_SHOWN : _SHOWN + 8], "next")


def _others(rows: Iterable[int], word: str = "also") -> str:
    return f"{word}: {numbers}" if (numbers := ", ".join(map(str, rows))) else ""


def _shown(status: Status, value: float | None) -> str:
    if value is None:
        return ""
    if status.classes:
        return f"{value:.1%}"
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.3g}"
