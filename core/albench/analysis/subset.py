"""Showing part of a study. Its statistics stay those of the whole."""

from collections.abc import Sequence
from dataclasses import replace

from albench.analysis.ranks import Ranking
from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.errors import InputError, suggest

Wanted = str | Sequence[str] | None


def subset(
    summary: Summary,
    selectors: Wanted = None,
    datasets: Wanted = None,
    evaluators: Wanted = None,
    conditions: Wanted = None,
) -> Summary:
    """Each is given by spec or display name; None keeps all.

    Rankings are about all data sets and evaluators, so a choice among those drops them.
    """
    run = summary.run
    models = list(dict.fromkeys(name for info in run.datasets for name in info.evaluators))
    who = _chosen(summary, "selector", selectors, run.selectors)
    where = _chosen(summary, "data set", datasets, [info.name for info in run.datasets])
    how = _chosen(summary, "evaluator", evaluators, models)
    when = _chosen(summary, "condition", conditions, run.conditions)

    def kept(comparisons: list[Comparison]) -> list[Comparison]:
        return [
            replace(each, standings=[one for one in each.standings if one.selector in who])
            for each in comparisons
            if each.curves.dataset.name in where
            and each.curves.evaluator in how
            and each.curves.condition in when
        ]

    is_whole = len(where) == len(run.datasets) and len(how) == len(models)
    return replace(
        summary,
        comparisons=kept(summary.comparisons),
        main_comparisons=kept(summary.comparisons if evaluators else summary.main_comparisons),
        rankings=[
            _among(each, who)
            for each in summary.rankings
            if is_whole and each.condition in when and who & each.mean_ranks.keys()
        ],
        robustness=[
            replace(each, gains=[gain for gain in each.gains if gain.selector in who])
            for each in summary.robustness
            if each.first.dataset.name in where
        ],
        recommendations=[
            each for each in summary.recommendations if each.comparison.curves.dataset.name in where
        ],
    )


def _chosen(summary: Summary, kind: str, wanted: Wanted, known: list[str]) -> set[str]:
    if wanted is None:
        return set(known)
    found = set()
    for given in [wanted] if isinstance(wanted, str) else wanted:
        if (name := given if given in known else summary.names(str(given))) not in known:
            raise InputError(f"This study has no {kind} '{given}'. {suggest(str(given), known)}")
        found.add(name)
    return found


def _among(ranking: Ranking, selectors: set[str]) -> Ranking:
    cliques = [tuple(name for name in clique if name in selectors) for clique in ranking.cliques]
    return replace(
        ranking,
        mean_ranks={name: rank for name, rank in ranking.mean_ranks.items() if name in selectors},
        gains={name: gain for name, gain in ranking.gains.items() if name in selectors},
        cliques=[list(clique) for clique in dict.fromkeys(cliques) if len(clique) > 1],
    )
