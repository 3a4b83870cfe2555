"""Evenly spread mines, by throwing darts at a distance that shrinks whenever they jam."""

import numpy as np

from msresearch.core._boards import Boards, Integers
from msresearch.core.kernels.bits import Words
from msresearch.core.kernels.jit import inline, kernel
from msresearch.core.kernels.random import STATE_WORDS, below, start_stream


@kernel
def throw_darts(
    free: Boards, mines: int, spacing: int, key: Words, indices: Integers, attempts: Integers
) -> Boards:
    """Deal boards whose mines keep a squared distance of `spacing` for as long as they can."""
    rows, cols = free.shape
    boards = np.zeros((len(indices), rows, cols), np.bool_)
    state, free_cells = np.empty(STATE_WORDS, np.uint64), np.flatnonzero(free)
    room = np.empty(rows * cols, np.int32)  # The squared distance to the nearest mine.
    for number in range(len(boards)):
        start_stream(state, key, indices[number], attempts[number])
        cells, placed, wanted = free_cells.copy(), 0, spacing
        room[:] = spacing
        while placed < mines:
            # One pass, in random order: a cell that is too close now stays too close.
            for turn in range(placed, len(cells)):
                _swap(cells, turn, turn + below(state, len(cells) - turn))
                if room[cells[turn]] >= wanted:
                    _claim(room, rows, cols, cells[turn], wanted)
                    boards[number, cells[turn] // cols, cells[turn] % cols] = True
                    _swap(cells, turn, placed)
                    placed += 1
                    if placed == mines:
                        break
            wanted = 0
            for cell in cells[placed:]:
                wanted = max(wanted, room[cell])
    return boards


@inline
def _swap(cells: Integers, a: int, b: int) -> None:
    cells[a], cells[b] = cells[b], cells[a]


@inline
def _claim(room: Integers, rows: int, cols: int, mine: int, wanted: int) -> None:
    reach = 0
    while (reach + 1) ** 2 < wanted:
        reach += 1
    y, x = mine // cols, mine % cols
    for row in range(max(y - reach, 0), min(y + reach + 1, rows)):
        for col in range(max(x - reach, 0), min(x + reach + 1, cols)):
            distance = (row - y) * (row - y) + (col - x) * (col - x)
            room[row * cols + col] = min(room[row * cols + col], distance)
