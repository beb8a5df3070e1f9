"""Statistics put into plain sentences."""

from collections.abc import Sequence

from albench.analysis.curves import Curves
from albench.analysis.paired import MIN_FOR_INTERVAL, MIN_PAIRS, Difference
from albench.analysis.ranks import Ranking, typical_share
from albench.analysis.recommendation import Recommendation
from albench.analysis.savings import WORTH_SAYING, Saving
from albench.analysis.standings import Comparison, Standing
from albench.analysis.units import POINTS, Units, spending

_MOST_NAMES = 8
"""A sentence counts the selectors beyond these."""


def on_dataset(comparison: Comparison) -> str:
    """What the repeats show about this data set, condition and model."""
    curves = comparison.curves
    where, reference = curves.name, curves.reference
    judged = [(each.selector, each.gain) for each in comparison.standings if each.gain]
    if not judged:
        return f"No verdict on {where}: no selector has a result beside {reference}'s."
    losers = [name for name, gain in judged if gain.finding == "worse"]
    open_ended = {name: gain for name, gain in judged if gain.finding == "inconclusive"}
    if best := comparison.winner:
        sentences = [*_winner(comparison, best), *_runners_up(comparison, best)]
    elif open_ended:
        sentences = [f"Unclear on {where}: no selector is shown to beat {reference}."]
    else:
        sentences = [f"On {where}, {reference} did best."]
    if losers:
        sentences.append(f"{listed(losers)} did worse than {reference}.")
    if open_ended:
        sentences.append(_what_could_hide(curves, open_ended))
    return " ".join(sentences)


def _winner(comparison: Comparison, best: Standing) -> list[str]:
    curves = comparison.curves
    among = "" if best is comparison.standings[0] else " of those with a clear result"
    opening = f"On {curves.name}, {best.selector} did best{among}:"
    lead = f"beats {curves.reference} by {_lead(curves.units, best)}."
    if not (saving := best.proven_saving):
        return [f"{opening} it {lead}"]
    return [f"{opening} it {_needs(curves, saving)}.", f"It {lead}"]


def _needs(curves: Curves, saving: Saving) -> str:
    text = f"needs {labels_instead(curves, saving)} to {reach(curves, saving.target)}"
    return text + f", which is {reduction(curves, saving.share)}" * curves.is_search


def _lead(units: Units, standing: Standing) -> str:
    assert standing.gain
    gain, direction = standing.gain, "" if units.sign > 0 else "; lower is better"
    interval = " to ".join(units.value(end or 0) for end in (gain.low, gain.high))
    return f"{units.amount(gain.mean)} on average (95% interval {interval}{direction})"


def _runners_up(comparison: Comparison, best: Standing) -> list[str]:
    names = [each.selector for each in comparison.standings if each.is_better and each is not best]
    if not names:
        return []
    also = f"{listed(names)} also beat{'s' * (len(names) == 1)} {comparison.curves.reference}."
    close = [name for name in names if name not in comparison.beats[best.selector]]
    return [also, f"The lead over {listed(close)} is within noise."] if close else [also]


def labels_instead(curves: Curves, saving: Saving) -> str:
    """As in "38 labels instead of 100"."""
    return f"{_labels(curves, saving)} instead of {saving.reference_labels:,.0f}"


def _labels(curves: Curves, saving: Saving) -> str:
    return "at most " * saving.at_first_budget + spending(curves.dataset, saving.labels or 0)


def reach(curves: Curves, score: float) -> str:
    """As in "reach 87.1% accuracy"."""
    if curves.is_search:
        return f"find {score:.0%} of the positives"
    return f"reach {curves.units.score(score)}"


def reduction(curves: Curves, share: float) -> str:
    """As in "62% fewer labels", given the share of the reference's labels that is needed."""
    what = "less reading" if curves.is_search else "fewer labels"
    return f"{min(1 - share, 0.99):.0%} {'less cost' if curves.dataset.counts_cost else what}"


def _what_could_hide(curves: Curves, gains: dict[str, Difference]) -> str:
    ends = [end for gain in gains.values() for end in (gain.low, gain.high) if end is not None]
    pairs, widest = min(gain.pairs for gain in gains.values()), max(map(abs, ends), default=0)
    size = f"up to {curves.units.amount(widest)}"
    if pairs < MIN_FOR_INTERVAL or len(ends) < 2 * len(gains) or curves.units.percent * widest >= 1:
        size = "any size"
    text = (
        f"For {listed([*gains])}, a difference from {curves.reference} of {size} could still hide."
    )
    return text + f" A verdict needs at least {MIN_PAIRS} repeats." * (pairs < MIN_PAIRS)


def across_datasets(ranking: Ranking, curves: Curves, with_families: bool) -> str:
    """What the data sets show about others like them. ``curves`` are those of any one."""
    units, reference = "families of data sets" if with_families else "data sets", ranking.reference
    where = f"{ranking.datasets} {units}" + f" under {ranking.condition}" * bool(ranking.condition)
    top = min(ranking.mean_ranks.values())
    best = [name for name, mean_rank in ranking.mean_ranks.items() if mean_rank == top]
    lead = f"{listed(best)} {'has' if len(best) == 1 else 'share'} the best mean rank"
    lead += f" ({top:.1f} of {len(ranking.mean_ranks)})"
    winners = [name for name, gain in ranking.gains.items() if gain.finding == "better"]
    losers = [name for name, gain in ranking.gains.items() if gain.finding == "worse"]
    if winners:
        verb = "beats" if len(winners) == 1 else "beat"
        text = f"Across {where}, {lead}. {listed(winners)} {verb} {reference}."
        if share := ranking.proven_shares.get(winners[0]):
            text += f" On the median data set, {winners[0]} needs {_per_hundred(curves, share)}"
            text += f" that {reference} needs: {reduction(curves, share)}."
    else:
        text = f"Unclear across {where}: {lead}. No selector is shown to beat {reference}."
        if not ranking.has_enough_datasets:
            text += f" A verdict needs at least {ranking.needed} {units}."
        elif (hidden := max(gain.high or 0 for gain in ranking.gains.values())) > 0:
            text += f" A typical gain of up to {POINTS.value(hidden)} points could still hide."
    if losers:
        text += f" {listed(losers)} did worse than {reference}."
    if ranking.left_out:
        text += f" Not ranked, for lack of results on some data sets: {listed(ranking.left_out)}."
    return text


def _per_hundred(curves: Curves, share: float) -> str:
    return f"{spending(curves.dataset, max(1, 100 * share))} for every 100"


def recommendation(found: Recommendation) -> str:
    """Whether to label with ``select``'s defaults, and what that saves."""
    curves, pair = found.comparison.curves, found.pair
    opening, plain = f"Recommendation for {found.where}:", f"random labels with {found.model}"
    if rival := found.rival:
        text = (
            f"{opening} label with {rival.selector} and {found.model}, for which this study makes "
            "a better case than for the default selector and learner of albench select."
        )
        if saving := rival.proven_saving:
            text += f" They {_need_against(curves, saving, plain)}."
        return text
    opening_for_select = f"{opening} label with albench select. Its selector and learner"
    if saving := pair.proven_saving:
        sources = _sources_of_saving(saving, found.learner.saving)
        return f"{opening_for_select} {_need_against(curves, saving, plain)}. {sources}"
    if pair.is_better and found.learner.gain:
        return (
            f"{opening_for_select} beat {plain} by {_lead(curves.units, pair)}, of which the "
            f"learner alone gives {curves.units.value(found.learner.gain.mean)}. How many labels "
            "that saves is unclear."
        )
    if not pair.gain or pair.gain.pairs < MIN_PAIRS:
        return f"{opening} none yet. It needs at least {MIN_PAIRS} repeats."
    outcome = "did worse than" if pair.gain.finding == "worse" else "are not shown to beat"
    return (
        f"{opening} this study gives no reason to go beyond {plain}. The selector and learner of "
        f"albench select {outcome} them."
    )


def _need_against(curves: Curves, saving: Saving, plain: str) -> str:
    return (
        f"need {_labels(curves, saving)} to {reach(curves, saving.target)}, where {plain} need "
        f"{saving.reference_labels:,.0f}"
    )


def _sources_of_saving(pair: Saving, learner: Saving | None) -> str:
    """In factors, since a difference in labels would flatter whichever is counted first."""
    usual, needed = round(pair.reference_labels), round(pair.labels or 0)
    alone = round(learner.labels) if learner and learner.labels else usual
    if alone >= usual:
        return "All of the saving comes from selection: on random labels, the learner saves none."
    if learner and learner.at_first_budget:
        return "So does the learner on random labels; smaller budgets would tell them apart."
    if alone <= needed:
        return f"All of the saving comes from the learner: on random labels, it needs {alone:,}."
    return (
        f"The learner alone, on random labels, needs {alone:,} ({usual / alone:.1f}x fewer); "
        f"selection cuts that to {needed:,} (another {alone / max(needed, 1):.1f}x)."
    )


def recommendations(several: Sequence[Recommendation]) -> str:
    """The same in brief, for several data sets or conditions."""
    wins, cases = sum(each.pair.is_better for each in several), len(several)
    text = (
        "Recommendation: the selector and learner of albench select beat random labels with a "
        f"plain model in {wins} of {cases} cases."
    )
    pair = typical_share((each.comparison, each.pair) for each in several)
    learner = typical_share((each.comparison, each.learner) for each in several)
    if pair and pair <= WORTH_SAYING and 2 * wins >= cases:
        curves = several[0].comparison.curves
        alone = f"needs {100 * learner:.0f}" if learner and learner < 1 else "saves none"
        text += (
            f" In the median case they need {_per_hundred(curves, pair)}; the learner alone, on "
            f"random labels, {alone}."
        )
    if beaten := sum(each.rival is not None for each in several):
        text += f" In {beaten}, another selector with the plain model is the better choice."
    return text


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES + 1:
        names = [*names[:_MOST_NAMES], f"{len(names) - _MOST_NAMES} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
