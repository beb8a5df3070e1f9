"""What ``select`` would achieve: its selector and its learner, against random and a plain model."""

from dataclasses import dataclass, replace
from itertools import groupby

from msgspec import structs

from albench.analysis.curves import Curves
from albench.analysis.names import Names
from albench.analysis.paired import holm
from albench.analysis.standings import Comparison, Standing, compare_with_reference, paired_test
from albench.experiment.records import AUTO, REFERENCE, Run


@dataclass(frozen=True, eq=False)
class Recommendation:
    """On one data set under one condition."""

    comparison: Comparison
    """Of three pairs of a selector and a model, each named as in "auto picks, auto learner"."""
    model: str
    """The plain model, which the reference pairs with random."""
    learner: Standing
    """``select``'s learner on random labels."""
    pair: Standing
    """``select``'s learner on the labels that its selector chose."""
    rival: Standing | None
    """A selector to use instead, with the plain model: one that beats the pair, or one that
    beats random where the pair does not."""

    @property
    def where(self) -> str:
        curves = self.comparison.curves
        return curves.dataset.name + f" under {curves.condition}" * bool(curves.condition)


def recommend(comparisons: list[Comparison], name: Names) -> list[Recommendation]:
    """One for each data set and condition that has results for the three pairs."""
    random, auto, found = name(REFERENCE), name(AUTO), []
    for _, group in groupby(comparisons, lambda c: (c.curves.dataset.name, c.curves.condition)):
        by_model = {each.curves.evaluator: each for each in group}
        if (own := by_model.pop(auto, None)) and by_model:
            plain = next(iter(by_model.values()))
            if random in plain.by_selector and {random, auto} <= own.by_selector.keys():
                found.append(_recommendation(plain, own.curves, random, auto))
    return found


def _recommendation(plain: Comparison, own: Curves, random: str, auto: str) -> Recommendation:
    three = _as_pairs([(random, plain.curves), (auto, own), (random, own)])
    (comparison,) = compare_with_reference([_in_study_order(three, plain.curves.run, auto)])
    _, pair, learner = (comparison.by_selector[name] for name in three.outcomes)
    if plain.curves.reference != random:
        against_random = structs.replace(plain.curves.run, reference=random)
        (plain,) = compare_with_reference([replace(plain.curves, run=against_random)])
    rival = _beats_the_pair(plain, own, auto) if pair.is_better else plain.winner
    return Recommendation(comparison, plain.curves.evaluator, learner, pair, rival)


def _in_study_order(three: Curves, study: Run, auto: str) -> Curves:
    """Colours go by order. The pair gets that of its selector, and the learner gets its own."""
    reference, pair, learner = three.outcomes
    rivals = [pair if name == auto else name for name in study.selectors if name != study.reference]
    order = list(dict.fromkeys([reference, *rivals, pair, learner]))
    return replace(three, run=structs.replace(three.run, selectors=order))


def _beats_the_pair(plain: Comparison, own: Curves, auto: str) -> Standing | None:
    every = _as_pairs([(auto, own), *((name, plain.curves) for name in plain.by_selector)])
    pair, *others = every.outcomes
    tests = holm(
        {
            selector: test
            for selector, name in zip(plain.by_selector, others, strict=True)
            if (test := paired_test(every, name, pair))
        }
    )
    better = (name for name, test in tests.items() if test.finding == "better")
    return next((plain.by_selector[name] for name in better), None)


def _as_pairs(pairs: list[tuple[str, Curves]]) -> Curves:
    """Curves of several evaluators, as if each pair were a selector. The first is the reference."""
    first = pairs[0][1]
    named = {f"{name} picks, {curves.evaluator} learner": (name, curves) for name, curves in pairs}
    run = structs.replace(
        first.run,
        selectors=list(named),
        reference=next(iter(named)),
        afresh=[name for name, (selector, _) in named.items() if selector in first.run.afresh],
    )
    outcomes = {name: curves.outcomes[selector] for name, (selector, curves) in named.items()}
    return replace(first, run=run, outcomes=outcomes, full_data=None)
