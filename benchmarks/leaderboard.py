"""The results in docs/leaderboard.md, drawn from those that ship. No selector is run.

python -m benchmarks.leaderboard [--check]
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import albench
from albench import Sheet
from albench.analysis.leaderboard import Gains
from albench.report import leaderboard as shown
from albench.report.markup import markdown

PAGE = Path(__file__).parents[1] / "docs" / "leaderboard.md"
MARK = "<!-- python -m benchmarks.leaderboard writes everything below. -->\n"
PAPERS = ("lapgod", "kernel-lapgod", "alnr")
SAMPLE_OF_THE_PAPER = 2500
"""The most rows that uherding sees in a round in REFINE's paper."""


def paragraphs() -> Iterator[Sheet | str]:
    standard, quick = albench.rank(suite="standard"), albench.rank(suite="quick")
    yield "## The standard suite"
    largest = max(each.pool_rows for each in standard.sets.values())
    yield " ".join([*standard.remarks, f"The largest pool with results has {largest:,} rows."])
    for held_out, heading, caution in (
        (True, "Held-out sets", "Nothing was tuned on these."),
        (False, "Development sets", "**`auto` was tuned on these, and its rivals were not.**"),
    ):
        yield from (f"### {heading}", caution)
        for task in standard.tasks:
            yield from (
                shown.standings(part) for key, part in task.split("held_out") if key == held_out
            )
    yield "## Where LapGOD and ALNR do best and worst"
    yield from papers(standard.tasks)
    yield "## Does refine lead uherding on whole pools?"
    yield from refine_against_uherding(standard.tasks[0])
    yield "## The quick suite"
    yield " ".join([*quick.remarks, "All are development sets."])
    yield from quick.sheets()


def papers(tasks: list[Gains]) -> Iterator[Sheet | str]:
    for gains in tasks:
        yield Sheet(
            f"{shown.scope(gains)}: mean gain over random in {shown.unit(gains)}, and place "
            f"among {len(gains.mean_ranks)}",
            ["on", "sets", *PAPERS],
            [
                [group, str(len(part.by_dataset)), *(standing(part, name) for name in PAPERS)]
                for group, part in shown.groups(gains)
            ],
        )
        tests = gains.test([(name, "random") for name in PAPERS])
        yield "\n".join(
            f"- `{name}` against `random`: {shown.conclusion(gains, test)}. "
            f"{shown.extremes(gains, name)}".strip()
            for (name, _), test in tests.items()
        )


def standing(gains: Gains, selector: str) -> str:
    return f"{shown.points(gains.by_family[selector].mean())} ({gains.place(selector)})"


def refine_against_uherding(gains: Gains) -> Iterator[Sheet | str]:
    pair, rows = ("refine", "uherding"), gains.level("pool_rows")
    large = gains.where(rows > SAMPLE_OF_THE_PAPER)
    on_large, on_all = (shown.conclusion(each, each.test([pair])[pair]) for each in (large, gains))
    yield (
        f"In REFINE's own experiments `uherding` sees at most {SAMPLE_OF_THE_PAPER:,} random rows "
        "a round, and `refine` far more. Here both are given the whole pool, of up to "
        f"{rows.max():,} rows. `refine` against `uherding`, on the {shown.scope(large)} whose "
        f"pools are larger than that sample: **{on_large}**. On all {shown.scope(gains)}: {on_all}."
    )
    groups = [*shown.groups(gains), (f"pools above {SAMPLE_OF_THE_PAPER:,} rows", large)]
    yield Sheet(
        "The gain of refine over uherding, in points; no correction for the number of rows",
        ["on", *shown.TEST_COLUMNS],
        [
            [group, *shown.cells_of_test(part, pair, part.test([pair])[pair])]
            for group, part in groups
            if len(part.points)
        ],
        text_columns=2,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether the page is stale")
    check, old = parser.parse_args().check, PAGE.read_text("utf-8")
    parts = (markdown(each) if isinstance(each, Sheet) else f"{each}\n" for each in paragraphs())
    new = "\n".join([old.partition(MARK)[0] + MARK, *parts])
    if not check:
        PAGE.write_text(new, "utf-8")
    elif new != old:
        sys.exit(f"{PAGE.name} is stale. Run python -m benchmarks.leaderboard.")


if __name__ == "__main__":
    main()
