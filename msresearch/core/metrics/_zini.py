"""Greedy ZiNi: the clicks that a board takes with flags and chords.

The board is laid out column by column inside a frame, so the lowest index wins a tie and no
neighbour needs a bounds check. Premiums are kept up to date as cells open. Blocks of cells meet in
a tournament for the highest, so a move scans a few blocks however large the board is.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msresearch.core._boards import Boards, Counts, Integers, as_boards, per_board, writable
from msresearch.core.kernels.bits import ONE, Word
from msresearch.core.kernels.jit import inline, kernel, vectorised
from msresearch.core.kernels.pacing import in_slices

# What a cell still needs. The frame, open cells and flagged mines need nothing.
DONE, UNFLAGGED, SHORE, ISOLATED, ZERO_CELL = range(5)  # A shore cell is a number beside a zero.

ABOVE_ALL = 7  # The highest premium is 6: an open 1, its mine flagged, among isolated cells.
NEVER = -20  # The premium of a cell that cannot be chorded. Neighbours move it by 10 at most.
END = 2**32 - 1

BLOCK = 1024
CELL_BITS = 32
CELL_MASK = (1 << CELL_BITS) - 1


class Game(NamedTuple):
    """A board in play, and the room to play it in. The boards of a stack share one in turn."""

    stride: int  # From a cell to the one on its right.
    state: NDArray[np.int8]
    premium: NDArray[np.int8]
    members: NDArray[np.uint32]  # From 1, the cells that each opening reveals, then END.
    opening: NDArray[np.uint32]  # Where in `members` a zero's opening starts.
    pending: NDArray[np.uint32]  # The zeros that a flood has yet to follow.
    scores: Integers  # The tournament: the winner at 1, and the blocks in the second half.


def zini(boards: ArrayLike) -> Counts:
    """Count the clicks of a greedy player who sees the mines and may flag and chord.

    A cell's premium is the unsolved 3BV that chording it would solve, less the clicks that
    takes. The player chords the cell of highest premium while that is at least 0, and otherwise
    clicks the first unsolved 3BV cell. Ties go to the first cell, column by column, so turning a
    board can change its ZiNi. The result is at most the 3BV, but need not be the fewest clicks.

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
    >>> ms.zini([[0, 0, 0], [0, 1, 0], [0, 0, 0]])
    5
    """
    return per_board(count_zini, as_boards(boards))


def count_zini(stack: Boards) -> Integers:
    """Find the ZiNi of each board in a checked (n, rows, cols) stack."""
    clicks = np.empty(len(stack), np.int64)
    in_slices(lambda part: _count(writable(stack[part]), clicks[part]), len(stack), stack[:1].size)
    return clicks


def count_zini_8way(stack: Boards) -> Integers:
    """Find the least ZiNi of each board over its turns and mirror images."""
    turned = (np.rot90(x, turns, (1, 2)) for x in (stack, stack[:, ::-1]) for turns in range(4))
    return np.min([count_zini(np.ascontiguousarray(each)) for each in turned], axis=0)


@kernel
def _count(stack: Boards, clicks: Integers) -> None:
    n, rows, cols = stack.shape
    size = (rows + 2) * (cols + 2)
    blocks = -(-size // BLOCK)
    game = Game(
        rows + 2,
        np.empty(size, np.int8),
        np.empty(size, np.int8),
        np.empty(3 * size, np.uint32),  # No cell touches more than two openings.
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(2 * blocks, np.int64),
    )
    for i in range(n):
        _lay_out(game, stack[i])
        _price(game)
        clicks[i] = _play(game)


@inline
def _around(game: Game, cell: Word) -> tuple[Word, ...]:
    """List a cell's neighbours. Indices are unsigned, so that numba need not wrap them."""
    left, right = cell - np.uint64(game.stride), cell + np.uint64(game.stride)
    return left - ONE, left, left + ONE, cell - ONE, cell + ONE, right - ONE, right, right + ONE


@inline
def _cells(game: Game) -> range:
    """Span the board, and the parts of the frame between its columns."""
    return range(np.uint64(game.stride + 1), np.uint64(len(game.state) - game.stride - 1))


@inline
def _count_around(game: Game, cell: Word, kind: int) -> np.int8:
    count = np.int8(0)
    for other in _around(game, cell):
        count = np.int8(count + (game.state[other] == kind))
    return count


@vectorised
def _lay_out(game: Game, board: Boards) -> None:
    """Sort the cells into mines, zeros, shore and isolated cells."""
    state, counts = game.state, game.premium
    state[:] = DONE
    for col in range(board.shape[1]):
        for row in range(board.shape[0]):
            cell = np.uint64((col + 1) * game.stride + row + 1)
            state[cell] = UNFLAGGED if board[row, col] else SHORE
    for absent, kind in (UNFLAGGED, ZERO_CELL), (ZERO_CELL, ISOLATED):
        for cell in _cells(game):
            counts[cell] = _count_around(game, cell, absent)
        for cell in _cells(game):
            state[cell] = kind if (state[cell] == SHORE) & (counts[cell] == 0) else state[cell]


@vectorised
def _price(game: Game) -> None:
    """Set the premiums of a closed board."""
    state, premium = game.state, game.premium
    game.opening[:] = 0
    game.scores[:] = -1
    premium[:] = NEVER
    for cell in _cells(game):
        solved = _count_around(game, cell, ISOLATED) + (state[cell] == ISOLATED)
        clicks = _count_around(game, cell, UNFLAGGED) + 2
        is_number = (state[cell] == SHORE) | (state[cell] == ISOLATED)
        premium[cell] = solved - clicks if is_number else NEVER
    start = ONE
    for cell in _cells(game):
        if (state[cell] == ZERO_CELL) & (game.opening[cell] == 0):
            start = _add_opening(game, cell, start)
    for block in range(len(game.scores) // 2):
        _mark_stale(game, block)


@inline
def _add_opening(game: Game, zero: Word, start: Word) -> Word:
    """List an opening's cells from `start` and raise their premiums. Return the next start."""
    game.members[start], game.pending[0], game.opening[zero] = zero, zero, start
    end, waiting = start + ONE, ONE
    while waiting:
        waiting -= ONE
        for other in _around(game, np.uint64(game.pending[waiting])):
            # Always write and sometimes advance: a branch here could not be predicted.
            new = game.opening[other] != start
            game.members[end], game.pending[waiting], game.opening[other] = other, other, start
            end += np.uint64(new)
            waiting += np.uint64(new & (game.state[other] == ZERO_CELL))
    for i in range(start, end):
        game.premium[game.members[i]] += 1
    game.members[end] = END
    return end + ONE


@inline
def _play(game: Game) -> int:
    clicks = 0
    for first in _cells(game):
        while game.state[first] >= ISOLATED:
            best = _best(game)
            if best:
                clicks += _chord(game, best)
            else:
                _clear(game, first)
                clicks += 1
    return clicks


@inline
def _chord(game: Game, cell: Word) -> int:
    """Open a cell if it is closed, flag its mines and chord it. Count the clicks."""
    clicks = 1 + (game.state[cell] != DONE) + _count_around(game, cell, UNFLAGGED)
    _clear(game, cell)
    for other in _around(game, cell):
        _clear(game, other)
    for col in range(-2, 3):  # A flag raises premiums up to two cells from the chord.
        for row in -2, 2:
            index = int(np.int64(cell)) + col * game.stride + row
            _mark_stale(game, min(max(index, 0), len(game.state) - 1) // BLOCK)
    return clicks


@inline
def _clear(game: Game, cell: Word) -> None:
    """Flag a mine or open a safe cell, and bring the premiums up to date."""
    state, premium = game.state, game.premium
    kind = state[cell]
    if kind == UNFLAGGED:
        for other in _around(game, cell):
            premium[other] += 1
    elif kind == SHORE:
        premium[cell] += 1
    elif kind == ISOLATED:  # Its own premium loses a 3BV and is spared a click.
        for other in _around(game, cell):
            premium[other] -= 1
    elif kind == ZERO_CELL:  # A closed shore cell likewise; an open one only loses.
        for other in game.members[game.opening[cell] :]:
            if other == END:
                break
            premium[other] -= state[other] == DONE
            state[other] = DONE
    state[cell] = DONE


@inline
def _score(premium: int, cell: int) -> int:
    """Rank cells by premium, then by coming first. A negative premium scores below 0."""
    return premium << CELL_BITS | (CELL_MASK - cell)


@inline
def _best(game: Game) -> Word:
    """Find the first cell of the highest premium, or 0 if every premium is negative.

    A block's score may be too high but never too low, so a leader that survives a scan has won.
    """
    while game.scores[1] >= 0:
        block = (CELL_MASK - (game.scores[1] & CELL_MASK)) // BLOCK
        score = _scan(game, block)
        _post(game, block, score)
        if game.scores[1] == score >= 0:
            return np.uint64(CELL_MASK - (score & CELL_MASK))
    return np.uint64(0)


@vectorised
def _scan(game: Game, block: int) -> int:
    """Score a block's best cell. Ranks within it fit 16 bits, so many are compared at once."""
    premium = game.premium[block * BLOCK : (block + 1) * BLOCK]
    best: Any = np.int16(NEVER * BLOCK)
    for i in range(len(premium)):
        best = max(best, np.int16(premium[i] * BLOCK + (BLOCK - 1 - i)))
    return _score(best // BLOCK, (block + 1) * BLOCK - 1 - best % BLOCK)


@inline
def _mark_stale(game: Game, block: int) -> None:
    """Have a block scanned before the next move, since a premium in it may have risen."""
    _post(game, block, _score(ABOVE_ALL, block * BLOCK))


@inline
def _post(game: Game, block: int, score: int) -> None:
    """Enter a block's score in the tournament, where node k holds the higher of 2k and 2k + 1."""
    node = len(game.scores) // 2 + block
    game.scores[node] = score
    while node > 1:
        node //= 2
        game.scores[node] = max(game.scores[2 * node], game.scores[2 * node + 1])
