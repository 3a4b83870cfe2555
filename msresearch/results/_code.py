"""Python text for calls and users' functions, so that a result's `code` computes it again."""

from __future__ import annotations

import contextlib
import keyword
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

_BINARY = (
    "add + sub - mul * floordiv // truediv / mod % pow ** and & or | xor ^ lshift << rshift >>"
)
_COMPARISONS = "lt < le <= gt > ge >= eq == ne !="


def name_of(function: Any) -> str:
    """Give the name by which code can call a function, or "" if it has none."""
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else ""


def metrics_code(columns: Mapping[str, Any]) -> str:
    """Write the `metrics` argument that asks for these columns, or "" if no text can."""
    if not all(column.code for column in columns.values()):
        return ""
    if all(column.code == repr(name) for name, column in columns.items()):
        return repr(list(columns))
    return "{" + ", ".join(f"{name!r}: {column.code}" for name, column in columns.items()) + "}"


def keywords(values: Mapping[str, Any], text: Callable[[Any], str]) -> str:
    """Write keyword arguments, whose names may be any text."""
    if all(name.isidentifier() and not keyword.iskeyword(name) for name in values):
        return ", ".join(f"{name}={text(value)}" for name, value in values.items())
    return "**{" + ", ".join(f"{name!r}: {text(value)}" for name, value in values.items()) + "}"


def formula_of(function: Callable[[Any], Any], table: Any, expected: Any) -> str:
    """Write a function of a table as a lambda that needs nothing else, or else give its name.

    The function is called on a stand-in that notes each operation, so this needs no source file,
    and outside variables become constants. The text counts only if it gives the expected values.
    """
    with contextlib.suppress(Exception):
        text = f"lambda t: {_text(function(_Formula('t')))}"
        if np.array_equal(eval(text, {})(table), expected):
            return text
    return name_of(function)


class _Formula:
    def __init__(self, text: str) -> None:
        self._text = text

    def __getattr__(self, name: str) -> _Formula:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Formula(f"{self._text}.{name}")

    def __getitem__(self, key: Any) -> _Formula:
        return _Formula(f"{self._text}[{_text(key)}]")

    def __call__(self, *arguments: Any, **named: Any) -> _Formula:
        listed = [*map(_text, arguments), *(f"{key}={_text(x)}" for key, x in named.items())]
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


def _note(name: str, form: str) -> None:
    setattr(_Formula, f"__{name}__", lambda *operands: _Formula(form.format(*map(_text, operands))))


for _words, _can_reflect in (_BINARY.split(), True), (_COMPARISONS.split(), False):
    for _name, _symbol in zip(_words[::2], _words[1::2], strict=True):
        _note(_name, f"({{0}} {_symbol} {{1}})")
        if _can_reflect:
            _note(f"r{_name}", f"({{1}} {_symbol} {{0}})")
for _name, _form in {"neg": "(-{0})", "invert": "(~{0})", "abs": "abs({0})"}.items():
    _note(_name, _form)
