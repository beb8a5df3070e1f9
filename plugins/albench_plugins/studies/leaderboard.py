"""The leaderboard, computed afresh instead of read from the shipped results."""

from dataclasses import dataclass

from albench import Bench, Count, InputError, Reproduction, suggest
from albench_plugins.studies.paired import Findings
from albench_plugins.suites import Quick, Standard


@dataclass
class Leaderboard(Reproduction):
    """The ranked selectors on the quick suite's sets; -d takes any of the standard suite's.

    Curves end at ``labels``. ``without`` leaves selectors out, as in ``without=(refine,epig)``.
    """

    labels: Count = Quick.budgets[-1]
    without: tuple[str, ...] = ()

    repeats = Quick.references.repeats
    datasets = tuple(member.name for member in Quick().members())

    def run(self, bench: Bench) -> Findings:
        class Shortened(Standard):
            budgets = tuple(each for each in Standard.budgets if each <= self.labels)

        if len(Shortened.budgets) < 2:
            raise InputError(f"leaderboard needs at least {Standard.budgets[1]} labels.")
        ranked = Quick.references.selectors
        for name in set(self.without) - set(ranked):
            raise InputError(f"'{name}' is not on the leaderboard. {suggest(name, ranked)}")
        selectors = ["random", *(name for name in ranked if name not in self.without)]
        board = bench.leaderboard(Shortened(embed=True), selectors)
        yield from board.sheets()
        yield from board.failures
