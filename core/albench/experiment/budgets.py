"""Budgets: the numbers of labels at which models are scored."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral

from albench.errors import InputError

MAX_BUDGETS = 100_000
Budgets = str | int | Iterable[int]


def parse_budgets(given: Budgets) -> list[int]:
    """Read ``10:100:10`` (which includes 100), ``10,20,50`` or a collection; ascending."""
    parts: Sequence[object]
    try:
        if isinstance(given, str) and ":" in given:
            first, last, *step = map(int, given.split(":"))
            parts = range(first, last + 1, *step)
        elif isinstance(given, str):
            parts = [int(part) for part in given.split(",") if part.strip()]
        else:
            parts = list(given) if isinstance(given, Iterable) else [given]
    except (TypeError, ValueError):
        parts = []
    if len(parts[: MAX_BUDGETS + 1]) > MAX_BUDGETS:
        raise InputError(f"'{given}' is more than {MAX_BUDGETS:,} budgets. Take larger steps.")
    budgets = [int(part) for part in parts if isinstance(part, Integral) and int(part) > 0]
    if not budgets or len(budgets) < len(parts):
        raise InputError(
            f"Cannot use the budgets '{given}'. "
            "Write whole numbers above 0, as 10,20,50 or as first:last:step (10:100:10)."
        )
    return sorted(set(budgets))


def as_text(budgets: list[int]) -> str:
    steps = {later - earlier for earlier, later in pairwise(budgets)}
    if len(budgets) > 3 and len(steps) == 1:
        return f"{budgets[0]}:{budgets[-1]}:{steps.pop()}"
    return ",".join(map(str, budgets))


def default_budgets(room: int, classes: int, start: int) -> list[int]:
    """About ten round steps, to 100 labels or five a class, within half of the free rows."""
    span = max(1, min(max(100, 5 * classes), (room - start) // 2))
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next(step for step in steps if span // step <= 14)
    return list(range(start + step, start + span + 1, step))


def check_budgets(budgets: list[int], room: int, start: int, dataset: str) -> None:
    if budgets[-1] > room:
        raise InputError(
            f"A budget of {budgets[-1]:,} labels is too large: {dataset} has {room:,} rows "
            f"to label. Keep --budgets at {room:,} or below."
        )
    if budgets[0] < start:
        raise InputError(
            f"A budget of {budgets[0]:,} is below the {start:,} starting labels, which it "
            "includes. Raise --budgets or lower --initial."
        )
