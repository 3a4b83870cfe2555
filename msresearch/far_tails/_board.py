"""A board whose 3BV is kept up to date as single mines come and go.

3BV is the cells that no zero reveals, less the mines, plus the Euler number of the zeros, plus
their holes. One mine changes the first three only within the 7x7 window around it, which fits in
a word: bit 8 * row + col, with the eighth column spare. The holes seldom change, and the window
can usually prove that they have not.

The background is every cell that is no zero, on the board or off it. A hole is a piece of it that
cannot be reached from outside by steps along rows and columns.
"""

from typing import NamedTuple

import numpy as np

from msresearch.core.kernels.bits import (
    ALL,
    ONE,
    WORD_BITS,
    ZERO,
    Word,
    Words,
    bit,
    low_bits,
    popcount,
)
from msresearch.core.kernels.jit import inline

MARGIN = 3  # Empty rows and columns around the board, so that every window can be read.
MAX_WIDTH = WORD_BITS - 2 * MARGIN

_SIDE = 2 * MARGIN + 1
_COL, _ROW = np.uint64(1), np.uint64(8)  # The shifts that move a window by one cell.
_WINDOW = np.uint64(0x7F_7F_7F_7F_7F_7F_7F)
_CENTRE = np.uint64(0x00_00_00_08_00_00_00)
_CORE = np.uint64(0x00_00_1C_1C_1C_00_00)  # The 3x3 block of the centre.
_CORE_AND_RIM = np.uint64(0x00_1C_3E_3E_3E_1C_00)  # Those, and the cells one step from them.


class LiveBoard(NamedTuple):
    """The planes of a board, with one word per row, and margins."""

    mines: Words
    zeros: Words
    inside: Words
    unreached: Words  # Scratch for floods: background not reached,
    reached: Words  # and background reached.


def empty_board(rows: int, cols: int) -> LiveBoard:
    """Make a board with no mines."""
    board = LiveBoard(*np.zeros((len(LiveBoard._fields), rows + 2 * MARGIN), np.uint64))
    board.inside[MARGIN:-MARGIN] = board.zeros[MARGIN:-MARGIN] = (2**cols - 1) << MARGIN
    return board


@inline
def _window(plane: Words, row: int, col: int) -> Word:
    window = ZERO
    for line in range(_SIDE):
        cells = (plane[np.uint64(row + line)] >> np.uint64(col)) & low_bits(_SIDE)
        window |= cells << (_ROW * np.uint64(line))
    return window


@inline
def _spread(window: Word) -> Word:
    wide = window | (window << _COL) | (window >> _COL)
    return wide | (wide << _ROW) | (wide >> _ROW)


@inline
def _euler(zeros: Word) -> int:
    """Count openings less holes: corners where a group starts, less those where two meet."""
    left, above, above_left = zeros << _COL, zeros << _ROW, zeros << (_ROW + _COL)
    return popcount(zeros & ~(left | above | above_left)) - popcount(left & above & ~above_left)


@inline
def _local_score(zeros: Word, inside: Word) -> int:
    return _euler(zeros) - popcount(_spread(zeros) & inside)


@inline
def flip(board: LiveBoard, row: int, col: int, changed: Word) -> None:
    """Flip a cell's mine and some zeros of its window. This undoes a `toggle`."""
    board.mines[np.uint64(row + MARGIN)] ^= bit(col + MARGIN)
    for line in range(MARGIN - 1, MARGIN + 2):
        cells = (changed >> (_ROW * np.uint64(line))) & low_bits(_SIDE)
        board.zeros[np.uint64(row + line)] ^= cells << np.uint64(col)


@inline
def toggle(
    board: LiveBoard, row: int, col: int, inside: Word, is_bbbv: bool
) -> tuple[int, Word, Word]:
    """Lay or lift a mine, given the cells of its window that are on the board.

    Returns the gain in 3BV + mines - holes, or else in openings - holes; the zeros that changed;
    and the window's background as it is without the mine.
    """
    mines = _window(board.mines, row, col) ^ _CENTRE
    before = _window(board.zeros, row, col)
    changed = (before ^ (inside & ~_spread(mines))) & _CORE
    flip(board, row, col, changed)
    counted = inside if is_bbbv else ZERO
    gain = _local_score(before ^ changed, counted) - _local_score(before, counted)
    return gain, changed, _WINDOW & ~(before | changed)


@inline
def inside_window(board: LiveBoard, row: int, col: int) -> Word:
    """Find the cells of a window that are on the board."""
    return _window(board.inside, row, col)


@inline
def _lowest_bit(word: Word) -> Word:
    return word & ~(word - ONE)


@inline
def _run_on(seeds: Word, background: Word) -> Word:
    """Spread seeds to the high end of their runs in a mask, which the carry of a sum clears."""
    return seeds | (background & ~(background + seeds))


@inline
def keeps_holes(changed: Word, background: Word) -> bool:
    """Try to prove that a toggle left the number of holes alone.

    It did if the mine's 3x3 block touches other background, all of it joined within the window:
    the mine then neither makes a new piece of background nor bridges two.
    """
    if not changed:
        return True
    touched = background & _CORE_AND_RIM
    reached, last = _lowest_bit(touched), ZERO
    while reached != last:
        last = reached
        reached = background & (
            last | (last << _COL) | (last >> _COL) | (last << _ROW) | (last >> _ROW)
        )
        reached = _run_on(reached, background)
        if not touched & ~reached:
            return True
    return False


@inline
def _reach_in_row(board: LiveBoard, row: int, beside: Word) -> Word:
    """Spread the flood into a row, from its own reached cells and from the row just passed."""
    unreached, reached = board.unreached[np.uint64(row)], board.reached[np.uint64(row)]
    seeds = _run_on(unreached & (beside | (reached << _COL) | (reached >> _COL)), unreached)
    run = unreached
    for shift in (1, 2, 4):  # Up to 7 cells the other way; the next pass goes on from there.
        seeds |= run & (seeds >> np.uint64(shift))
        run &= run >> np.uint64(shift)
    board.unreached[np.uint64(row)], board.reached[np.uint64(row)] = (
        unreached ^ seeds,
        reached | seeds,
    )
    return seeds


@inline
def _flood(board: LiveBoard, top: int, bottom: int) -> tuple[int, int]:
    """Spread the flood as far as it goes, and find the rows that still have unreached cells."""
    grown = ALL
    while grown and top < bottom:
        grown = ZERO
        for row in range(top, bottom):
            grown |= _reach_in_row(board, row, board.reached[np.uint64(row - 1)])
        for row in range(bottom - 1, top - 1, -1):
            grown |= _reach_in_row(board, row, board.reached[np.uint64(row + 1)])
        while top < bottom and not board.unreached[top]:
            top += 1
        while top < bottom and not board.unreached[bottom - 1]:
            bottom -= 1
    return top, bottom


@inline
def count_holes(board: LiveBoard) -> int:
    """Flood the background from outside, then count the pieces that are left."""
    for row in range(len(board.inside)):
        board.reached[row] = ~board.inside[row]
        board.unreached[row] = board.inside[row] & ~board.zeros[row]
    holes = 0
    top, bottom = _flood(board, MARGIN, len(board.inside) - MARGIN)
    while top < bottom:
        holes += 1
        board.reached[top] |= _lowest_bit(board.unreached[top])
        board.unreached[top] &= ~board.reached[top]
        top, bottom = _flood(board, top, bottom)
    return holes
