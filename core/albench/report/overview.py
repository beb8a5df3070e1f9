"""The tables that span a study's data sets and conditions."""

from dataclasses import replace
from typing import Literal, get_args

from albench.analysis.curves import differing
from albench.analysis.ranks import Ranking, is_relative
from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.analysis.units import POINTS
from albench.analysis.verdict import listed
from albench.contracts.sheet import Sheet
from albench.errors import InputError
from albench.report import sheets
from albench.report.sheets import BETTER, WORSE, mark, p_value, verdict_word

Table = Literal["scores", "ranks", "wins", "gains", "budgets"]


def tables(summary: Summary, kind: Table) -> list[Sheet]:
    """One kind of table for the whole study."""
    if kind not in get_args(Table):
        raise InputError(f"Unknown table '{kind}'. Choose from: {', '.join(get_args(Table))}.")
    if kind == "scores":
        return [scores(group, ranking) for group, ranking in score_groups(summary)]
    if kind == "ranks":
        return [ranks(each, summary) for each in summary.rankings]
    if kind == "wins" and summary.rankings:
        return [wins(each) for each in summary.rankings]
    make = sheets.wins if kind == "wins" else sheets.gains if kind == "gains" else sheets.by_budget
    return [with_full_title(make(each), each) for each in summary.comparisons if each.standings]


def all_sheets(summary: Summary, with_budgets: bool = True) -> list[Sheet]:
    """Every table, each with a title that stands by itself."""
    found = tables(summary, "ranks")
    if len(summary.main_comparisons) > 1:
        found += tables(summary, "scores")
    found += map(wins, summary.rankings)
    if len(summary.rankings) > 1:
        found.append(by_condition(summary.rankings))
    if summary.recommendations:
        found.append(sheets.recommended(summary.recommendations))
    found += map(sheets.across_conditions, summary.robustness)
    for each in (each for each in summary.comparisons if each.standings):
        own = [sheets.by_budget(each)] * with_budgets + sheets.findings(each)
        found += [with_full_title(sheet, each) for sheet in own]
    return found


def with_full_title(sheet: Sheet, comparison: Comparison) -> Sheet:
    return replace(sheet, title=f"{comparison.curves.name}: {sheet.title}")


def score_groups(summary: Summary) -> list[tuple[list[Comparison], Ranking | None]]:
    """The rows of each table of scores. Several data sets get a table for each condition."""
    if len(summary.run.datasets) == 1:
        return [(summary.main_comparisons, None)] if summary.main_comparisons else []
    rankings = {each.condition: each for each in summary.rankings}
    return [
        (group, rankings.get(condition))
        for condition in summary.run.conditions
        if (
            group := [
                each for each in summary.main_comparisons if each.curves.condition == condition
            ]
        )
    ]


def scores(comparisons: list[Comparison], ranking: Ranking | None = None) -> Sheet:
    """A row for each comparison and a column for each selector, with the best in bold."""
    first = comparisons[0].curves
    varied = differing([each.curves for each in comparisons]) or {"data set": [first.dataset.name]}
    if len(set(metrics := [each.curves.units.title for each in comparisons])) > 1:
        varied["metric"] = metrics
    present = [n for n in first.run.selectors if any(n in each.by_selector for each in comparisons)]
    ranked = [name for name in ranking.mean_ranks if name in present] if ranking else []
    names, rows, bold = list(dict.fromkeys([*ranked, *present])), [], set()
    for row, (each, *words) in enumerate(zip(comparisons, *varied.values(), strict=True)):
        rows.append([*words, *(_score(each, name) for name in names)])
        bold |= {(row, len(varied) + names.index(name)) for name in _best(each)}
    if ranking and ranked:
        places = [f"{ranking.mean_ranks[name]:.2f}" if name in ranked else "" for name in names]
        bold |= {(len(rows), len(varied) + k) for k, each in enumerate(places) if each == places[0]}
        rows.append(["mean rank", *[""] * (len(varied) - 1), *places])
    title = f"Mean {'score' if 'metric' in varied else first.units.title} over the budgets"
    if "data set" not in varied:
        title += f" on {first.dataset.name}"
    if "model" not in varied and first.run.scores_model:
        title += f" with {first.evaluator}"
    if "condition" not in varied and first.condition:
        title += f" under {first.condition}"
    note = (
        f"Bold: the best in its row. {BETTER} significantly better than {first.reference}, "
        f"{WORSE} significantly worse."
    )
    if any("†" in entry for row in rows for entry in row[len(varied) :]):
        note += " † Some repeats have no result, so the best is judged by paired gains."
    return Sheet(title, [*varied, *names], rows, len(varied), note, frozenset(bold))


def _score(comparison: Comparison, name: str) -> str:
    if not (standing := comparison.by_selector.get(name)):
        return "–"
    lacking = "†" * (standing.repeats < max(each.repeats for each in comparison.standings))
    return f"{mark(standing.gain)}{lacking}{comparison.curves.units.value(standing.area)}"


def _best(comparison: Comparison) -> list[str]:
    """The first, and those that show the same score."""
    shown = {
        name: comparison.curves.units.value(s.area) for name, s in comparison.by_selector.items()
    }
    return [name for name, text in shown.items() if text == next(iter(shown.values()))]


def ranks(ranking: Ranking, summary: Summary, brief: bool = False) -> Sheet:
    header = [
        "selector",
        "verdict",
        "rank",
        "labels needed",
        "typical gain",
        "mean gain",
        "p (Holm)",
    ]
    rows = []
    for name, mean_rank in ranking.mean_ranks.items():
        row = [name, "", f"{mean_rank:.2f}", "100%", "", "", ""]
        if gain := ranking.gains.get(name):
            typical, share = POINTS.change(gain.typical or 0), ranking.label_shares.get(name)
            if gain.low is not None and gain.high is not None:
                typical += f" ({POINTS.change(gain.low)} to {POINTS.change(gain.high)})"
            unclear = "≈" * (gain.finding != "better")
            labels = f"{unclear}{share:.0%}" if share else "not reached"
            row[1] = verdict_word(gain) if ranking.has_enough_datasets else "too few"
            row[3:] = labels, typical, POINTS.change(gain.mean), p_value(gain)
        rows.append(row)
    title = f"Mean rank over {_datasets(ranking)}"
    if ranking.friedman_p is not None and not brief:
        title += f" (Friedman p = {ranking.friedman_p:.2g})"
    has_curves = any(each.target for each in summary.main_comparisons)
    shown = [k for k in range(5 if brief else 7) if k != 3 or has_curves]
    header, *rows = ([row[k] for k in shown] for row in (header, *rows))
    notes = [_about_labels(ranking)] * has_curves + [_about_gains(summary)]
    if any(gain.low is not None for gain in ranking.gains.values()):
        notes.append("Each of its bounds holds with 95% confidence.")
    if not ranking.has_enough_datasets:
        notes.append(f"Too few: a verdict needs {ranking.needed} data sets.")
    return Sheet(title, header, rows, 2, " ".join(notes))


def _about_labels(ranking: Ranking) -> str:
    shown = (gain for name, gain in ranking.gains.items() if name in ranking.label_shares)
    unclear = any(gain.finding != "better" for gain in shown)
    return (
        f"Labels needed: as a share of {ranking.reference}'s, on the median data set"
        f"{'; ≈ may be chance' * unclear}."
    )


def _about_gains(summary: Summary) -> str:
    kinds = dict.fromkeys(
        f"percent of {summary.run.reference}'s {each.curves.units.name}"
        if is_relative(each)
        else f"points of {each.curves.units.name}"
        for each in summary.main_comparisons
    )
    return (
        f"Gains are in {listed(list(kinds))}; positive is better. The verdict is about the typical "
        "gain, a kind of median."
    )


def wins(ranking: Ranking) -> Sheet:
    title = f"Win matrix over {_datasets(ranking)}"
    return sheets.win_matrix(title, list(ranking.mean_ranks), ranking.wins, ranking.beats)


def by_condition(rankings: list[Ranking]) -> Sheet:
    names = dict.fromkeys(name for each in rankings for name in each.gains)
    rows = [[name] for name in names]
    for ranking in rankings:
        for row in rows:
            gain = ranking.gains.get(row[0])
            row.append(mark(gain) + POINTS.change(gain.typical or 0) if gain else "–")
    reference = rankings[0].reference
    return Sheet(
        f"Typical gain over {reference} across data sets, by condition",
        ["selector", *(each.condition or "default" for each in rankings)],
        rows,
        note=f"{BETTER} significantly better than {reference}, {WORSE} significantly worse.",
    )


def _datasets(ranking: Ranking) -> str:
    return f"{ranking.datasets} data sets" + f" under {ranking.condition}" * bool(ranking.condition)
