"""Finding the selectors that differ only in the value of one parameter."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from albench.errors import InputError
from albench.registry import specs


@dataclass(frozen=True)
class Sweep:
    name: str
    parameter: str
    values: list[str]
    """In rising order if all are numbers, and else as they were given."""
    lines: dict[str, dict[str, str]]
    """By the spec without this parameter, and then by value: the selector."""


def sweeps(selectors: Iterable[str], display: Callable[[str], str] = str) -> list[Sweep]:
    """One for each parameter that has several values while the others stay the same.

    ``display`` turns a spec into the name to show.

    >>> (sweep,) = sweeps(["ted", "alnr[mu=2,lam=1]", "alnr[mu=0.5,lam=1]"])
    >>> sweep.parameter, sweep.values, list(sweep.lines)
    ('mu', ['0.5', '2'], ['alnr[lam=1]'])
    """
    seen: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for selector in selectors:
        try:
            spec = specs.parse(selector)[0]
        except InputError:  # a function's name need not be a spec
            continue
        for key, value in spec.values.items():
            others = {name: text for name, text in spec.values.items() if name != key}
            seen[spec.name, key][str(specs.Spec(spec.name, others))][value] = display(selector)
    found = []
    for (name, key), every in seen.items():
        if lines := {display(label): line for label, line in every.items() if len(line) > 1}:
            values = list(dict.fromkeys(value for line in lines.values() for value in line))
            if all(type(specs.literal(value)) in (int, float) for value in values):
                values.sort(key=float)
            found.append(Sweep(display(name), key, values, lines))
    return found
