"""What a report opens with: its conclusions, in labels where the evidence allows."""

from collections import Counter
from dataclasses import dataclass, field

from albench.analysis import verdict
from albench.analysis.curves import short_names
from albench.analysis.ranks import Ranking
from albench.analysis.recommendation import Recommendation
from albench.analysis.standings import Comparison, Standing
from albench.analysis.summary import Summary
from albench.analysis.units import budget_name
from albench.report import charts, sheets

_MOST_HEADLINES = 4
"""Further verdicts are left to the overview."""
_MOST_BARS = 3
_ABOUT_SELECT = "What would albench select achieve?"


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    """As a share of the longest."""
    text: str
    palette_place: int | None


@dataclass(frozen=True)
class Headline:
    question: str
    title: str
    text: str
    bars: list[Bar] = field(default_factory=list)
    bars_title: str = ""


def verdicts(summary: Summary) -> list[Headline]:
    """Across data sets if that can be said, and else on each comparison."""
    if summary.rankings:
        return [_across_datasets(summary, each) for each in summary.rankings[:_MOST_HEADLINES]]
    return [_on_dataset(summary, each) for each in summary.main_comparisons[:_MOST_HEADLINES]]


def recommendation(summary: Summary) -> Headline | None:
    match summary.recommendations:
        case []:
            return None
        case [only]:
            return _one_recommendation(summary, only)
        case several:
            text = summary.marked(verdict.recommendations(several))
            wins = sum(each.pair.is_better for each in several)
            return Headline(_ABOUT_SELECT, f"A clear gain in {wins} of {len(several)} cases", text)


def previews(comparisons: list[Comparison]) -> list[str]:
    """What a folded part of the page says about the comparisons in it."""
    if len(comparisons) == 1:
        return [_title(comparisons[0], with_target=True)]
    if len(comparisons) == 2:
        names = short_names([each.curves for each in comparisons])
        return [f"{_title(each)} ({name})" for each, name in zip(comparisons, names, strict=True)]
    winners = Counter(each.winner.selector for each in comparisons if each.winner)
    return [
        f"{name} wins {count} of {len(comparisons)} comparisons"
        for name, count in winners.most_common(2)
    ] or ["No clear winner"]


def _across_datasets(summary: Summary, ranking: Ranking) -> Headline:
    run, text, best = summary.run, summary.verdict_on(ranking), ranking.winner
    question = f"Which selector is best{f' under {ranking.condition}' * bool(ranking.condition)}?"
    if best not in ranking.proven_shares:
        title = f"{best} beats {run.reference}" if best else "No clear winner"
        return Headline(question, title, text)
    curves = summary.comparisons[0].curves
    shares = dict([*ranking.proven_shares.items()][:_MOST_BARS]) | {run.reference: 1.0}
    return Headline(
        question,
        f"{best}: {verdict.reduction(curves, shares[best])} than {run.reference}",
        text,
        [Bar(name, x, f"{x:.0%}", charts.palette_place(run, name)) for name, x in shares.items()],
        f"{budget_name(curves.dataset).capitalize()} needed on the median data set",
    )


def _on_dataset(summary: Summary, comparison: Comparison) -> Headline:
    question = f"Which selector is best on {comparison.curves.name}?"
    words = question, _title(comparison), summary.verdict_on(comparison)
    if not (comparison.winner and comparison.winner.proven_saving):
        return Headline(*words)
    proven = [each for each in comparison.standings if each.proven_saving]
    return Headline(*words, *_bars(comparison, proven[:_MOST_BARS]))


def _title(comparison: Comparison, with_target: bool = False) -> str:
    """As in "auto: 38 labels instead of 100"."""
    curves = comparison.curves
    if not (best := comparison.winner):
        if not (findings := {each.gain.finding for each in comparison.standings if each.gain}):
            return "No verdict"
        return f"{curves.reference} did best" if findings == {"worse"} else "No clear winner"
    if not (saving := best.proven_saving):
        return f"{best.selector} beats {curves.reference}"
    saved = verdict.labels_instead(curves, saving)
    if curves.is_search:
        saved = f"{verdict.reduction(curves, saving.share)} than {curves.reference}"
    return f"{best.selector}: {saved}" + f" to {verdict.reach(curves, saving.target)}" * with_target


def _one_recommendation(summary: Summary, found: Recommendation) -> Headline:
    text = summary.verdict_on(found)
    if found.rival:
        return Headline(_ABOUT_SELECT, f"Use {found.rival.selector} with {found.model}", text)
    if not (saving := found.pair.proven_saving):
        title = "A better model for the same labels" if found.pair.is_better else "No clear gain"
        return Headline(_ABOUT_SELECT, title, text)
    title = verdict.labels_instead(found.comparison.curves, saving)
    bars = _bars(found.comparison, [found.pair, found.learner])
    return Headline(_ABOUT_SELECT, title[0].upper() + title[1:], text, *bars)


def _bars(comparison: Comparison, standings: list[Standing]) -> tuple[list[Bar], str]:
    """What these selectors and the reference need to reach the target; and a title."""
    curves, target = comparison.curves, comparison.target
    assert target
    spent = {each.selector: each.saving.labels for each in standings if each.saving}
    spent[curves.reference] = target.reference_labels
    longest = max(filter(None, spent.values()))
    bars = [
        Bar(
            name,
            (labels or 0) / longest,
            sheets.labels_needed(comparison, comparison.by_selector[name]),
            charts.palette_place(curves.run, name),
        )
        for name, labels in spent.items()
    ]
    name = budget_name(curves.dataset).capitalize()
    return bars, f"{name} needed to {verdict.reach(curves, target.score)}"
