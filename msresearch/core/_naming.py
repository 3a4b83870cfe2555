"""How a result's `code` calls a user's function, and what it says if it cannot."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Iterable
from typing import Any


class NoCode(str):
    """The empty `code` of a result that no text can compute again. It knows the `reason`."""

    reason: str

    def __new__(cls, reason: str) -> NoCode:
        code = super().__new__(cls)
        code.reason = reason
        return code

    def __getnewargs__(self) -> tuple[str]:
        return (self.reason,)

    def __repr__(self) -> str:
        return f"''  # No code: {self.reason}."


def code_from(parts: Iterable[str], code: str) -> str:
    """Give code that is built from some parts; or, if one of those is empty, that one."""
    for part in parts:
        if not part:
            return part
    return code


def function_code(function: Any, role: str) -> str:
    """Give the name that calls this very function. `role` is what it is, as in "the metric 'x'"."""
    name = getattr(function, "__name__", "")
    if isinstance(function, functools.partial):
        kind = "a functools.partial"
    elif name == "<lambda>":
        kind = "a lambda"
    elif not name.isidentifier() or inspect.ismethod(function):
        kind = "an object or a method"
    elif _is_called_by(function, name):
        return name
    else:
        kind = f"a closure, or another function than the one called {name}"
    return NoCode(f"{role} is {kind}. Define it with def, at the top level of a file or notebook")


def _is_called_by(function: Any, name: str) -> bool:
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    top_level = getattr(inspect.unwrap(function), "__globals__", {})
    if top_level.get(name) is function or getattr(module, name, None) is function:
        return True
    if name in top_level or not inspect.isfunction(function):
        return False
    # An inner function that took nothing from the one around it is all in its own definition.
    return not (function.__closure__ or function.__defaults__ or function.__kwdefaults__)
