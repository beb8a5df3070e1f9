"""Recognising a data set or a plugin file that had another path on another machine."""

import re
from collections.abc import Hashable, Mapping

from msgspec.structs import replace

from albench.experiment.records import Run


class Aliases:
    """Gives each data set, selector and evaluator the name under which it was first seen."""

    def __init__(self) -> None:
        self._datasets: dict[Hashable, str] = {}
        self._plugins: dict[Hashable, str] = {}

    def apply(self, run: Run) -> Run:
        """A copy of the run with those names."""
        datasets = _first_names(self._datasets, {info.name: info.digest for info in run.datasets})
        contents = {name: (_without_folder(name), code) for name, code in run.code.items()}
        plugins = _first_names(self._plugins, contents)

        def plugin(name: str) -> str:
            return plugins.get(name, name)

        return replace(
            run,
            datasets=[
                replace(info, name=datasets[info.name], evaluators=[*map(plugin, info.evaluators)])
                for info in run.datasets
            ],
            cells=[
                replace(
                    cell,
                    dataset=datasets[cell.dataset],
                    evaluator=plugin(cell.evaluator),
                    selector=cell.selector and plugin(cell.selector),
                )
                for cell in run.cells
            ],
            selectors=[*map(plugin, run.selectors)],
            afresh=[*map(plugin, run.afresh)],
            reference=plugin(run.reference),
            code={plugin(name): code for name, code in run.code.items()},
        )


def _first_names(seen: dict[Hashable, str], contents: Mapping[str, Hashable]) -> dict[str, str]:
    """By present name. What one run keeps apart under two names stays apart."""
    names: dict[str, str] = {}
    for name, content in contents.items():
        first = seen.setdefault(content, name)
        names[name] = name if first in contents or first in names.values() else first
    return names


def _without_folder(spec: str) -> str:
    return re.sub(r"^[^\[]*[/\\]", "", spec)
