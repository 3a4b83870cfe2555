"""What users ask of the rows of a joint table: conditions, functions, and the code of both.

A row stands for many boards. So a function that reads other rows, as in `t.bbbv > t.bbbv.mean()`,
sees the wrong mean. To catch one, we show it the same rows in very different company.
"""

from __future__ import annotations

import contextlib
import keyword
import math
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import Integers
from msresearch.core._checks import as_bounds, as_int
from msresearch.core._naming import function_code
from msresearch.runs.results._wording import SHORT_NAMES, Words

RowFunction = Callable[[pd.DataFrame], ArrayLike]

_MOST_TRIED_ALONE = 32
_MOST_TRIED_IN_CROWDS = 1000
_MOST_BOARDS = 50_000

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


class Between(NamedTuple):
    """The values from `low` to `high`, both included."""

    low: float
    high: float

    def holds(self, values: Integers) -> NDArray[np.bool_]:
        return (self.low <= values) & (values <= self.high)

    def in_words(self, metric: Words) -> str:
        return metric.between(self.low, self.high)

    def code(self) -> str:
        return repr(tuple(None if math.isinf(end) else end for end in self))


class OneOf(NamedTuple):
    """Some values, in rising order."""

    values: list[int]

    def holds(self, values: Integers) -> NDArray[np.bool_]:
        return np.isin(values, self.values)

    def in_words(self, metric: Words) -> str:
        return f"{metric.subject} equal to {' or '.join(map(str, self.values))}"

    def code(self) -> str:
        return "{" + ", ".join(map(str, self.values)) + "}"


def as_condition(metric: str, given: Any) -> Between | OneOf:
    """Read one value, (low, high), or a set of values."""
    if isinstance(given, Set):
        if not given:
            raise ValueError(f"the set of values for {metric} is empty")
        return OneOf(sorted(as_int(_unbool(x), f"each value of {metric}", None) for x in given))
    if isinstance(given, list):
        raise TypeError(
            f"{metric}={given} is a list, which could mean a range or its values. Write the tuple "
            "(low, high) for a range, or a set such as {5, 20} for some values"
        )
    ends = given if isinstance(given, tuple) else (given, given)
    if len(ends) != 2 or given is None or isinstance(given, str):
        raise TypeError(
            f"{metric} must be one value, (low, high) or a set of values, not {given!r}"
        )
    return Between(*as_bounds(*map(_unbool, ends)))


def _unbool(value: Any) -> Any:
    return int(value) if isinstance(value, bool | np.bool_) else value


def apply_to_rows(
    name: str,
    function: RowFunction,
    rows: pd.DataFrame,
    counts: Integers,
    check: Callable[[Any], NDArray[Any]],
) -> NDArray[Any]:
    """Give a function's value on each row, as `check` returns it. Refuse it if it reads others."""
    if not callable(function):
        raise TypeError(f"{name} must be a function, such as lambda t: t.bbbv - t.zini")
    values = check(function(rows.copy()))
    for chosen in _selections(rows, counts, values):
        with np.errstate(all="ignore"):
            again = np.asarray(function(rows.iloc[chosen].reset_index(drop=True)))
        if not _agree(again, values[chosen]):
            raise ValueError(
                f"{name} must depend on each row alone: a row stands for many boards, so the "
                "table's own mean or rank would be wrong. Take such a number from the run, as in "
                "run['bbbv'].mean().value"
            )
    return values


def reads(function: RowFunction, rows: pd.DataFrame, values: Integers, names: list[str]) -> bool:
    """Tell whether a function needs any of these columns to give its values."""
    try:
        return not np.array_equal(function(rows.drop(columns=names)), values)
    except Exception:  # The function is a user's, so a missing column may raise anything.
        return True


def as_reals(returned: Any, rows: pd.DataFrame) -> NDArray[np.float64]:
    """Check that a function gave a finite number for each row."""
    values = np.asarray(returned)
    if values.shape != (len(rows),):
        raise ValueError(
            f"the function must return one number per row: for {len(rows)} rows it returned "
            f"shape {values.shape}"
        )
    if values.dtype.kind not in "biuf":
        raise TypeError(f"the function must return real numbers, not {values.dtype}")
    is_wrong = ~np.isfinite(values) | np.ma.getmaskarray(returned)
    if is_wrong.any():
        at = int(is_wrong.argmax())
        board = ", ".join(f"{name} = {value}" for name, value in rows.iloc[at].items())
        raise ValueError(
            f"the function gives no finite number on boards with {board}, so it has no mean; "
            "run.where can leave those boards out"
        )
    return values.astype(float)


def _selections(rows: pd.DataFrame, counts: Integers, values: NDArray[Any]) -> Iterator[Integers]:
    """Choose rows by number, with repeats, so that each statistic of the table changes."""
    every_row = np.arange(len(rows))
    extremes = np.unique([rows.to_numpy().argmin(axis=0), rows.to_numpy().argmax(axis=0)])

    # Alone, a row is its own mean, minimum and maximum.
    one_per_value = np.unique(values, return_index=True)[1]
    for row in np.union1d(extremes, _evenly(one_per_value, _MOST_TRIED_ALONE)):
        yield np.array([row])

    # In another order, shifts and running sums change.
    yield every_row[::-1]

    # Among boards in their true proportions, the statistics are those that the function meant.
    n = int(counts.sum())
    boards = np.linspace(0, n - 1, min(n, _MOST_BOARDS))
    typical = np.searchsorted(np.cumsum(counts), boards, side="right").clip(max=len(rows) - 1)
    yield typical
    yield np.concatenate([every_row, typical])

    # In a crowd of copies of one extreme row, every mean and quantile moves far.
    some_rows = np.union1d(extremes, _evenly(every_row, _MOST_TRIED_IN_CROWDS))
    for row in extremes:
        yield np.concatenate([some_rows, np.full(4 * len(some_rows), row)])


def _evenly(numbers: Integers, most: int) -> Integers:
    return numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), most)).astype(int)]


def _agree(again: NDArray[Any], values: NDArray[Any]) -> bool:
    if again.shape != values.shape:
        return False
    if values.dtype.kind == "f":  # NumPy may round the last bit differently in a short array.
        return bool(np.allclose(again.astype(float), values, rtol=1e-12, atol=0))
    return bool(np.array_equal(again, values))


class Formula(NamedTuple):
    """A user's function, as code that calls it and as words for a result's name."""

    code: str
    words: str


def keywords(codes: Mapping[str, str]) -> str:
    """Write keyword arguments, whose names may be any text."""
    if all(name.isidentifier() and not keyword.iskeyword(name) for name in codes):
        return ", ".join(f"{name}={code}" for name, code in codes.items())
    entries = ", ".join(f"{name!r}: {code}" for name, code in codes.items())
    return f"**{{{entries}}}"


def formula_of(function: RowFunction, table: pd.DataFrame, expected: Any, role: str) -> Formula:
    """Write a function of a table as a lambda that needs nothing else, or else give its name.

    The function is called on a stand-in that notes each operation, so this needs no source file,
    and outside variables become constants. The text counts only if it gives the expected values.

    >>> formula_of(lambda t: 2 * t.bbbv, pd.DataFrame({"bbbv": [3]}), [6], "the function")
    Formula(code='lambda t: (2 * t.bbbv)', words='(2 * 3BV)')
    """
    with contextlib.suppress(Exception):
        code, words = (_text(function(_StandIn("t", in_words))) for in_words in (False, True))
        if np.array_equal(eval(f"lambda t: {code}", {})(table), expected):
            return Formula(f"lambda t: {code}", words)
    name = function_code(function, role)
    return Formula(name, name or "a function of the metrics")


class _StandIn:
    """A stand-in for a table or a column, on which every operation gives its own text."""

    def __init__(self, text: str, in_words: bool) -> None:
        self._text, self._in_words = text, in_words

    def _then(self, text: str) -> _StandIn:
        return _StandIn(text, self._in_words)

    def __getattr__(self, name: str) -> _StandIn:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._then(self._column_in_words(name) or f"{self._text}.{name}")

    def __getitem__(self, key: Any) -> _StandIn:
        return self._then(self._column_in_words(key) or f"{self._text}[{_text(key)}]")

    def _column_in_words(self, key: Any) -> str:
        is_column = self._in_words and self._text == "t" and isinstance(key, str)
        return SHORT_NAMES.get(key, key) if is_column else ""

    def __call__(self, *arguments: Any, **named: Any) -> _StandIn:
        listed = [_text(argument) for argument in arguments]
        listed += [f"{name}={_text(argument)}" for name, argument in named.items()]
        return self._then(f"{self._text}({', '.join(listed)})")

    def __array_ufunc__(self, function: Any, _method: str, *arguments: Any, **named: Any) -> Any:
        module = "" if self._in_words else "__import__('numpy')."
        return self._then(module + function.__name__)(*arguments, **named)

    def __array_function__(self, function: Any, _types: Any, arguments: Any, named: Any) -> Any:
        return self.__array_ufunc__(function, "", *arguments, **named)

    __iter__ = __bool__ = None  # Loops and branches cannot be followed.


def _text(thing: Any) -> str:
    if isinstance(thing, _StandIn):
        return thing._text
    if isinstance(thing, list):
        return f"[{', '.join(map(_text, thing))}]"
    if isinstance(thing, type):
        return repr(np.dtype(thing).name)
    return repr(thing.item() if isinstance(thing, np.generic) else thing)


def _define_operator(name: str, form: str) -> None:
    def operator(self: _StandIn, *others: Any) -> _StandIn:
        return self._then(form.format(self._text, *map(_text, others)))

    setattr(_StandIn, f"__{name}__", operator)


for _name, _symbol in (_ARITHMETIC | _COMPARISONS).items():
    _define_operator(_name, f"({{0}} {_symbol} {{1}})")
for _name, _symbol in _ARITHMETIC.items():
    _define_operator(f"r{_name}", f"({{1}} {_symbol} {{0}})")
for _name, _form in _UNARY.items():
    _define_operator(_name, _form)
