"""What every suite must do. Each check's docstring says how to mend a failure."""

from collections import Counter
from collections.abc import Callable, Iterator
from numbers import Integral
from pathlib import Path

from albench.analysis.leaderboard import MAX_DRIFT, drift
from albench.api.suite_study import SuiteStudy, failures, references_of, stored_identity
from albench.contracts.suite import Member, Suite
from albench.errors import Skip
from albench.experiment.executor import Execution
from albench.experiment.shipped import read_results
from albench.registry.catalog import Registry
from albench.registry.resolve import Choice, resolve_one
from albench.testing.requirements import require

_SAMPLE_BUDGETS = 7


def checks(suite: Suite) -> Iterator[Callable[[Suite], None]]:
    yield from (valid_budgets, valid_members, determinism)
    if suite.references:
        yield fresh_references


def valid_budgets(suite: Suite) -> None:
    """Make budgets ascending counts above 0, and initial counts below the last budget."""
    budgets, initial = list(suite.budgets), list(suite.initial)
    require(budgets and initial, "budgets or initial is empty")
    require(
        all(isinstance(each, Integral) for each in budgets + initial), "they are not all counts"
    )
    require(budgets == sorted(set(budgets)) and budgets[0] > 0, f"budgets are {budgets}")
    require(all(0 <= each < budgets[-1] for each in initial), f"initial is {initial}")


def valid_members(suite: Suite) -> None:
    """Return albench.Member objects with distinct names, each for one data set or file."""
    members = list(suite.members())
    require(members and all(isinstance(each, Member) for each in members), "there are no members")
    require(len({each.name for each in members}) == len(members), "two members share a name")
    for member in members:
        if not Path(member.dataset).expanduser().exists():
            resolve_one(Registry.installed(), "datasets", member.dataset)


def determinism(suite: Suite) -> None:
    """Return the same members in the same order on every call."""
    first, *others = (list(suite.members()) for _ in range(4))
    require(all(each == first for each in others), "two calls gave different members")


def fresh_references(suite: Suite) -> None:
    """Remake what has changed: albench record --suite SUITE -s SELECTOR --discard."""
    chosen, members = Choice("of this check", suite), [each.name for each in suite.members()]
    references, identity = references_of(chosen), stored_identity(chosen)
    name = references.sample or members[0]
    shipped = {key: each for key, each in read_results(references.folder).items() if not key.repeat}
    sample = {key: each for key, each in shipped.items() if key.dataset == name}
    if not shipped or name not in members:
        raise Skip("it has no results to check")
    selectors = sorted({key.selector for key in shipped})
    unseen = [each for each in selectors if all(key.selector != each for key in sample)]
    require(not unseen, f"{', '.join(unseen)} cannot be checked without results on {name}")

    registry = Registry.installed()
    SuiteStudy(registry, chosen, ["random"], [name], 1).require_same(identity, "")
    budgets = identity.datasets[name].budgets[:_SAMPLE_BUDGETS]
    study = SuiteStudy(registry, chosen, selectors, [name], 1, budgets=budgets)
    study.keep(sample.__contains__)
    study.run_all(Execution(jobs=1), None)
    require(not (problems := failures(study.run.cells)), " ".join(problems))
    changed = Counter(
        key.selector
        for key, result in study.results(study.run.cells).items()
        if drift(result, sample[key], study.sets[name]) > MAX_DRIFT
    )
    # Another processor may break one near tie differently, after which that curve goes its own way.
    allowed = 1 if len(identity.evaluators) * len(identity.initial) > 2 else 0
    stale = [selector for selector, cells in changed.items() if cells > allowed]
    require(not stale, f"the shipped results of {', '.join(stale)} are not what they give now")
