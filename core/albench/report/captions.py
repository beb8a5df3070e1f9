"""The sentences that say what was done."""

from albench.analysis.curves import Curves
from albench.analysis.units import counted
from albench.experiment.records import FULL_DATA_LABELS
from albench.preparation.scaling import DESCRIPTIONS

INTERVALS = (
    "Tests and their intervals allow for the number of comparisons, and for rows that repeats "
    "share."
)


def method(curves: Curves) -> str:
    """What was done, for a newcomer."""
    info, run = curves.dataset, curves.run
    target = f"{len(info.classes)} classes" if info.classes else "a regression target"
    first, last = info.budgets[0], info.budgets[-1]
    span = f"{first:,} to {last:,}" if first < last else f"{last:,}"
    pool = f"{'at least ' * (len(run.conditions) > 1)}{info.pool_rows:,} pool rows"
    chose = f"chose {span} of {pool} to label"
    if info.counts_cost:
        chose = f"chose among {pool}, for labels that cost {span} in all"
    scored = ". No model is scored: what counts is the labels themselves"
    if run.scores_model:
        rows = f"{info.test_rows:,} held-out rows" if info.test_rows else "the rest of the pool"
        scored = f", and a model trained on those was scored on {rows}"
    repeats = f"each of {run.repeats} repeats" if run.repeats > 1 else "one repeat"
    direction = "" if curves.units.sign > 0 else ": lower is better, and a gain is a drop in it"
    positive = "" if info.positive is None else f" The positive class is '{info.positive}'."
    return (
        f"{counted(info.rows, 'row')}, {counted(info.columns, 'column')}, {target}; scale "
        f"{info.scale} ({DESCRIPTIONS[info.scale]}). In {repeats} ({run.protocol}), every selector "
        f"{chose}{scored}. Verdicts rest on {curves.units.name}{direction}.{positive}"
    )


def baselines(curves: Curves) -> str:
    """The scores that are to be had with every label, and with none."""
    info, units, sentences = curves.dataset, curves.units, []
    if curves.full_data is not None:
        labels = f"all {info.pool_rows:,}" if len(curves.run.conditions) == 1 else "all"
        labels = labels if info.pool_rows <= FULL_DATA_LABELS else f"{FULL_DATA_LABELS:,}"
        sentences.append(f"Full data, {labels} labels: {units.value(curves.full_data)}.")
    if (baseline := info.metrics[info.metric].baseline) is not None:
        guess = "commonest class" if info.classes else "mean"
        sentences.append(f"Always predicting the {guess}: {units.value(baseline)}.")
    return " ".join(sentences)
