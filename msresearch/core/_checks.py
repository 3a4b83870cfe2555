"""Checks of plain arguments, whose errors name the argument and what it may be."""

import difflib
import math
import operator
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_int(value: Any, name: str, low: int | None = 0, high: int | None = None) -> int:
    """Return a whole number within inclusive bounds. Whole floats, such as 1e6, will do."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    try:
        number = operator.index(None if isinstance(value, bool | np.bool_) else value)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    _check_bounds(number, name, low, high)
    return number


def as_float(value: Any, name: str, low: float | None = None, high: float | None = None) -> float:
    """Return a real number within inclusive bounds."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if value != value:
        raise ValueError(f"{name} must be a number, not NaN")
    _check_bounds(float(value), name, low, high)
    return float(value)


def as_bounds(low: Any, high: Any) -> tuple[float, float]:
    """Return the ends of an inclusive range, where None is no end. Integers stay exact."""
    least, most = (
        unbounded if end is None else int(end) if isinstance(end, Integral) else as_float(end, name)
        for end, name, unbounded in ((low, "low", -math.inf), (high, "high", math.inf))
    )
    if least > most:
        raise ValueError(f"low ({low}) is above high ({high})")
    return least, most


def as_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """Return one of a few known words."""
    if isinstance(value, str) and value in choices:
        return str(value)
    near = difflib.get_close_matches(str(value), list(choices), n=1)
    hint = f" (did you mean {near[0]!r}?)" if near else ""
    raise ValueError(f"unknown {name} {value!r}{hint}; choose from {', '.join(choices)}")


def as_metric_name(name: Any, taken: Collection[str]) -> str:
    """Return a name for a new column."""
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise ValueError(f"a metric's name must be one line of text, not {name!r}")
    if name in taken or name == "count":
        raise ValueError(f"the name {name!r} is taken: each column needs its own")
    return name


def as_integers(returned: Any, name: str, n: int, unit: str, ndim: int) -> NDArray[np.int64]:
    """Check what a user's metric returned: for each of `n` units, an integer or a row of them."""
    if np.ma.is_masked(returned):
        raise ValueError(f"metric {name!r} returned masked values; each {unit} needs one")
    values = np.asarray(returned)
    if not 1 <= values.ndim <= ndim or len(values) != n or 0 in values.shape[1:]:
        raise ValueError(
            f"metric {name!r} must return one integer per {unit}: "
            f"for {n} of them it returned shape {values.shape}"
        )
    if values.dtype.kind not in "biuf":
        raise TypeError(f"metric {name!r} must return integers, not {values.dtype}")
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    if (wrong := whole != values).any():
        raise ValueError(
            f"metric {name!r} must return integers that fit int64, but returned "
            f"{values[wrong][0]}; scale and round a real number first"
        )
    return whole


def _check_bounds(number: float, name: str, low: float | None, high: float | None) -> None:
    if low is not None and number < low:
        raise ValueError(f"{name} must be at least {low:,}, not {number:,}")
    if high is not None and number > high:
        raise ValueError(f"{name} must be at most {high:,}, not {number:,}")
