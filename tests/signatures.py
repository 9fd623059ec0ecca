"""Compares a function with the signature that was promised for it."""

import inspect
from inspect import Parameter
from typing import Unpack, get_args, get_origin

_BY_PLACE = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_ANY_NUMBER = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def parameters(function):
    """Its parameters, with `**options: Unpack[...]` spelled out."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if get_origin(each.annotation) is Unpack:
            names = get_args(each.annotation)[0].__annotations__
            found += [Parameter(name, Parameter.KEYWORD_ONLY, default=...) for name in names]
        elif each.name != "self":
            found.append(each)
    return found


def breaks(promised, function):
    """How `function` fails a call that fitted `promised`. A default of `...` stands for any."""
    exec(f"def old({promised}): pass", names := {})
    old, new = parameters(names["old"]), parameters(function)
    new_by_name = {each.name: each for each in new if each.kind in _BY_NAME}
    new_by_place = [each for each in new if each.kind in _BY_PLACE]
    faults, kept = [], set()
    for place, was in enumerate(old):
        if was.kind in _ANY_NUMBER:
            now = next((each for each in new if each.kind == was.kind), None)
        elif was.kind in _BY_PLACE:
            now = new_by_place[place] if place < len(new_by_place) else None
            if was.kind in _BY_NAME and now is not new_by_name.get(was.name):
                now = None
        else:
            now = new_by_name.get(was.name)
        if now is None:
            faults.append(f"{was.name} is gone or has moved")
            continue
        kept.add(now.name)
        if was.default is not was.empty and (
            now.default is now.empty or was.default not in (..., now.default)
        ):
            faults.append(f"the default of {was.name} has changed")
    required = [each.name for each in new if each.default is each.empty and each.kind not in _ANY_NUMBER]
    return faults + [f"{name} is newly required" for name in required if name not in kept]
