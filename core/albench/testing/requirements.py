"""What the checks of several kinds of plugin require, and how they say that it is not met."""

import copy
import pickle
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np

from albench.contracts.types import Array
from albench.errors import InputError, Skip, describe
from albench.registry.pickling import dumps

T = TypeVar("T")


class CheckFailed(AssertionError):
    """A plugin breaks its contract."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckFailed(complaint)


def pickled_copy(plugin: T) -> T:
    """The plugin as a worker would get it."""
    clone: T = pickle.loads(dumps(plugin))
    before, after = (getattr(each, "__dict__", {}).keys() for each in (plugin, clone))
    require(before == after, "pickling lost some attributes")
    return clone


def pickling(plugin: object) -> None:
    """Workers get a pickled instance: create locks, files and connections in its methods."""
    pickled_copy(plugin)


def require_unchanged(owner: object, names: Iterable[str], call: Callable[[], object]) -> None:
    """Fail if ``call`` writes to these arrays, which are unlocked so that no write is missed."""
    arrays = {name: each for name in names if (each := getattr(owner, name)) is not None}
    before = copy.deepcopy(arrays)
    for array in arrays.values():
        array.flags.writeable = True
    call()
    for name, array in arrays.items():
        same = np.array_equal(array, before[name], equal_nan=True)
        require(same, f"{type(owner).__name__}.{name} was changed")


def try_inputs(inputs: Mapping[str, T], check: Callable[[T], object]) -> None:
    """Fail with the name of the input on which ``check`` raises. A plugin may refuse some."""
    refusals = []
    for name, given in inputs.items():
        try:
            check(given)
        except (Skip, InputError) as refusal:
            refusals.append(refusal)
        except Exception as error:
            problem = error if isinstance(error, CheckFailed) else describe(error)
            raise CheckFailed(f"{problem}\n      Failing input: {name}") from error
    if len(refusals) == len(inputs):
        raise Skip(f"it refuses every input of this check: {refusals[0]}")


def require_shuffled(classes: Array) -> None:
    """Fail if a class follows itself far more often than by chance."""
    chance = np.sum((np.unique(classes, return_counts=True)[1] / len(classes)) ** 2)
    if len(classes) >= 20 and chance < 0.7:
        alike = np.mean(classes[1:] == classes[:-1])
        require(alike < 0.3 * chance + 0.7, "the pool is sorted by class")
