"""The public functions of boards."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import (
    MINE,
    Boards,
    Counts,
    Integers,
    as_board,
    as_boards,
    per_board,
    stacked,
)

# One board up to this size is counted without a kernel, which is as quick and needs no compiling.
_SMALL_BOARD = 2**10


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
    return _count("bbbv", boards)


def openings(boards: ArrayLike) -> Counts:
    """Count the 8-connected groups of zeros, the safe cells with no mine beside them.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Returns
    -------
    int or numpy.ndarray
        An int for one board; for a batch, an array with one per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.openings([[0, 0, 1, 0, 0]])
    2
    """
    return _count("openings", boards)


def isolated(boards: ArrayLike) -> Counts:
    """Count the safe cells that no opening reveals.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Returns
    -------
    int or numpy.ndarray
        An int for one board; for a batch, an array with one per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.isolated([[0, 1, 0]])
    2
    """
    return _count("isolated", boards)


def islands(boards: ArrayLike) -> Counts:
    """Count the 8-connected groups of isolated cells.

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Returns
    -------
    int or numpy.ndarray
        An int for one board; for a batch, an array with one per board.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.islands([[0, 1, 0], [0, 0, 0]])
    1
    """
    return _count("islands", boards)


def opening_sizes(board: ArrayLike) -> Integers:
    """List the number of zeros in each opening of one board, largest first.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.

    Returns
    -------
    numpy.ndarray
        One integer per opening.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.opening_sizes([[0, 0, 1, 0, 0, 0]])
    array([2, 1])
    """
    from msresearch.core.metrics._groups import list_sizes

    return -np.sort(-list_sizes(stacked(as_board(board))))


def clicks(board: ArrayLike) -> Boards:
    """Mark one shortest set of clicks: the first zero of each opening, and each isolated cell.

    Parameters
    ----------
    board
        One board (rows, cols), 1 or true on mines.

    Returns
    -------
    numpy.ndarray
        A mask of the same shape as the boards, true on the cells to click.

    Examples
    --------
    >>> import msresearch as ms
    >>> ms.clicks([[0, 0, 1, 0]])
    array([[ True, False, False,  True]])
    """
    from msresearch.core.metrics._groups import mark_clicks

    mines = as_boards(board)
    return mark_clicks(stacked(mines)).reshape(mines.shape)


def clues(boards: ArrayLike) -> NDArray[np.int8]:
    """Give each safe cell the number of mines beside it, and each mine MINE (-1).

    Parameters
    ----------
    boards
        One board (rows, cols) or a batch (..., rows, cols), 1 or true on mines.

    Returns
    -------
    numpy.ndarray
        Integers of the same shape as the boards.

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


def _count(name: str, boards: ArrayLike) -> Counts:
    mines = as_boards(boards)
    if mines.ndim == 2 and mines.size <= _SMALL_BOARD:
        return _count_one(name, mines)
    from msresearch.core.kernels.packed import chunks, pack
    from msresearch.core.metrics._census import census
    from msresearch.core.metrics._groups import count_islands

    def in_chunks(stack: Boards) -> Integers:
        counts = np.empty(len(stack), np.int64)
        for first, stop in chunks(stack[:1].size, 0, len(stack)):
            packed = pack(stack[first:stop])
            counts[first:stop] = (
                count_islands(packed) if name == "islands" else getattr(census(packed), name)
            )
        return counts

    return per_board(in_chunks, mines)


def _count_one(name: str, board: Boards) -> int:
    """Count on Python's own integers, with one bit per cell and a spare bit after each row."""
    row = board.shape[1] + 1
    mines, safe = _as_bits(board), _as_bits(~board)

    def spread(cells: int) -> int:
        wide = cells | cells << 1 | cells >> 1
        return wide | wide << row | wide >> row

    def count_groups(cells: int) -> int:
        groups = 0
        while cells:
            group = cells & -cells  # It starts from the lowest cell, and grows while it can.
            while (grown := spread(group) & cells) != group:
                group = grown
            groups += 1
            cells ^= group
        return groups

    zeros = safe & ~spread(mines)
    isolated = safe & ~spread(zeros)
    if name == "isolated":
        return isolated.bit_count()
    if name == "islands":
        return count_groups(isolated)
    if name == "openings":
        return count_groups(zeros)
    return count_groups(zeros) + isolated.bit_count()


def _as_bits(cells: Boards) -> int:
    padded = np.zeros((cells.shape[0], cells.shape[1] + 1), bool)
    padded[:, :-1] = cells
    return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")
