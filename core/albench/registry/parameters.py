"""A plugin's parameters, read off its signature: their types, checks and descriptions."""

import dataclasses
import inspect
import math
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from msgspec import inspect as types

from albench.contracts.evaluator import Evaluator
from albench.errors import InputError
from albench.registry.specs import literal

REQUIRED = inspect.Parameter.empty
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    default: Any

    @property
    def takes_evaluator(self) -> bool:
        """Whether the value is itself a spec, as in ``margin[model=svm]``."""
        return Evaluator in (self.type, *typing.get_args(self.type))

    @property
    def expects(self) -> str:
        """The allowed values, in words."""
        return "an evaluator" if self.takes_evaluator else _in_words(types.type_info(self.type))

    def read(self, text: str) -> Any:
        """Convert typed text; raise ValueError if it is not allowed."""
        try:
            return self.check(literal(text))
        except ValueError:
            return self.check(text)

    def check(self, value: Any) -> Any:
        """Return the value as the declared type; raise ValueError if it is not allowed."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, str | float) and str(value).lower() == "nan" and self.type is not str:
            raise ValueError(value)
        try:
            converted = msgspec.convert(value, self.type, strict=False)
        except msgspec.ValidationError as error:
            raise ValueError(value) from error
        except TypeError:  # a type beyond msgspec, such as a union of two classes
            return value
        if isinstance(converted, float) and math.isinf(converted) and self._is_bounded:
            raise ValueError(value)
        return converted

    def accept(self, value: Any) -> Any:
        """As ``check``, for an option of the user's: a refusal says what is allowed."""
        try:
            return self.check(value)
        except ValueError:
            expects = self.expects.removesuffix(" or none")
            raise InputError(f"{self.name} must be {expects}, not '{value}'.") from None

    @property
    def _is_bounded(self) -> bool:
        return any(word in self.expects for word in _BOUNDS.values())


def parameters(plugin: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters of a class, or those that a selector function takes after (pool, n)."""
    declared = list(inspect.signature(plugin).parameters.values())
    if not inspect.isclass(plugin):
        declared = declared[2:]
    annotated = plugin
    if inspect.isclass(plugin) and not dataclasses.is_dataclass(plugin):
        annotated = plugin.__init__
    try:
        hints = typing.get_type_hints(annotated, include_extras=True)
    except NameError:  # a name that exists for type checkers only
        hints = {}
    return {
        each.name: Parameter(each.name, hints.get(each.name, Any), each.default)
        for each in declared
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def _in_words(info: types.Type) -> str:
    match info:
        case types.UnionType():
            return " or ".join(map(_in_words, info.types))
        case types.LiteralType():
            return " or ".join(map(str, info.values))
        case types.IntType() | types.FloatType():
            noun = "a whole number" if isinstance(info, types.IntType) else "a number"
            bounds = {word: getattr(info, key) for key, word in _BOUNDS.items()}
            limits = [f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None]
            return f"{noun} ({', '.join(limits)})" if limits else noun
        case types.BoolType():
            return "true or false"
        case types.NoneType():
            return "none"
        case types.StrType():
            return "text"
        case types.AnyType():
            return "any value"
    return f"a {type(info).__name__.removesuffix('Type').lower()}"
