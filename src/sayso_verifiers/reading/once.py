"""`functools.cached_property` without its lock, which on Python 3.11 all instances of a class share."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class once(Generic[_Value]):
    """An attribute that is worked out when first read. Threads that race all get the first result."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: _Value = instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
        return value
