"""Users' functions of a joint table, which must answer for each row from that row alone.

A row stands for many boards. So a function that reads other rows, as in `t.bbbv > t.bbbv.mean()`,
sees the wrong mean. To catch one, we show it the same rows in very different company.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import Integers

RowFunction = Callable[[pd.DataFrame], ArrayLike]

_MOST_TRIED_ALONE = 32
_MOST_TRIED_IN_CROWDS = 1000
_MOST_BOARDS = 50_000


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
