"""What a study produced. These structures, as JSON, are the store's format."""

from typing import Literal

from msgspec import Struct

from albench.contracts.types import Task

REFERENCE = "random"
"""The selector that every other is judged against."""

Status = Literal["ok", "skipped", "failed", "timeout", "died"]


class Outcome(Struct):
    """How one cell ended. The lists hold one item for each budget."""

    status: Status
    message: str = ""
    traceback: str = ""
    scores: dict[str, list[float]] = {}
    picks: list[list[int]] = []
    """Positions in the user's data: the rows added at each budget, or all of them if the
    selector solves afresh."""
    seconds: list[float] = []
    """The time that selection took to get here from the budget before, or from the start."""
    notes: list[str] = []

    @property
    def failed(self) -> bool:
        return self.status not in ("ok", "skipped")


class Cell(Struct):
    dataset: str
    evaluator: str
    selector: str | None
    """None for the model that is trained on the whole pool, for reference."""
    repeat: int
    key: str
    outcome: Outcome | None = None
    """None until the cell has run."""


class PickMap(Struct):
    """Rows of the first repeat's pool, projected on two principal components."""

    rows: list[int]
    x: list[float]
    y: list[float]
    labels: list[float]


class DatasetInfo(Struct):
    name: str
    digest: str
    task: Task
    rows: int
    columns: int
    classes: list[str]
    pool_rows: int
    test_rows: int | None
    """None if models are scored on the unlabelled rest of the pool."""
    scale: str
    budgets: list[int]
    metric: str
    """The one metric that verdicts rest on."""
    evaluators: list[str]
    notes: list[str] = []
    map: PickMap | None = None


class Run(Struct):
    """One invocation of a study, with every cell that it asked for."""

    datasets: list[DatasetInfo]
    selectors: list[str]
    afresh: list[str]
    """The selectors that solve each budget afresh."""
    protocol: str
    repeats: int
    seed: int
    settings: dict[str, str]
    """What makes this study the same as another, whatever the selectors and repeats."""
    command: str
    versions: dict[str, str]
    cells: list[Cell]
    exploratory: bool = False
    """Repeats were added after an earlier result could be seen."""

    @property
    def failures(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.outcome and cell.outcome.failed]
