"""The options that say how to understand a user's file or DataFrame."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict

from albench.contracts.types import Task
from albench.errors import InputError, suggest
from albench.registry.parameters import parameters


class ReadKeywords(TypedDict, total=False):
    label: str
    id: str | Sequence[str]
    drop: str | Sequence[str]
    keep: str | Sequence[str]
    group: str
    test: Any
    task: Task
    embed: str | Path
    sheet: str
    decimal: Literal["point", "comma"]
    dates: Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    label: str | None = None
    id: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    group: str | None = None
    test: Any = None
    task: Task | None = None
    embed: str | None = None
    sheet: str | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None

    @classmethod
    def of(
        cls, keywords: Mapping[str, Any], beside: Callable[..., Any] | None = None
    ) -> "ReadOptions":
        """Check the keywords. A misspelt one may be meant for the function ``beside``."""
        known, values = parameters(cls), {}
        for name, value in keywords.items():
            if name not in known:
                meant = [*(inspect.signature(beside).parameters if beside else ()), *known]
                raise InputError(f"There is no option '{name}'. {suggest(name, meant)}")
            if value is None or name == "test":
                values[name] = value
            elif name in ("id", "drop", "keep"):
                several = value if isinstance(value, list | tuple) else [value]
                values[name] = tuple(map(str, several))
            else:
                values[name] = known[name].accept(str(value))
        return cls(**{name: value for name, value in values.items() if value is not None})

    def settings(self) -> dict[str, str]:
        """The options that are set, as text."""
        shown = {name: value for name, value in vars(self).items() if name != "test" and value}
        if self.test is not None:
            shown["test"] = Path(self.test).name if isinstance(self.test, str | Path) else "given"
        return {name: str(value) for name, value in shown.items()}
