"""What a board is, and the checks that stand between users' arrays and the kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._checks import as_int
from msresearch.core._level import check_size

MINE = -1
COVERED = -2
UNDECIDED = -1  # A solver's metric of a board that passed the work limit.

Boards = NDArray[np.bool_]
Integers = NDArray[np.int64]
Counts = int | Integers
Cell = tuple[int, int]


def as_grids(grids: ArrayLike, what: str) -> NDArray[Any]:
    """Return a numeric array of shape (..., rows, cols), with at least one cell per grid."""
    if np.ma.is_masked(grids):
        raise ValueError(f"a {what} cannot have masked cells")
    if isinstance(grids, str | bytes):
        raise TypeError(f"a {what} must be an array, not text; parse_{what} reads text")
    try:
        array = np.asarray(grids)
        if array.dtype == object and array.size:
            array = np.array(array.tolist())
    except ValueError:
        raise ValueError(f"the {what} is ragged: its rows differ in length") from None
    if array.dtype.kind not in "biufc" and array.size:
        kind = "text" if array.dtype.kind in "UST" else f"values of type {array.dtype}"
        raise TypeError(f"a {what} must hold numbers, but this one holds {kind}")
    if 0 in array.shape[-2:]:
        raise ValueError(f"the {what} is empty: its shape is {array.shape}")
    if array.ndim < 2:
        raise ValueError(f"a {what} must be 2-D (rows, cols), but this one is {array.ndim}-D")
    check_size(*array.shape[-2:])
    return array


def as_boards(boards: ArrayLike) -> Boards:
    """Return one board or a batch as a C-ordered bool array of shape (..., rows, cols)."""
    array = as_grids(boards, "board")
    mines = np.ascontiguousarray(array, dtype=bool)
    if array.dtype != bool and (wrong := array != mines).any():
        where = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
        found = "NaN" if np.isnan(array[where]) else array[where]
        raise ValueError(f"a board holds only 0 (safe) and 1 (mine), but {where} is {found}")
    return mines


def as_board(board: ArrayLike) -> Boards:
    """Return exactly one board."""
    mines = as_boards(board)
    if mines.ndim != 2:
        raise ValueError(f"expected one board (rows, cols), not a batch of shape {mines.shape}")
    return mines


def as_cell(cell: Any, shape: tuple[int, ...], name: str = "start") -> Cell:
    """Return a (row, col) that lies on boards of this shape."""
    try:
        row, col = cell
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a (row, col) pair, not {cell!r}") from None
    row, col = as_int(row, f"the row of {name}", None), as_int(col, f"the column of {name}", None)
    rows, cols = shape[-2:]
    if not (0 <= row < rows and 0 <= col < cols):
        raise ValueError(
            f"{name} {(row, col)} is off the board, which has {rows} rows and {cols} columns; "
            "cells are (row, col), from 0"
        )
    return row, col


def stacked(boards: Boards) -> Boards:
    """View checked boards as (n, rows, cols), whatever their leading axes."""
    return boards.reshape(-1, *boards.shape[-2:])


def writable(boards: Boards) -> Boards:
    """Copy boards if they are read-only: numba would compile every kernel again for that type."""
    return boards if boards.flags.writeable else boards.copy()


def per_board(function: Callable[[Boards], NDArray[Any]], boards: Boards) -> Any:
    """Apply a function of an (n, rows, cols) stack; one board gives a plain Python value."""
    values = function(stacked(boards))
    return values.item() if boards.ndim == 2 else values.reshape(boards.shape[:-2])
