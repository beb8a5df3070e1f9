"""What a report opens with: the answer, in labels where the evidence allows."""

from dataclasses import dataclass, field

from albench.analysis import verdict
from albench.analysis.ranks import Ranking
from albench.analysis.recommendation import Recommendation
from albench.analysis.standings import Comparison, Standing
from albench.analysis.summary import Summary
from albench.analysis.units import budget_name
from albench.report import charts, sheets

_MOST_ANSWERS = 4
"""Further verdicts are left to the overview."""
_MOST_BARS = 3
_WHAT_TO_DO = "What would albench select achieve?"


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    """As a share of the longest."""
    text: str
    place: int | None


@dataclass(frozen=True)
class Answer:
    question: str
    headline: str
    text: str
    bars: list[Bar] = field(default_factory=list)
    bars_title: str = ""


def verdicts(summary: Summary) -> list[Answer]:
    """Across data sets if that can be said, and else on each comparison."""
    if summary.rankings:
        return [_across(summary, each) for each in summary.rankings[:_MOST_ANSWERS]]
    return [_on_dataset(summary, each) for each in summary.contests[:_MOST_ANSWERS]]


def recommendation(summary: Summary) -> Answer | None:
    match summary.recommendations:
        case []:
            return None
        case [only]:
            return _recommended(summary, only)
        case several:
            text = summary.marked(verdict.recommendations(several))
            wins = sum(each.pair.is_better for each in several)
            return Answer(_WHAT_TO_DO, f"A clear gain in {wins} of {len(several)} cases", text)


def _across(summary: Summary, ranking: Ranking) -> Answer:
    run, text, best = summary.run, summary.verdict_on(ranking), ranking.winner
    question = f"Which selector is best{f' under {ranking.condition}' * bool(ranking.condition)}?"
    if best not in ranking.proven_shares:
        return Answer(
            question, f"{best} beats {run.reference}" if best else "No clear winner", text
        )
    shares = dict([*ranking.proven_shares.items()][:_MOST_BARS]) | {run.reference: 1.0}
    bars = [Bar(name, x, f"{100 * x:.0f}", charts.place(run, name)) for name, x in shares.items()]
    short = f"{best}: {verdict.per_hundred(run.datasets[0], shares[best])}"
    title = f"{budget_name(run.datasets[0]).capitalize()} needed on the median data set"
    return Answer(question, short, text, bars, title)


def _on_dataset(summary: Summary, comparison: Comparison) -> Answer:
    question = f"Which selector is best on {comparison.curves.name}?"
    words = question, headline(comparison), summary.verdict_on(comparison)
    if not (comparison.winner and comparison.winner.proven_saving):
        return Answer(*words)
    proven = [each for each in comparison.standings if each.proven_saving]
    return Answer(*words, *_bars(comparison, proven[:_MOST_BARS]))


def headline(comparison: Comparison) -> str:
    """As in "auto: 38 labels instead of 100"."""
    curves = comparison.curves
    if best := comparison.winner:
        if saving := best.proven_saving:
            return f"{best.selector}: {verdict.instead(curves, saving)}"
        return f"{best.selector} beats {curves.reference}"
    if not (findings := {each.gain.finding for each in comparison.standings if each.gain}):
        return "No verdict"
    return f"{curves.reference} did best" if findings == {"worse"} else "No clear winner"


def _recommended(summary: Summary, found: Recommendation) -> Answer:
    text = summary.verdict_on(found)
    if found.rival or not (saving := found.pair.proven_saving):
        short = "A better model for the same labels" if found.pair.is_better else "No clear gain"
        return Answer(_WHAT_TO_DO, f"Less than {found.rival}" if found.rival else short, text)
    short = verdict.instead(found.comparison.curves, saving)
    return Answer(_WHAT_TO_DO, short, text, *_bars(found.comparison, [found.pair, found.learner]))


def _bars(comparison: Comparison, standings: list[Standing]) -> tuple[list[Bar], str]:
    """What these selectors and the reference need to reach the target; and a title."""
    curves, usual = comparison.curves, comparison.yardstick
    assert usual
    spent = {each.selector: each.saving.labels for each in standings if each.saving}
    spent[curves.reference] = usual.reference_labels
    longest = max(filter(None, spent.values()))
    bars = [
        Bar(
            name,
            (labels or 0) / longest,
            sheets.needed(comparison, comparison.by_selector[name]),
            charts.place(curves.run, name),
        )
        for name, labels in spent.items()
    ]
    name = budget_name(curves.dataset).capitalize()
    return bars, f"{name} needed to {verdict.target(curves, usual)}"
