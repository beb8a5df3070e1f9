"""Running a named study through ``compare``.

Plugins import ``Bench`` whenever they are listed, so what only a study needs is imported on use.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from albench.api.arguments import checked
from albench.contracts.dataset import Data
from albench.contracts.reproduction import Figure, Reproduction
from albench.contracts.sheet import Sheet
from albench.contracts.suite import Suite
from albench.errors import InputError
from albench.preparation.options import ReadOptions
from albench.preparation.sources import load_sources
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice, resolve_one

if TYPE_CHECKING:
    from albench.api.leaderboard import Leaderboard
    from albench.api.results import Results

FINDINGS = "findings.md"
_FIRST_LINE = "<!-- Written by albench reproduce. -->\n"


@dataclass
class Bench:
    """What a named study works with."""

    registry: Registry
    """The installed plugins."""
    folder: Path
    """Where the study's results go."""
    command: str
    """The command line, which is stored with the results."""
    datasets: Sequence[str]
    """The user's ``-d``, or else the study's own."""
    arguments: dict[str, Any]
    """What the user set, which overrules the study."""
    failed: bool = False
    """Whether a cell has failed so far, which makes the command exit with 1."""

    def compare(self, part: str = "", **arguments: Any) -> "Results":
        """``albench.compare`` with the user's repeats and machines, stored in the study's folder.

        A study that compares more than once names each ``part``, which gets a sub-folder.
        """
        from albench.api.comparison import run_comparison
        from albench.report.folder import slug

        given = (
            arguments | self.arguments | {"out": self.folder / slug(part) if part else self.folder}
        )
        results = run_comparison(given, self.command, registry=self.registry, isolate=True)
        self.failed |= bool(results.failures)
        return results

    def leaderboard(self, suite: Suite, selectors: Sequence[str]) -> "Leaderboard":
        """Run these selectors on the ``datasets`` of a suite, as ``albench record`` would."""
        from albench.api.leaderboard import Leaderboard
        from albench.api.suite_study import SuiteStudy, failures
        from albench.experiment.executor import Execution

        given = {name: self.arguments.get(name) for name in ("jobs", "scheduler", "timeout")}
        jobs, timeout = (checked(name, given[name]) for name in ("jobs", "timeout"))
        repeats = checked("repeats", self.arguments["repeats"])
        chosen = resolve_one(self.registry, "suites", suite)
        study = SuiteStudy(self.registry, chosen, selectors, self.datasets, repeats, self.command)
        study.run_all(Execution(jobs, given["scheduler"], timeout, isolate=True), self.folder)
        problems = failures(study.run.cells)
        self.failed |= bool(problems)
        return Leaderboard(study.results(study.run.cells), study.sets, failures=problems)

    def load(self, dataset: str) -> Data:
        """A data set, with its classes numbered from 0."""
        return load_sources(self.registry, dataset, ReadOptions())[0].data


def reproduce(study: Choice[Reproduction], bench: Bench) -> Iterator[Sheet | str]:
    """Yield what there is to print. Figures and a Markdown copy go to the bench's folder."""
    from albench.report import folder as run_folder
    from albench.report.files import write_atomically
    from albench.report.markup import markdown
    from albench.report.text import for_markdown

    if bench.datasets and not study.plugin.datasets:
        raise InputError(f"{study.label} is tied to its data, so it takes no -d.")
    bench.datasets = bench.datasets or study.plugin.datasets
    bench.arguments.setdefault("repeats", study.plugin.repeats)
    findings = bench.folder / FINDINGS
    if not findings.is_file() or not findings.read_bytes().startswith(
        f"{_FIRST_LINE}# {study.label}\n".encode()
    ):
        run_folder.claim(bench.folder)
        if findings.exists():
            raise InputError(
                f"{findings} is not this study's and would be overwritten. Choose another --out."
            )
    parts = [f"{_FIRST_LINE}# {study.label}\n"]
    for found in study.fresh().run(bench):
        if isinstance(found, Figure):
            run_folder.write_figure(bench.folder, found.name, found.panels, ("png", "svg", "pdf"))
            parts.append(f"![{found.name}](figures/{found.name}.png)\n")
        else:
            parts.append(
                markdown(found) if isinstance(found, Sheet) else f"{for_markdown(found)}\n"
            )
            yield found
        write_atomically(findings, "\n".join(parts))
