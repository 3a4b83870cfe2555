"""Python text for calls and users' formulas, so that a result's `code` computes it again."""

from __future__ import annotations

import contextlib
import keyword
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from msresearch.core._naming import code_from, function_code

_ARITHMETIC = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "floordiv": "//",
    "truediv": "/",
    "mod": "%",
    "pow": "**",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
}
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_UNARY = {"neg": "(-{0})", "invert": "(~{0})", "abs": "abs({0})"}


def metrics_code(columns: Mapping[str, Any]) -> str:
    """Write the `metrics` argument that asks for these columns."""
    codes = {name: column.code for name, column in columns.items()}
    if all(code == repr(name) for name, code in codes.items()):
        return repr(list(codes))
    entries = ", ".join(f"{name!r}: {code}" for name, code in codes.items())
    return code_from(codes.values(), f"{{{entries}}}")


def keywords(codes: Mapping[str, str]) -> str:
    """Write keyword arguments, whose names may be any text."""
    if all(name.isidentifier() and not keyword.iskeyword(name) for name in codes):
        return ", ".join(f"{name}={code}" for name, code in codes.items())
    entries = ", ".join(f"{name!r}: {code}" for name, code in codes.items())
    return f"**{{{entries}}}"


def formula_of(function: Callable[[Any], Any], table: Any, expected: Any, role: str) -> str:
    """Write a function of a table as a lambda that needs nothing else, or else give its name.

    The function is called on a stand-in that notes each operation, so this needs no source file,
    and outside variables become constants. The text counts only if it gives the expected values.
    """
    with contextlib.suppress(Exception):
        text = f"lambda t: {_text(function(_Formula('t')))}"
        if np.array_equal(eval(text, {})(table), expected):
            return text
    return function_code(function, role)


def formula_in_words(formula: str) -> str:
    """Shorten what `formula_of` wrote, for a result's name.

    >>> formula_in_words("lambda t: (t.zini / t.bbbv)")
    '(zini / bbbv)'
    """
    return re.sub(r"^lambda t: |\bt\.|__import__\('numpy'\)\.", "", formula)


class _Formula:
    """A stand-in for a table or a column, on which every operation gives its own text."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __getattr__(self, name: str) -> _Formula:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Formula(f"{self._text}.{name}")

    def __getitem__(self, key: Any) -> _Formula:
        return _Formula(f"{self._text}[{_text(key)}]")

    def __call__(self, *arguments: Any, **named: Any) -> _Formula:
        listed = [_text(argument) for argument in arguments]
        listed += [f"{name}={_text(argument)}" for name, argument in named.items()]
        return _Formula(f"{self._text}({', '.join(listed)})")

    def __array_ufunc__(self, function: Any, _method: str, *arguments: Any, **named: Any) -> Any:
        return _Formula(f"__import__('numpy').{function.__name__}")(*arguments, **named)

    def __array_function__(self, function: Any, _types: Any, arguments: Any, named: Any) -> Any:
        return self.__array_ufunc__(function, "", *arguments, **named)

    __iter__ = __bool__ = None  # Loops and branches cannot be followed.


def _text(thing: Any) -> str:
    if isinstance(thing, _Formula):
        return thing._text
    if isinstance(thing, list):
        return f"[{', '.join(map(_text, thing))}]"
    if isinstance(thing, type):
        return repr(np.dtype(thing).name)
    return repr(thing.item() if isinstance(thing, np.generic) else thing)


def _define_operator(name: str, form: str) -> None:
    def operator(*operands: Any) -> _Formula:
        return _Formula(form.format(*map(_text, operands)))

    setattr(_Formula, f"__{name}__", operator)


for _name, _symbol in (_ARITHMETIC | _COMPARISONS).items():
    _define_operator(_name, f"({{0}} {_symbol} {{1}})")
for _name, _symbol in _ARITHMETIC.items():
    _define_operator(f"r{_name}", f"({{1}} {_symbol} {{0}})")
for _name, _form in _UNARY.items():
    _define_operator(_name, _form)
