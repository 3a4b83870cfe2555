"""The public functions of boards."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch._boards import (
    MINE,
    Boards,
    Counts,
    Integers,
    as_board,
    as_boards,
    per_board,
    stacked,
)
from msresearch._kernels.packed import Packed, chunks, pack
from msresearch.metrics import _groups
from msresearch.metrics._census import census


def bbbv(boards: ArrayLike) -> Counts:
    """Count the fewest clicks that clear a board without flags: its 3BV.

    Each opening takes one click, and so does each isolated cell.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Returns
    -------
    An int for one board; for a batch, an array with the batch's leading axes.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.bbbv([[0, 0, 1, 0]])
    2
    >>> ms.bbbv([[[0, 0, 0]], [[0, 1, 0]]])
    array([1, 2])
    """
    return _count(lambda packed: census(packed).bbbv, boards)


def openings(boards: ArrayLike) -> Counts:
    """Count the 8-connected groups of zeros, the safe cells with no mine beside them.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.openings([[0, 0, 1, 0, 0]])
    2
    """
    return _count(lambda packed: census(packed).openings, boards)


def isolated(boards: ArrayLike) -> Counts:
    """Count the safe cells that no opening reveals.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.isolated([[0, 1, 0]])
    2
    """
    return _count(lambda packed: census(packed).isolated, boards)


def islands(boards: ArrayLike) -> Counts:
    """Count the 8-connected groups of isolated cells.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.islands([[0, 1, 0], [0, 0, 0]])
    1
    """
    return _count(_groups.count_islands, boards)


def opening_sizes(board: ArrayLike) -> Integers:
    """List the number of zeros in each opening of one board, largest first.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.opening_sizes([[0, 0, 1, 0, 0, 0]])
    array([2, 1])
    """
    return -np.sort(-_groups.list_sizes(pack(stacked(as_board(board)))))


def clicks(board: ArrayLike) -> Boards:
    """Mark one shortest set of clicks: the first zero of each opening, and each isolated cell.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.clicks([[0, 0, 1, 0]])
    array([[ True, False, False,  True]])
    """
    mines = as_boards(board)
    packed = pack(stacked(mines))
    marks = np.empty((packed.n, packed.rows * packed.cols), bool)
    _groups.mark_clicks(packed, marks)
    return marks.reshape(mines.shape)


def clues(boards: ArrayLike) -> NDArray[np.int8]:
    """Give each safe cell the number of mines beside it, and each mine MINE (-1).

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.clues([[1, 0, 1, 0, 0]])
    array([[-1,  2, -1,  1,  0]], dtype=int8)
    """
    mines = as_boards(boards)
    across = mines.astype(np.int8)
    across[..., 1:] += mines[..., :-1]
    across[..., :-1] += mines[..., 1:]
    numbers = across.copy()
    numbers[..., 1:, :] += across[..., :-1, :]
    numbers[..., :-1, :] += across[..., 1:, :]
    numbers[mines] = MINE
    return numbers


def _count(count: Callable[[Packed], NDArray[Any]], boards: ArrayLike) -> Counts:
    def in_chunks(stack: Boards) -> Integers:
        counts = np.empty(len(stack), np.int64)
        for first, stop in chunks(stack[:1].size, 0, len(stack)):
            counts[first:stop] = count(pack(stack[first:stop]))
        return counts

    return per_board(in_chunks, as_boards(boards))
