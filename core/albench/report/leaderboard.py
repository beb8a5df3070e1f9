"""A leaderboard as tables, sentences and JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from albench.analysis.leaderboard import Gains
from albench.analysis.paired import MIN_PAIRS, Difference
from albench.analysis.units import POINTS, counted
from albench.contracts.sheet import Sheet
from albench.experiment.records import REFERENCE
from albench.report.sheets import duration

HERE = " (here)"
"""Ends the name of a selector that was run here, if a shipped one has the same."""
TEST_COLUMNS = ("verdict", "gain (interval)", "p", "won-tied-lost")

_PARTS = {False: "development", True: "held-out"}
_BANDS = 3


def sheets(gains: Gains) -> list[Sheet]:
    """For one task. Without own selectors, the held-out sets stand apart."""
    if not gains.own:
        return [standings(part) for _, part in gains.split("held_out")]
    return [standings(gains), tests(gains), *(breakdown(gains, name) for name in gains.own)]


def standings(gains: Gains) -> Sheet:
    columns = {"all": gains, **dict(_by_evaluator(gains)), **dict(_by_start(gains))}
    means = [part.by_family.mean() for part in columns.values()]
    rows = [
        [
            f"→ {name}" if name in gains.own else name,
            f"{rank:.1f}",
            *(points(each[name]) for each in means),
            duration(gains.mean_seconds(name)),
        ]
        for name, rank in gains.mean_ranks.items()
    ]
    return Sheet(
        f"{scope(gains).capitalize()}: mean rank, gain over random in {unit(gains)}, and "
        "selection time for a curve",
        ["selector", "rank", *columns, "time"],
        rows,
    )


def tests(gains: Gains) -> Sheet:
    return Sheet(
        f"Typical gain in {unit(gains)}: Wilcoxon's test across data sets, with Holm's correction",
        ["selector", "against", *TEST_COLUMNS],
        [[*pair, *cells_of_test(gains, pair, test)] for pair, test in gains.tests.items()],
        text_columns=3,
    )


def cells_of_test(gains: Gains, pair: tuple[str, str], test: Difference) -> list[str]:
    """The entries under ``TEST_COLUMNS``."""
    return [_finding(test), _estimate(test), f"{test.p:.2g}", _record(gains, *pair)]


def breakdown(gains: Gains, selector: str) -> Sheet:
    others = [name for name in (REFERENCE, gains.best_rival) if name]
    rows = [
        [
            name,
            str(len(part.by_dataset)),
            f"{part.place(selector)} of {len(part.mean_ranks)}",
            *(points(_mean(part, selector, other)) for other in others),
        ]
        for name, part in groups(gains)
    ]
    header = ["on", "sets", "place", *(f"over {name}" for name in others)]
    return Sheet(f"Where {selector} wins and loses: mean gains, not tested", header, rows)


def verdict(gains: Gains, selector: str) -> str:
    place = f"place {gains.place(selector)} of {len(gains.mean_ranks)}"
    sentences = [f"On {scope(gains)}, {selector} takes {place}."]
    if missing := int(gains.by_dataset[selector].isna().sum()):
        sentences.append(
            f"It lacks results on {missing}: there it is ranked last, and its gains leave them out."
        )
    for (name, other), test in gains.tests.items():
        if name == selector:
            rival = other if other == REFERENCE else f"the best rival, {other}"
            sentences.append(f"Against {rival}: {conclusion(gains, test)}.")
    return " ".join(filter(None, [*sentences, extremes(gains, selector)]))


def conclusion(gains: Gains, test: Difference) -> str:
    """As in "better, typically by +1.2 points"."""
    findings = {"unclear": "no difference is shown", "too few": "too few data sets to tell"}
    finding = findings.get(_finding(test), test.finding)
    return f"{finding} (typically {points(test.typical or 0)} {unit(gains)})"


def extremes(gains: Gains, selector: str) -> str:
    """The data sets on which a selector gains the most and the least over random."""
    own = gains.by_dataset[selector].droplevel("family").dropna().sort_values(kind="stable")
    if (count := min(3, len(own) // 3)) == 0 or own.iloc[0] == own.iloc[-1]:
        return ""
    best, worst = (
        ", ".join(f"{name} ({points(gain)})" for name, gain in part.items())
        for part in (own[::-1].head(count), own.head(count))
    )
    return f"Over random it does best on {best}, and worst on {worst}."


def scope(gains: Gains) -> str:
    """As in "8 classification sets" or "14 held-out classification sets"."""
    sets, families = len(gains.by_dataset), len(gains.by_family)
    parts = gains.level("held_out").unique()
    part = f"{_PARTS[parts[0]]} " if len(parts) == 1 and (parts[0] or not gains.own) else ""
    in_families = f" in {families} {'families' if families > 1 else 'family'}"
    return counted(sets, f"{part}{gains.task} set") + in_families * (families < sets)


def document(gains: Gains) -> dict[str, Any]:
    """Gains are fractions."""
    return {
        "task": gains.task,
        "datasets": sorted(gains.level("dataset").unique()),
        "best_rival": gains.best_rival,
        "selectors": [_entry(gains, name) for name in gains.mean_ranks],
    }


def _entry(gains: Gains, name: str) -> dict[str, Any]:
    by_dataset = gains.by_dataset[name].droplevel("family")
    return {
        "selector": name.removesuffix(HERE) if name in gains.own else name,
        "rank": gains.mean_ranks[name],
        "shipped": name not in gains.own,
        "place": gains.place(name),
        "gain": _number(gains.by_family[name].mean()),
        "seconds": gains.mean_seconds(name),
        "gains": {dataset: _number(gain) for dataset, gain in by_dataset.items()},
        "against": {other: test for (one, other), test in gains.tests.items() if one == name},
    }


def groups(gains: Gains) -> Iterator[tuple[str, Gains]]:
    """Each way of dividing the results, if it gives more than one part."""
    ways = (
        [(str(kind), part) for kind, part in gains.split("kind")],
        [(f"{_PARTS[bool(held)]} sets", part) for held, part in gains.split("held_out")],
        list(_by_budget(gains)),
        list(_by_evaluator(gains)),
        [(f"{name} start", part) for name, part in _by_start(gains)],
    )
    yield "all", gains
    yield from (group for way in ways if len(way) > 1 for group in way)


def _by_budget(gains: Gains) -> Iterator[tuple[str, Gains]]:
    budgets = np.unique(gains.level("budget"))
    for band in np.array_split(budgets, min(_BANDS, len(budgets))):
        ends = " to ".join(f"{end:,}" for end in np.unique(band[[0, -1]]))
        yield f"{ends} labels", gains.where(gains.level("budget").isin(band))


def _by_evaluator(gains: Gains) -> Iterator[tuple[str, Gains]]:
    return ((str(name), part) for name, part in gains.split("evaluator"))


def _by_start(gains: Gains) -> Iterator[tuple[str, Gains]]:
    has_several = len(set(gains.level("initial")) - {0}) > 1
    for initial, part in gains.split("initial"):
        yield ("warm" + f" {initial}" * has_several if initial else "cold"), part


def _mean(gains: Gains, one: str, other: str) -> float:
    return float((gains.by_family[one] - gains.by_family[other]).mean())


def _finding(test: Difference) -> str:
    if test.finding != "inconclusive":
        return test.finding
    return "too few" if test.low is None or test.pairs < MIN_PAIRS else "unclear"


def _estimate(test: Difference) -> str:
    ends = "" if test.low is None else f" ({points(test.low)}, {points(test.high or 0)})"
    return points(test.typical or 0) + ends


def _record(gains: Gains, one: str, other: str) -> str:
    signs = np.sign(gains.differences(one, other))
    return "-".join(str(np.count_nonzero(signs == sign)) for sign in (1, 0, -1))


def unit(gains: Gains) -> str:
    return "points" if gains.task == "classification" else "% of random's error"


def points(gain: float) -> str:
    return "none" if np.isnan(gain) else POINTS.change(round(gain, 3) + 0.0)  # never -0.0


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
