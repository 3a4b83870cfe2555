"""Conditions on the rows of a joint table, and users' functions of them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from msresearch._boards import Integers
from msresearch._checks import as_bounds, as_integers
from msresearch.results._code import formula_of


def as_range(name: str, condition: Any) -> tuple[float, float]:
    """Read one value or (low, high)."""
    ends = condition if isinstance(condition, tuple | list) else (condition, condition)
    if len(ends) != 2 or condition is None or isinstance(condition, str):
        raise TypeError(f"{name} must be one value or (low, high), not {condition!r}")
    return as_bounds(*(int(end) if isinstance(end, np.bool_) else end for end in ends))


def derived(
    name: str, function: Callable[[pd.DataFrame], ArrayLike], rows: pd.DataFrame
) -> tuple[Integers, str]:
    """Give a function's value on each row, and its formula as text if it has one."""
    if not callable(function):
        raise TypeError(f"{name} must be a function, such as lambda t: t.bbbv - t.zini")
    values = as_integers(function(rows.copy()), name, len(rows), "row of counts", ndim=1)
    for part in slice(1), slice(-1, None), slice(None, None, -2):
        if not np.array_equal(function(rows[part].reset_index(drop=True)), values[part]):
            raise ValueError(
                f"{name} must depend on each row alone: a row stands for many boards, so the "
                "table's own mean or rank would be wrong. Take such a number from the run"
            )
    return values, formula_of(function, rows.copy(), values)
