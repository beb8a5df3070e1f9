"""What a study produced. These structures, as JSON, are the store's format."""

from typing import Literal

from msgspec import Struct, field

from albench.contracts.types import Task

REFERENCE = "random"
"""The selector that always runs. By default, every other is judged against it."""
AUTO = "auto"
"""The selector and the evaluator that ``select`` uses by default."""
FULL_DATA_LABELS = 50_000
"""The model that stands for the full data sees at most this many labels."""

Status = Literal["ok", "skipped", "failed", "timeout", "died"]


class LogPart(Struct):
    """Some answers, in the order of asking. Each list has one item an answer.

    Store format 1 kept only the rows, so in results that stem from it the other lists are empty.
    """

    rows: list[int]
    """Positions in the user's data."""
    rounds: list[int] = []
    """Counted from 1; starting labels have round 0."""
    annotators: list[int] = []
    labels: list[float | None] = []
    """Class numbers or regression targets; None for an abstention."""
    costs: list[float] = []


class Stop(Struct):
    """The first round after which a stopping rule said to stop."""

    spent: float
    """In the units of the budgets."""
    scores: dict[str, float]


class PickMap(Struct):
    """Rows of the first repeat's pool on two principal components."""

    rows: list[int]
    x: list[float]
    y: list[float]
    labels: list[float]


class Outcome(Struct):
    """How one cell ended. The lists hold one item for each budget."""

    status: Status
    message: str = ""
    traceback: str = ""
    scores: dict[str, list[float]] = {}
    log: list[LogPart] = []
    """The answers added at each budget, or all of them if the selector solves afresh."""
    seconds: list[float] = []
    """The time that selection took to get here from the budget before, or from the start."""
    totals: dict[str, float] = {}
    """The goal's figures for the whole curve. One that is not defined for it is left out."""
    stops: dict[str, Stop] = {}
    """By stopping rule. A rule that never fired is left out."""
    notes: list[str] = []
    map: PickMap | None = None
    """Where the picks lie; in the first repeat only."""
    cpu_share: float = 1.0
    """The share of the cell's time in which it had a core."""

    @property
    def failed(self) -> bool:
        return self.status not in ("ok", "skipped")

    @property
    def picks(self) -> list[list[int]]:
        return [part.rows for part in self.log]


class Cell(Struct):
    """One selector's curve: on one data set, under one condition and evaluator, in one repeat."""

    dataset: str
    evaluator: str
    selector: str | None
    """None for the model that is trained on the whole pool, for reference."""
    repeat: int
    key: str
    """A digest of how the curve comes about, and then a line for each metric."""
    condition: str = ""
    outcome: Outcome | None = None
    """None until the cell has run."""


class MetricInfo(Struct):
    """How to read a score."""

    higher_is_better: bool = True
    percent: bool = True
    """Whether it is a fraction, to be shown in percent."""
    title: str = ""
    """Its name in a sentence, if that is not its key with spaces for underscores."""
    baseline: float | None = None
    """The score of always predicting the pool's commonest class, or its mean target."""


class DatasetInfo(Struct):
    name: str
    digest: str
    task: Task
    rows: int
    columns: int
    classes: list[str]
    pool_rows: int
    """In the first repeat, under the condition with the smallest pool; so is ``test_rows``."""
    test_rows: int | None
    """None if there is no test set: the goal scores on the pool."""
    scale: str
    budgets: list[int]
    """The same under every condition."""
    metric: str
    """The one metric that verdicts rest on."""
    evaluators: list[str]
    metrics: dict[str, MetricInfo] = {}
    """Every metric that each cell has in its ``scores``."""
    totals: dict[str, MetricInfo] = {}
    """Every figure that a cell may have in its ``totals``."""
    positive: str | None = None
    """The positive class, if the goal or a metric has one."""
    counts_cost: bool = False
    """Whether budgets count what the answers cost, rather than their number."""
    family: str = ""
    """Data sets of one family count once in a verdict across data sets."""
    test_overlap: float | None = None
    """The share of one repeat's test rows that the next is scored on too; None if not recorded."""
    groups: list[int] = []
    """Each row's group, by position in the user's data, if there are groups or copies."""
    notes: list[str] = []
    map: PickMap | None = None
    """The maps of its cells under the first condition, together."""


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
    """What makes this study the same as another, whatever its selectors, repeats and metric."""
    command: str
    versions: dict[str, str]
    cells: list[Cell]
    """Ordered by data set, repeat, condition, evaluator and selector. Not every combination
    need have a cell: by default, only two selectors run with the evaluator ``auto``."""
    conditions: list[str] = field(default_factory=lambda: [""])
    """Such as ``noisy[rate=0.3] long-tail batch=10``. The default condition has no name."""
    goal: str = "predict"
    scores_model: bool = True
    """False under a goal that scores the answers alone, as ``find`` does."""
    stops: list[str] = []
    """The stopping rules."""
    exploratory: bool = False
    """Repeats were added after an earlier result could be seen."""
    reference: str = REFERENCE
    """The selector that every other is judged against."""
    study_file: str = ""
    """The text of the TOML file that the command names, if any."""
    code: dict[str, str] = {}
    """For each selector and evaluator from the user's own files, a digest of those files."""
