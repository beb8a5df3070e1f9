"""One share of a study, for a task of a job array."""

import re
from dataclasses import dataclass

from albench.errors import InputError
from albench.experiment.job import Job
from albench.experiment.records import Run


@dataclass(frozen=True)
class Share:
    number: int
    """Counted from 1."""
    count: int

    @classmethod
    def parse(cls, given: object) -> "Share":
        found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", str(given))
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(
                f"Cannot use the share '{given}'. Write 2/5 for the second of five, and count "
                "from 1."
            )
        return cls(int(found[1]), int(found[2]))

    def keep(self, run: Run, jobs: list[Job]) -> list[Job]:
        """This share's jobs. The other shares' cells are removed from the run.

        Whole repeats are dealt out in turn, so cells that are paired, and that share their
        features, stay on one machine.
        """
        repeats = list(dict.fromkeys((cell.dataset, cell.repeat) for cell in run.cells))
        if self.count > len(repeats):
            raise InputError(
                f"{self.count:,} shares are too many. A share needs a repeat of a data set, and "
                f"this study has {len(repeats):,} of those."
            )
        own = set(repeats[self.number - 1 :: self.count])
        jobs = [job for job in jobs if (job.cell.dataset, job.cell.repeat) in own]
        run.cells = [job.cell for job in jobs]
        return jobs
