"""What every named study must do. Each check's docstring says how to mend a failure."""

import copy
from collections.abc import Callable, Iterator
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory

from albench.api.reproduction import Bench
from albench.contracts.chart import Chart
from albench.contracts.reproduction import Figure, Reproduction
from albench.contracts.sheet import Sheet
from albench.registry.catalog import Registry
from albench.registry.resolve import resolve
from albench.testing.requirements import require


def checks(study: Reproduction) -> Iterator[Callable[[Reproduction], None]]:
    yield from (valid_defaults, valid_findings)


def valid_defaults(study: Reproduction) -> None:
    """Make repeats a count of 1 or more, and datasets a list of specs."""
    require(isinstance(study.repeats, Integral) and study.repeats >= 1, "repeats is not 1 or more")
    require(not isinstance(study.datasets, str), "datasets is one string, not a list of them")
    for spec in study.datasets:
        if not Path(spec).expanduser().exists():
            resolve(Registry.installed(), "datasets", spec)


def valid_findings(study: Reproduction) -> None:
    """With two repeats and one data set, yield Sheet, Figure and str, the same on every run."""
    with TemporaryDirectory() as folder:  # the second run finds the first one's cells there
        first, second = (_findings(study, Path(folder)) for _ in range(2))
    require(first, "run yielded nothing")
    for found in first:
        require(isinstance(found, Sheet | Figure | str), f"run yielded a {type(found).__name__}")
        if isinstance(found, Sheet):
            fit = all(len(row) == len(found.header) for row in found.rows)
            require(fit, f"a row of '{found.title}' is not as long as its header")
            texts = all(isinstance(each, str) for row in found.rows for each in row)
            require(texts, f"'{found.title}' holds something other than text")
        elif isinstance(found, Figure):
            charts = found.panels and all(isinstance(each, Chart) for each in found.panels)
            require(charts, f"the figure '{found.name}' has no charts")
    tables = [[each for each in run if not isinstance(each, Figure)] for run in (first, second)]
    require(tables[0] == tables[1], "two runs gave different findings")


def _findings(study: Reproduction, folder: Path) -> list[Sheet | Figure | str]:
    datasets = list(study.datasets)[:1]
    bench = Bench(Registry.installed(), folder, "albench check", datasets, {"repeats": 2})
    found = list(copy.deepcopy(study).run(bench))
    require(not bench.failed, "a cell of the study failed; 'albench reproduce' shows why")
    return found
