"""Checks on the plain arguments of ``compare`` and ``select``."""

from typing import Annotated, Any

from msgspec import Meta

from albench.contracts.types import Count, Positive, Scale
from albench.registry.parameters import Parameter

_Natural = Annotated[int, Meta(ge=0)]
_TYPES = {
    "n": Count,
    "repeats": Count,
    "batch": Count | None,
    "initial": _Natural,
    "seed": _Natural,
    "scale": Scale,
    "metric": str | None,
    "jobs": Annotated[int, Meta(ge=1, le=1024)] | None,
    "timeout": Positive | None,
}


def checked(name: str, value: object) -> Any:
    return Parameter(name, _TYPES[name], None).accept(value)


def as_list(given: Any) -> list[Any]:
    """One item may stand for a list of one."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]
