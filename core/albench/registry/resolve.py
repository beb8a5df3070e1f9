"""Turn whatever the user passed (spec, class, function or instance) into a checked plugin."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from albench.contracts.hooks import CONTRACTS
from albench.errors import InputError, describe, suggest
from albench.registry import specs
from albench.registry.adapters import EstimatorEvaluator, FunctionSelector
from albench.registry.catalog import Registry, singular
from albench.registry.importing import import_object
from albench.registry.parameters import REQUIRED, Parameter, parameters
from albench.registry.specs import Spec

T = TypeVar("T")


@dataclass(frozen=True)
class Choice(Generic[T]):
    """A configured plugin, and its name in results."""

    label: str
    plugin: T

    def fresh(self) -> T:
        """A copy that shares no state with any other."""
        return copy.deepcopy(self.plugin)


def resolve(registry: Registry, kind: str, given: object) -> list[Choice[Any]]:
    """The plugins that ``given`` stands for: several for a sweep, else one."""
    if isinstance(given, str):
        return [
            Choice(str(spec), _configure(registry, kind, locate(registry, kind, spec.name), spec))
            for spec in specs.parse(given)
        ]
    if isinstance(given, CONTRACTS[kind]):
        return [Choice(str(_spec_of_instance(registry, kind, given)), given)]
    if kind == "evaluators" and hasattr(given, "fit") and not inspect.isclass(given):
        return [Choice(" ".join(repr(given).split()), EstimatorEvaluator(given))]
    if callable(given):
        spec = Spec(_name_of(registry, kind, given))
        return [Choice(spec.name, _configure(registry, kind, given, spec))]
    raise InputError(f"A {type(given).__name__} is no {singular(kind)}. Pass a spec or a plugin.")


def resolve_one(registry: Registry, kind: str, given: object) -> Choice[Any]:
    first, *others = resolve(registry, kind, given)
    if others:
        raise InputError(f"'{given}' is a sweep, but only one {singular(kind)} fits here.")
    return first


def locate(registry: Registry, kind: str, name: str) -> Any:
    """The class or function behind a spec's name."""
    if ":" in name:
        return import_object(name)
    if name.endswith(".py"):
        raise InputError(f"Name the class or function as well: {name}:Name.")
    if "." in name and name not in registry.entries[kind]:
        return import_object(":".join(name.rsplit(".", 1)))
    return registry.find(kind, name).plugin


def _configure(registry: Registry, kind: str, target: Callable[..., Any], spec: Spec) -> Any:
    contract, is_class = CONTRACTS[kind], inspect.isclass(target)
    is_plugin = inspect.isclass(target) and issubclass(target, contract)
    is_function = kind == "selectors" and not is_class
    is_estimator = kind == "evaluators" and is_class and hasattr(target, "fit")
    if not (is_plugin or is_function or is_estimator):
        raise InputError(f"{spec.name} must be a subclass of albench.{contract.__name__}.")
    values = _read_values(registry, target, spec)
    if is_function:
        return FunctionSelector(target, values)
    try:
        instance = target(**values)
    except Exception as error:
        reason = error if isinstance(error, ValueError) else describe(error)
        raise InputError(f"{spec}: {reason}") from error
    return instance if is_plugin else EstimatorEvaluator(instance)


def _read_values(registry: Registry, target: Callable[..., Any], spec: Spec) -> dict[str, Any]:
    known, values = parameters(target), {}
    if any(each.kind is each.VAR_KEYWORD for each in inspect.signature(target).parameters.values()):
        known = {key: Parameter(key, Any, None) for key in spec.values} | known
    for key, text in spec.values.items():
        if key not in known:
            hint = suggest(key, known) if known else "It takes none."
            raise InputError(f"{spec.name} has no parameter '{key}'. {hint}")
        if known[key].takes_evaluator and text.lower() != "none":
            values[key] = resolve_one(registry, "evaluators", text).plugin
            continue
        try:
            values[key] = known[key].read(text)
        except ValueError:
            raise _refusal(spec.name, known[key], text) from None
    for key in known.keys() - values.keys():
        if known[key].default is REQUIRED:
            raise InputError(f"{spec.name} needs {key}: write {spec.name}[{key}=...].")
    return values


def _spec_of_instance(registry: Registry, kind: str, instance: object) -> Spec:
    """The name and the parameters that differ from their defaults, checked as a spec's are."""
    name, values = _name_of(registry, kind, type(instance)), {}
    for key, parameter in parameters(type(instance)).items():
        value = getattr(instance, key, None)
        if isinstance(value, int | float | str) and repr(value) != repr(parameter.default):
            try:
                parameter.check(value)
            except ValueError:
                raise _refusal(name, parameter, value) from None
            values[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return Spec(name, values)


def _name_of(registry: Registry, kind: str, target: object) -> str:
    registered = (entry.name for entry in registry.entries[kind].values() if entry.plugin is target)
    return next(registered, getattr(target, "__name__", type(target).__name__))


def _refusal(name: str, parameter: Parameter, value: object) -> InputError:
    return InputError(f"{name}: {parameter.name} must be {parameter.expects}, not '{value}'.")
