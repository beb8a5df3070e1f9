"""Display names: what a paper calls the selectors, evaluators, data sets and conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from albench.errors import InputError, suggest
from albench.experiment.records import Run


@dataclass(frozen=True)
class Names:
    """By spec. A name for ``alnr`` also serves ``alnr[mu=2]``, unless that has its own.

    >>> names = Names({"alnr": "ALNR", "alnr[mu=1]": "ALNR (paper)"})
    >>> names("alnr[mu=1]"), names("alnr[mu=2]"), names("ted")
    ('ALNR (paper)', 'ALNR[mu=2]', 'ted')
    """

    given: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, spec: str) -> str:
        stem, bracket, rest = spec.partition("[")
        return self.given.get(spec, self.given.get(stem, stem) + bracket + rest)


def check_names(run: Run, names: Names) -> None:
    """Refuse a name for something that the study lacks, and one name for two things."""
    kinds = (
        run.selectors,
        [info.name for info in run.datasets],
        list(dict.fromkeys(name for info in run.datasets for name in info.evaluators)),
        run.conditions,
    )
    known = {name for kind in kinds for spec in kind for name in (spec, spec.partition("[")[0])}
    for spec, name in names.given.items():
        if spec not in known:
            raise InputError(f"This study has nothing called '{spec}'. {suggest(spec, known)}")
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"The name for '{spec}' must be text, and not empty.")
    for kind in kinds:
        first: dict[str, str] = {}
        for spec in kind:
            if (other := first.setdefault(names(spec), spec)) != spec:
                raise InputError(f"'{other}' and '{spec}' cannot both be called '{names(spec)}'.")


def renamed(run: Run, name: Names) -> Run:
    if not name.given:
        return run
    datasets = [
        replace(
            info,
            name=name(info.name),
            evaluators=[*map(name, info.evaluators)],
            family=name(info.family),
        )
        for info in run.datasets
    ]
    cells = [
        replace(
            cell,
            dataset=name(cell.dataset),
            evaluator=name(cell.evaluator),
            selector=cell.selector and name(cell.selector),
            condition=name(cell.condition),
        )
        for cell in run.cells
    ]
    return replace(
        run,
        datasets=datasets,
        cells=cells,
        selectors=[*map(name, run.selectors)],
        afresh=[*map(name, run.afresh)],
        conditions=[*map(name, run.conditions)],
        reference=name(run.reference),
    )
