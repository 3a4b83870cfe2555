"""What a view is: what a player sees, as an int8 grid of clues 0..8, COVERED and MINE."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import COVERED, MINE, Boards, as_board, as_cell, as_grids, writable
from msresearch.solver._position import CLEAR, click_safe, grid_of, new_position

View = NDArray[np.int8]

_HIGHEST_CLUE = 8


def reveal(board: ArrayLike, cells: ArrayLike) -> View:
    """Show a board after clicking some cells, with their cascades.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines. A clicked mine shows as MINE.
    cells
        One (row, col), several of them, a bool mask, or the tuple that `numpy.nonzero` gives.

    Returns
    -------
    numpy.ndarray
        The view: each open cell's clue, and COVERED elsewhere.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.reveal([[0, 0, 1, 0]], [(0, 0)])
    array([[ 0,  1, -2, -2]], dtype=int8)
    """
    mines = as_board(board)
    clicked = as_mask(cells, mines.shape, "cells")
    position = new_position(*mines.shape)
    click_safe(position, writable(mines), clicked)
    view = np.where(grid_of(position, "state") == CLEAR, grid_of(position, "need"), COVERED)
    view[clicked & mines] = MINE
    return view


def as_view(view: ArrayLike) -> View:
    """Return exactly one view, as a fresh C-ordered int8 array."""
    array = as_grids(view, "view")
    if array.ndim != 2:
        raise ValueError(f"expected one view (rows, cols), not a batch of shape {array.shape}")
    if array.dtype.kind in "bc":
        hint = "; reveal(board, cells) makes a view of a board" if array.dtype == bool else ""
        raise TypeError(f"a view must hold whole numbers, not values of type {array.dtype}{hint}")
    if array.dtype.kind == "f" or array.min() < COVERED or array.max() > _HIGHEST_CLUE:
        wrong = ~np.isin(array, range(COVERED, _HIGHEST_CLUE + 1))
        if wrong.any():
            where = tuple(map(int, np.argwhere(wrong)[0]))
            found = "NaN" if np.isnan(array[where]) else array[where]
            raise ValueError(
                f"a view holds only clues 0 to 8, COVERED ({COVERED}) and MINE ({MINE}), "
                f"but {where} is {found}"
            )
    return array.astype(np.int8, order="C")


def as_mask(cells: Any, shape: tuple[int, ...], name: str) -> Boards:
    """Return a fresh mask of one (row, col), of several, or of a bool mask."""
    is_array = [isinstance(each, np.ndarray) for each in cells] if type(cells) is tuple else []
    if is_array == [True, True] and cells[0].ndim:  # As in NumPy's indexing: rows, then columns.
        cells = np.column_stack(cells)
    with contextlib.suppress(ValueError):  # A ragged list is no mask.
        if (grid := np.asarray(cells)).dtype == bool:
            cells = grid
    if isinstance(cells, np.ndarray) and cells.dtype == bool:
        if cells.shape != shape:
            raise ValueError(f"{name} is a mask of shape {cells.shape}, but the board's is {shape}")
        return np.array(cells, order="C")
    try:
        listed = list(cells)
    except TypeError:
        raise TypeError(f"{name} must be (row, col) pairs or a bool mask, not {cells!r}") from None
    if len(listed) == 2 and np.isscalar(listed[0]):
        listed = [cells]
    mask = np.zeros(shape, bool)
    for cell in listed:
        if np.ndim(cell) == 1 and len(cell) > 2:
            raise TypeError(f"{name} must be (row, col) pairs, or a mask of bools, not of numbers")
        mask[as_cell(cell, shape, f"a cell of {name}")] = True
    return mask
