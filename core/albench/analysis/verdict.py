"""Statistics put into plain sentences."""

from collections.abc import Sequence

import numpy as np

from albench.analysis.paired import MIN_PAIRS, Difference
from albench.analysis.ranks import Ranking
from albench.analysis.standings import Standing, Table
from albench.analysis.units import Units


def units_of(table: Table) -> Units:
    sizes = [abs(each.area) for each in table.standings]
    return Units.of(table.curves.dataset.metric, float(np.median(sizes)) if sizes else 1)


def on_dataset(table: Table) -> str:
    """What the repeats show about this data set and model."""
    where = f"{table.curves.dataset.name} with {table.curves.evaluator}"
    judged = [(each, each.gain) for each in table.standings if each.gain]
    if not judged:
        return f"No verdict on {where}: no selector has a result beside random's."
    units = units_of(table)
    winners = [(each, gain) for each, gain in judged if gain.finding == "better"]
    losers = [each.selector for each, gain in judged if gain.finding == "worse"]
    open_ended = [(each, gain) for each, gain in judged if gain.finding == "inconclusive"]
    if winners:
        sentences = _winner(where, table, units, winners)
    elif open_ended:
        sentences = [f"Inconclusive on {where}: no selector is shown to beat random."]
    else:
        sentences = [f"On {where}, random did best."]
    if losers:
        sentences.append(f"{listed(losers)} did worse than random.")
    if open_ended:
        sentences.append(_what_could_hide(units, open_ended))
    return " ".join(sentences)


def _winner(
    where: str, table: Table, units: Units, winners: list[tuple[Standing, Difference]]
) -> list[str]:
    (best, gain), *others = winners
    first = (
        f"On {where}, {best.selector} did best{_among(table, best)}: it beats random by "
        f"{units.amount(gain.mean)} on average (95% interval {_span(units, gain)})"
    )
    if best.saving and (best.saving.factor or 0) >= 1.05:
        first += f" and needs {best.saving.factor:.1f}x fewer labels to reach its final score"
    sentences = [f"{first}."]
    if others:
        duels, names = table.duels(), [each.selector for each, _ in others]
        tests = {name: duels.get((best.selector, name)) for name in names}
        close = [name for name, duel in tests.items() if not duel or duel[1].finding != "better"]
        sentences.append(f"{listed(names)} also beat{'s' * (len(names) == 1)} random.")
        if close:
            sentences.append(f"The lead over {listed(close)} is within noise.")
    return sentences


def _among(table: Table, best: Standing) -> str:
    return "" if best is table.standings[0] else " of those with a clear result"


def _what_could_hide(units: Units, cases: list[tuple[Standing, Difference]]) -> str:
    names = listed([each.selector for each, _ in cases])
    text = f"For {names}, a difference from random"
    ends = [end for _, gain in cases for end in (gain.low, gain.high) if end is not None]
    if len(ends) < 2 * len(cases):
        text += " of any size could still hide."
    else:
        text += f" of up to {units.amount(max(map(abs, ends)))} could still hide."
    if min(gain.pairs for _, gain in cases) < MIN_PAIRS:
        text += f" A verdict needs at least {MIN_PAIRS} repeats."
    return text


def across_datasets(ranking: Ranking) -> str:
    """What the data sets show about others like them."""
    best, mean_rank = next(iter(ranking.mean_ranks.items()))
    lead = f"{best} has the best mean rank ({mean_rank:.1f} of {len(ranking.mean_ranks)})"
    winners = [name for name, gain in ranking.gains.items() if gain.finding == "better"]
    losers = [name for name, gain in ranking.gains.items() if gain.finding == "worse"]
    if winners:
        verb = "beats" if len(winners) == 1 else "beat"
        text = f"Across {ranking.datasets} data sets, {lead}. {listed(winners)} {verb} random."
    else:
        hidden = 100 * max(0, *(gain.high or 0 for gain in ranking.gains.values()))
        text = (
            f"Inconclusive across {ranking.datasets} data sets: {lead}, but no selector is shown "
            f"to beat random. A mean gain of up to {hidden:.1f} points could still hide."
        )
        if ranking.datasets < MIN_PAIRS:
            text += f" A verdict needs at least {MIN_PAIRS} data sets."
    if losers:
        text += f" {listed(losers)} did worse than random."
    if ranking.left_out:
        text += f" Not ranked, for lack of results on some data sets: {listed(ranking.left_out)}."
    return text


def _span(units: Units, gain: Difference) -> str:
    return " to ".join(units.value(end or 0) for end in (gain.low, gain.high))


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
