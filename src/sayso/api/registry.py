"""Finds verifiers by name or import path, and builds each once a process."""

import inspect
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from importlib import import_module
from typing import Any

from sayso.records.errors import InputError, SaysoError, VerifierUnavailableError

DEFAULT_VERIFIER = "local"
_GROUP = "sayso.verifiers"
_built: dict[tuple[object, str], Any] = {}
_building = threading.RLock()


def load_verifier(spec: object, **options: object) -> Any:
    """Return the verifier that `spec` stands for: a registered name, `module:attr`, or a verifier.

    A class or factory is called once a process for each set of options; an option that is `None` is not set.
    Raises `InputError` if there is no such verifier or it does not take an option, and
    `VerifierUnavailableError` if importing or building it fails. `module:attr` runs code, so it must never
    come from a request.
    """
    return load_verifiers([spec], **options)[0]


def load_verifiers(specs: Sequence[object], **options: object) -> list[Any]:
    """`load_verifier` for several. Each gets the options that it takes, and every option must be taken."""
    given = {name: value for name, value in options.items() if value is not None}
    targets = [resolve(spec) if isinstance(spec, str) else spec for spec in specs]
    taken = [_options_for(target, given) for target in targets]
    names = [spec if isinstance(spec, str) else type(spec).__name__ for spec in specs]
    for option in given:
        if not any(option in accepted for accepted in taken):
            raise InputError(f"the option {option!r} does not apply to the verifier {', '.join(names)}")
    return [_build(*each) for each in zip(names, targets, taken, strict=True)]


@cache
def resolve(spec: str) -> Any:
    """Import what a registered name or `module:attr` stands for, without building it."""
    module, _, attributes = (spec if ":" in spec else _registered(spec)).partition(":")
    if not all(part.isidentifier() for part in f"{module}.{attributes}".split(".")):
        raise InputError(f"the verifier {spec!r} is not of the form module:attr, such as my_checks:Verifier")
    if ":" in spec and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # Last, so that a file there never hides an installed package.
    try:
        imported = import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise InputError(f"the verifier {spec!r} cannot be found: there is no module {module}") from None
        raise _unavailable(spec, error) from error
    try:
        return reduce(getattr, attributes.split("."), imported)
    except AttributeError:
        raise InputError(f"the verifier {spec!r} cannot be found: {module} has no {attributes}") from None


def _registered(name: str) -> str:
    from importlib.metadata import entry_points

    found = {entry.name: f"{entry.module}:{entry.attr}" for entry in entry_points(group=_GROUP)}
    if name not in found:
        raise InputError(f"there is no verifier {name!r}: use {', '.join(sorted(found))} or module:attr")
    return found[name]


def _is_factory(target: object) -> bool:
    is_verifier = hasattr(target, "check_claims") or hasattr(target, "verify")
    return isinstance(target, type) or (callable(target) and not is_verifier)


def _options_for(target: Any, given: Mapping[str, object]) -> dict[str, object]:
    if not given or not _is_factory(target):
        return {}
    parameters = inspect.signature(target).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return {name: value for name, value in given.items() if takes_any or name in parameters}


def _build(name: str, target: Any, options: Mapping[str, object]) -> Any:
    if not _is_factory(target):
        return target
    key = (target, repr(sorted(options.items())))
    with _building:
        if key not in _built:
            try:
                _built[key] = target(**options)
            except SaysoError:
                raise
            except Exception as error:
                raise _unavailable(name, error) from error
        return _built[key]


def _unavailable(name: str, error: Exception) -> VerifierUnavailableError:
    return VerifierUnavailableError(
        f"the verifier {name!r} cannot be loaded: {type(error).__name__}: {error}"
    )
