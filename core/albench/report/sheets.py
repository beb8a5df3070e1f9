"""The tables about one data set."""

from itertools import groupby

import numpy as np

from albench.analysis.changes import Change
from albench.analysis.conditions import Robustness
from albench.analysis.paired import MIN_PAIRS, Difference
from albench.analysis.recommendation import Recommendation
from albench.analysis.standings import Comparison, Standing
from albench.analysis.stops import stoppings
from albench.analysis.units import Units, budget_name, counted
from albench.analysis.verdict import reach
from albench.contracts.sheet import Sheet
from albench.report import captions

BETTER, WORSE = "▲", "▼"
"""Before an entry, these mark a significant difference."""
_GAIN = "gain (95% interval)"


def tone(entry: str) -> str:
    """Whether to colour an entry as "better" or "worse"."""
    return {"better": "better", "worse": "worse"}.get(entry) or (
        {BETTER: "better", WORSE: "worse"}.get(entry[:1], "")
    )


def mark(gain: Difference | None) -> str:
    return {"better": f"{BETTER} ", "worse": f"{WORSE} "}.get(gain.finding if gain else "", "")


def findings(comparison: Comparison, brief: bool = False) -> list[Sheet]:
    """The gains, and the goal's totals and the stopping rules if there are any."""
    found = [gains(comparison, brief)]
    if comparison.curves.dataset.totals:
        found.append(totals(comparison))
    if comparison.curves.run.stops:
        found.append(stopping_rules(comparison))
    return found


def by_budget(comparison: Comparison, at_most: int = 13) -> Sheet:
    """Mean ± standard deviation at evenly spaced budgets."""
    units, info = comparison.curves.units, comparison.curves.dataset
    count, last = min(at_most, len(info.budgets)), len(info.budgets) - 1
    shown = [last - last * k // max(count - 1, 1) for k in reversed(range(count))]
    spent = "cost of the labels" if info.counts_cost else "number of labels"
    rows = [
        [name, *(_with_spread(each.mean[k], each.spread[k], each.repeats, units) for k in shown)]
        for name, each in comparison.by_selector.items()
    ]
    spread = " ± standard deviation" * any(each.repeats > 1 for each in comparison.standings)
    return Sheet(
        f"Mean {units.title}{spread}, by {spent}",
        ["selector", *(f"{info.budgets[k]:,}" for k in shown)],
        rows,
        note=captions.baselines(comparison.curves),
    )


def gains(comparison: Comparison, brief: bool = False) -> Sheet:
    """Each selector against the reference. A column that would be empty is left out."""
    curves, units, standings = comparison.curves, comparison.curves.units, comparison.standings
    spent, tested = budget_name(curves.dataset), [each.gain for each in standings]
    has_interval = any(gain and gain.margin is not None for gain in tested)
    columns = {
        "selector": [each.selector for each in standings],
        "verdict": [verdict_word(gain, brief) if gain else "" for gain in tested],
        f"{spent} needed": [labels_needed(comparison, each) for each in standings],
        _GAIN if has_interval else "gain": [with_interval(g, units) if g else "" for g in tested],
        "area": [units.value(each.area) for each in standings],
        "time": [duration(each.seconds) for each in standings],
    }
    if not brief:
        columns |= {
            f"{spent} saved": [_factor(each) for each in standings],
            "p (Holm)": [p_value(gain) if gain else "" for gain in tested],
            "repeats": [str(each.gain.pairs if each.gain else each.repeats) for each in standings],
        }
    columns = {name: entries for name, entries in columns.items() if any(entries)}
    direction = "" if units.sign > 0 else ", where lower is better"
    return Sheet(
        f"Each selector against {curves.reference}, in {units.name}{direction}",
        list(columns) or ["selector"],
        [list(row) for row in zip(*columns.values(), strict=True)],
        text_columns=1 + ("verdict" in columns),
        note=_about_gains(comparison, "".join(columns.get(f"{spent} needed", []))),
    )


def _about_gains(comparison: Comparison, needed: str) -> str:
    curves, sentences = comparison.curves, []
    if target := comparison.target:
        source = "" if curves.is_search else f", the score at which {curves.reference} ends"
        marks = f"; ≈ is within noise of {curves.reference}'s" * ("≈" in needed)
        marks += "; ≤ is there at the first budget" * ("≤" in needed)
        spent = budget_name(curves.dataset).capitalize()
        sentences.append(f"{spent} needed: to {reach(curves, target.score)}{source}{marks}.")
    gain = "how much higher" if curves.units.sign > 0 else "how much lower"
    sentences.append(
        f"Area: the curve's mean height. Gain: {gain} it is than {curves.reference}'s."
    )
    return " ".join(sentences)


def labels_needed(comparison: Comparison, each: Standing) -> str:
    """What a selector spends to reach the target."""
    if each.selector == comparison.curves.reference and comparison.target:
        return f"{comparison.target.reference_labels:,.0f}"
    if each.saving is None:
        return ""
    if each.saving.labels is None:
        return "not reached"
    sign = "≈" if not each.saving.clear else "≤" * each.saving.at_first_budget
    return f"{sign}{each.saving.labels:,.0f}"


def _factor(each: Standing) -> str:
    """A factor is given only if its interval leaves out 1."""
    saving = each.saving
    if not (saving and saving.factor and each.gain and each.gain.pairs >= MIN_PAIRS):
        return ""
    interval = f"{f'{saving.low:.1f}' if saving.low else 'up'} to {saving.high or 0:.1f}x"
    return f"{f'{saving.factor:.1f}x' if saving.clear else 'unclear'} ({interval})"


def totals(comparison: Comparison) -> Sheet:
    """The goal's figures for whole curves."""
    header, rows = ["selector"], [[each.selector] for each in comparison.standings]
    for name, info in comparison.curves.dataset.totals.items():
        found = [each.totals.get(name) for each in comparison.standings]
        typical = np.median([abs(total.mean) for total in found if total] or [1])
        units = Units.for_metric(name, info, float(typical))
        header.append(units.title)
        for row, each, total in zip(rows, comparison.standings, found, strict=True):
            if total is None:
                row.append("not reached")
            else:
                some = f" ({total.repeats} of {each.repeats})" * (total.repeats < each.repeats)
                row.append(_with_spread(total.mean, total.spread, total.repeats, units) + some)
    note = "Mean ± standard deviation, over the repeats that have the figure."
    return Sheet(
        "Over the whole curve", header, rows, note=note * (comparison.curves.run.repeats > 1)
    )


def stopping_rules(comparison: Comparison) -> Sheet:
    units, rows = comparison.curves.units, []
    for each in stoppings(comparison.curves):
        figures = ["", "", "", ""]
        if each.fired:
            score, lost = (units.value(value or 0) for value in (each.score, each.lost))
            figures = [f"{each.spent:,.0f}", score, lost, f"{each.wasted:,.0f}"]
        rows.append([each.rule, each.selector, f"{each.fired} of {each.repeats}", *figures])
    spent = budget_name(comparison.curves.dataset)
    return Sheet(
        f"Where the stopping rules fired, and the {units.title} there",
        ["rule", "selector", "fired", spent, "score", "lost", "wasted"],
        rows,
        text_columns=2,
        note="Means over the repeats in which the rule fired. Lost is how much better the score is "
        "at the last budget. Wasted was spent after the mean curve had first reached the score.",
    )


def across_conditions(robustness: Robustness) -> Sheet:
    first, units = robustness.first, robustness.first.units
    rows = [
        [
            each.selector,
            each.condition or "default",
            mark(each.gain) + with_interval(each.gain, units),
            mark(each.change) + with_interval(each.change, units) if each.change else "",
        ]
        for each in robustness.gains
    ]
    where = first.name_without_condition
    return Sheet(
        f"{where}: gain over {first.reference} in {units.name}, by condition",
        ["selector", "condition", "gain", "change"],
        rows,
        text_columns=2,
        note=f"Change: the gain minus that under the first condition. {BETTER} and {WORSE} mark "
        "what is significantly above or below zero.",
    )


def wins(comparison: Comparison) -> Sheet:
    title = f"Win matrix over {counted(comparison.curves.run.repeats, 'repeat')}"
    return win_matrix(title, list(comparison.by_selector), comparison.wins, comparison.beats)


def win_matrix(
    title: str, names: list[str], wins: dict[str, dict[str, int]], beats: dict[str, list[str]]
) -> Sheet:
    def entry(one: str, other: str) -> str:
        sign = BETTER * (other in beats[one]) + WORSE * (one in beats[other])
        return "" if one == other else f"{sign} {wins[one][other]}–{wins[other][one]}".strip()

    return Sheet(
        title,
        ["selector", *(str(number) for number in range(1, len(names) + 1))],
        [
            [f"{k}.\N{NO-BREAK SPACE}{one}", *(entry(one, other) for other in names)]
            for k, one in enumerate(names, 1)
        ],
        note=f"The row's wins and losses against the column. {BETTER} and {WORSE} mark a "
        "difference that is significant, allowing for the number of pairs.",
    )


def recommended(several: list[Recommendation]) -> Sheet:
    """What ``select``'s learner saves alone, and together with its selector."""
    rows = [
        [
            each.where,
            labels_needed(
                each.comparison, each.comparison.by_selector[each.comparison.curves.reference]
            ),
            labels_needed(each.comparison, each.learner),
            mark(each.pair.gain) + labels_needed(each.comparison, each.pair),
        ]
        for each in several
    ]
    return Sheet(
        "Labels needed to reach the final score of a plain model on random labels",
        ["data set", "random, plain model", "random, auto learner", "albench select"],
        rows,
        note=f"{BETTER} and {WORSE} mark a significantly better or worse curve; ≈ is within noise.",
    )


def changes(found: list[Change]) -> list[Sheet]:
    """One table for each data set, condition and evaluator."""
    header = ["selector", "before", "after", _GAIN, "verdict", "time"]
    return [
        Sheet(f"{where}: area under the curve of {units.title}", header, list(map(_change, group)))
        for (where, units), group in groupby(found, lambda change: (change.where, change.units))
    ]


def _change(change: Change) -> list[str]:
    units, gain = change.units, change.gain
    row = [change.selector, units.value(change.before), "", "", "no result", ""]
    if gain and change.after is not None:
        verdict = "unchanged" if gain.mean == 0 and gain.p == 1 else verdict_word(gain)
        slowdown = f"{change.slowdown:.1f}x" if change.slowdown else ""
        row[2:] = [units.value(change.after), with_interval(gain, units), verdict, slowdown]
    if change.newly_failed:
        row[4] = f"{change.newly_failed} failed"
    return row


def verdict_word(gain: Difference, brief: bool = False) -> str:
    if gain.pairs < MIN_PAIRS:
        return "too few" if brief or gain.typical is not None else "too few repeats"
    return "unclear" if gain.finding == "inconclusive" else gain.finding


def p_value(gain: Difference) -> str:
    return "" if gain.pairs < MIN_PAIRS else "<0.001" if gain.p < 0.001 else f"{gain.p:.2g}"


def with_interval(gain: Difference, units: Units) -> str:
    margin = "" if gain.margin is None else f" ± {units.value(gain.margin)}"
    return units.change(gain.mean) + margin


def _with_spread(mean: float, spread: float, repeats: int, units: Units) -> str:
    return units.value(mean) + f"±{units.value(spread)}" * (repeats > 1 and spread > 0)


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{0 if seconds > 0.01 else 1}f} ms"
    return f"{seconds:,.1f} s"
